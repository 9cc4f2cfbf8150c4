"""Scorecard games as text."""

from diceshell.render.games import dice_text
from diceshell.render.layout import columns, digits
from diceshell.shell.core.narrator import Narrator
from diceshell.shell.games.scorecard.statistics_text import final_text
from diceshell.yahtzee.boxes import BOXES, LOWER, UPPER
from diceshell.yahtzee.card import Score
from diceshell.yahtzee.game import GameInProgress
from diceshell.yahtzee.statistics import Statistics

SUMMARY = "the full Yahtzee game of 13 turns"
GUIDE = {
    "yahtzee full [NAME...]": "start a game; --joker free sets the other rule",
    "ace, or keep 66": "roll dice a, c and e again; or all but two sixes",
    "fh, sixes, chance...": "score that box",
}
RULES = """
Scorecard Yahtzee has 13 turns. In each you roll five dice, may roll any of them again twice,
and then fill one open box, with 0 if the dice do not fit. The highest total wins.

  ones to sixes     the sum of that face; 63 in all six earns 35
  three-of-a-kind   all five dice, if at least three are alike
  four-of-a-kind    all five dice, if at least four are alike
  full-house        25 for three of one face and two of another
  small-straight    30 for four faces in a row
  large-straight    40 for five faces in a row
  yahtzee           50 for five alike
  chance            all five dice

Once the yahtzee box is filled, five alike is a joker, and earns 100 more if that box holds 50.

Under the forced rule, a joker must go in its own upper box if that is open. Otherwise it goes
in any open lower box, where full house and the straights score in full, and failing that in an
upper box for 0. Under the free rule it may go anywhere, but scores in full only if its own upper
box is filled.
"""


def score_text(score: Score) -> str:
    """Write a box's points with the bonuses that they earn."""
    bonuses = ((score.upper_bonus, "upper bonus"), (score.yahtzee_bonus, "Yahtzee bonus"))
    return str(score.points) + "".join(f" + {n} {bonus}" for n, bonus in bonuses if n)


class ScorecardNarrator(Narrator):
    """Writes the blocks of one table's output in one style."""

    game: GameInProgress

    def __init__(self, game: GameInProgress, pooled: Statistics, style: str, show: str) -> None:
        super().__init__(game, style, show)
        self._pooled = pooled

    def turn(self) -> str:
        """Write the latest turn's line."""
        seat, rolls, score, total = self.game.turns[-1]
        path = " > ".join(digits(roll.dice) for roll in rolls.made)
        return f"{self.names[seat]}: {path}, {score.box} {score_text(score)}. Total {total}\n"

    def round(self) -> str:
        """Write the cards between two rounds."""
        return f"\n{self.cards()}\n" if self.game.seat == 0 and not self.game.over else ""

    def choice(self) -> str:
        """Show a human their dice and what they may do."""
        game = self.game
        name = self.names[game.seat]
        heading = f"Round {game.round} of {len(BOXES)}, roll {len(game.rolls.made)} for {name}"
        question = "Reroll or score?" if game.rolls.left else "Which box to score?"
        if game.cards[game.seat].position.is_joker(game.rolls.dice):
            question = f"A joker! {question}"
        return f"{heading}\n{dice_text(game.rolls.dice)}{question}\n"

    def cards(self) -> str:
        """Write the scorecards; brackets hold what each legal box would score now."""
        game = self.game
        offers = {score.box: f"({score.points})" for score in game.scores}
        sides: list[list[object]] = [
            ["Box", *UPPER, "Upper total", "Upper bonus", *LOWER, "Yahtzee bonus", "Total"]
        ]
        for seat, (name, card) in enumerate(zip(self.names, game.cards, strict=True)):
            blanks = offers if seat == game.seat else {}
            cells = [blanks.get(box, "-") if n is None else n for box, n in card.boxes.items()]
            upper, lower = cells[: len(UPPER)], cells[len(UPPER) :]
            sides.append(
                [name, *upper, card.upper, card.upper_bonus, *lower, card.yahtzee_bonus, card.total]
            )
        return columns(list(zip(*sides, strict=True)))

    def ending(self) -> str:
        """Write the final cards and the result."""
        return f"\n{self.cards()}***** {self.winner()} *****\n"

    def final(self) -> str:
        """Write each player's wins, mean and spread."""
        return final_text(self.game.table, self._pooled, self.style)


def cards_json(game: GameInProgress) -> dict[str, object]:
    """Return the scorecards as a JSON document."""
    players = [
        {
            "name": name,
            "boxes": card.boxes,
            "upper_bonus": card.upper_bonus,
            "yahtzee_bonus": card.yahtzee_bonus,
            "total": card.total,
        }
        for name, card in zip(game.table.names, game.cards, strict=True)
    ]
    return {"players": players}
