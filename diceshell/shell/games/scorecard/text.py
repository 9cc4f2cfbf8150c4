"""Formats scorecard games as text, and holds the game's rules in words.

Scorecards have two layouts. The *tall* one looks like the paper card, with a row for each box. The
*flat* one, for short windows, has a row for each player.
"""

from collections.abc import Sequence

from diceshell.common.limits import MAX_NAME
from diceshell.render.layout import Screen, columns, digits, display_width, shorten
from diceshell.shell.core.narrator import Narrator
from diceshell.shell.games.scorecard.statistics_text import final_text
from diceshell.yahtzee.boxes import LOWER, SHORT_NAMES, UPPER
from diceshell.yahtzee.card import Score
from diceshell.yahtzee.game import GameInProgress
from diceshell.yahtzee.statistics import Statistics

SUMMARY = "the full Yahtzee game of 13 turns"
GUIDE = {
    "yahtzee full [NAME...]": "start a game; --joker free sets the other rule",
    "... --vs STRATEGY": "add one of the opponents below",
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
_LOWER_LABELS = ("3-kind", "4-kind", "house", "small", "large", "yahtzee", "chance")
# With short labels, a flat card's figures take at most this many columns.
_FLAT_FIGURES_WIDTH = 62
_SHORTEST_NAME = 8
# The lines printed with the final cards: the last turn, the winner, a new best, and what to type.
_ENDING_LINES = 4


def score_text(score: Score) -> str:
    """Format a box's points with any bonuses that they earn, as in "18 + 35 upper bonus"."""
    bonuses = ((score.upper_bonus, "upper bonus"), (score.yahtzee_bonus, "Yahtzee bonus"))
    return str(score.points) + "".join(f" + {n} {bonus}" for n, bonus in bonuses if n)


class ScorecardNarrator(Narrator):
    """Formats a scorecard table's turns, cards and results."""

    game: GameInProgress

    def __init__(self, game: GameInProgress, pooled: Statistics, style: str, show: str) -> None:
        """Set up the narrator.

        Args:
            game: The game to describe.
            pooled: The statistics of all finished games at the table.
            style: The output style, which decides how names are shown.
            show: The `--show` level, which says how much to print.
        """
        super().__init__(game, style, show)
        self._pooled = pooled

    def turn(self) -> str:
        """Return the line for the latest finished turn: its rolls, its box and the new total."""
        seat, rolls, score, total = self.game.turns[-1]
        path = " > ".join(digits(roll.dice) for roll in rolls.made)
        dice = f"{path}, " if path else ""
        return f"{self.names[seat]}: {dice}{score.box} {score_text(score)}. Total {total}\n"

    def round(self) -> str:
        """Return the cards if a round has just ended and the game goes on, and otherwise ""."""
        return f"\n{self.cards()}\n" if self.game.seat == 0 and not self.game.over else ""

    def _question(self) -> str:
        """Return the question for the human to move, such as "Reroll or score?"."""
        game = self.game
        question = "Reroll or score?" if game.rolls.left else "Which box to score?"
        is_joker = game.cards[game.seat].position.is_joker(game.rolls.dice)
        return f"A joker! {question}" if is_joker else question

    def choice(self) -> str:
        """Return the line that shows a human their dice and asks for their move."""
        game = self.game
        roll = f"Round {game.round}, roll {len(game.rolls.made)} for {self.names[game.seat]}"
        return f"{roll}: {digits(game.rolls.dice)}. {self._question()}\n"

    def _halves(self, seat: int) -> tuple[list[object], list[object]]:
        """Return the cells of a card's upper section and of its lower section.

        An open box shows `-` or, if it can be scored with the current dice, its points in brackets.
        """
        card = self.game.cards[seat]
        offers = self.game.scores if seat == self.game.seat else []
        blanks = {score.box: f"({score.points})" for score in offers}
        cells = [
            blanks.get(box, "-") if points is None else points for box, points in card.boxes.items()
        ]
        return (
            [*cells[: len(UPPER)], card.upper, card.upper_bonus],
            [*cells[len(UPPER) :], card.yahtzee_bonus, card.total],
        )

    def cards(self) -> str:
        """Return the scorecards in the tall layout, with a row for each box."""
        sides: list[list[object]] = [
            ["Box", *UPPER, "Upper total", "Upper bonus", *LOWER, "Yahtzee bonus", "Total"]
        ]
        for seat, name in enumerate(self.names):
            upper, lower = self._halves(seat)
            sides.append([name, *upper, *lower])
        return columns(list(zip(*sides, strict=True)))

    def _flat_cards(self, lower_labels: Sequence[str], name_width: int) -> str:
        """Return the scorecards in the flat layout: each section has a row for each player."""
        upper_rows: list[Sequence[object]] = [["Upper", *UPPER, "sum", "bonus"]]
        lower_rows: list[Sequence[object]] = [["Lower", *lower_labels, "bonus", "Total"]]
        for seat, name in enumerate(self.names):
            upper, lower = self._halves(seat)
            upper_rows.append([shorten(name, name_width), *upper])
            lower_rows.append([shorten(name, name_width), *lower])
        return columns(upper_rows) + columns(lower_rows)

    def fitted_cards(self, screen: Screen, other_lines: int = 0) -> str:
        """Return the scorecards in the tall layout, or in the flat one if the window is too short.

        `other_lines` is how many more lines must fit in the window with the cards. If the flat
        layout is too wide even with short labels, the tall one is used after all.
        """
        tall = self.cards()
        if screen.height is None or tall.count("\n") + other_lines <= screen.height:
            return tall
        short_labels = [SHORT_NAMES.get(box, box) for box in LOWER]
        name_room = max(_SHORTEST_NAME, screen.width - _FLAT_FIGURES_WIDTH)
        for labels, name_width in ((_LOWER_LABELS, MAX_NAME), (short_labels, name_room)):
            flat = self._flat_cards(labels, name_width)
            if max(map(display_width, flat.splitlines())) < screen.width:
                return flat
        return tall

    def ending_for_humans(self, screen: Screen) -> str:
        """Return the final cards, fitted to the window, and the winner."""
        return f"{self.fitted_cards(screen, _ENDING_LINES)}{self.winner()}\n"

    def ending(self) -> str:
        """Return the final cards and the winner of an automatic game."""
        return f"\n{self.cards()}***** {self.winner()} *****\n"

    def final(self) -> str:
        """Return the final statistics of all games so far."""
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
