"""The scorecard game, a move at a time."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from diceshell.common.errors import DiceError, quoted
from diceshell.dice import Faces, GameDice
from diceshell.yahtzee.boxes import BOXES
from diceshell.yahtzee.card import Card, Score
from diceshell.yahtzee.hands import LETTERS
from diceshell.yahtzee.rolls import Rolls
from diceshell.yahtzee.table import Table

if TYPE_CHECKING:
    from diceshell.yahtzee.coach import Move


class Turn(NamedTuple):
    """A finished turn, and the player's total after it."""

    seat: int
    rolls: Rolls
    score: Score
    total: int


class LiveGame(NamedTuple):
    """The finished turns, the cards they give, and the rolls of the turn being played."""

    table: Table
    cards: tuple[Card, ...]
    turns: tuple[Turn, ...] = ()
    rolls: Rolls = Rolls()

    @classmethod
    def start(cls, table: Table) -> "LiveGame":
        """Return a game before its first roll."""
        return cls(table, (Card(),) * len(table.names))

    @property
    def seat(self) -> int:
        """Whose turn it is."""
        return len(self.turns) % len(self.cards)

    @property
    def round(self) -> int:
        """The round being played, counted from 1."""
        return len(self.turns) // len(self.cards) + 1

    @property
    def over(self) -> bool:
        """Whether every box is filled."""
        return self.round > len(BOXES)

    @property
    def awaits_human(self) -> bool:
        """Whether a human must now reroll or score."""
        return bool(self.rolls.made) and self.table.strategies[self.seat] == "human"

    @property
    def scores(self) -> list[Score]:
        """What each legal box would bring now."""
        if not self.rolls.made:
            return []
        return self.cards[self.seat].position.scores(self.rolls.dice, self.table.joker)

    def ranked_moves(self, strategy: str = "optimal") -> "list[tuple[Move, float]]":
        """Return the legal moves with their values to a player of this strategy, best first."""
        from diceshell.yahtzee.coach import rank_moves

        position = self.cards[self.seat].position
        return rank_moves(strategy, self.table.joker, position, self.rolls.dice, self.rolls.left)

    def automatic_move(self) -> tuple[str | None, str]:
        """Return the box to score, or None and the letters to roll, where no human decides."""
        if not self.rolls.made:
            return None, LETTERS
        return self.ranked_moves(self.table.strategies[self.seat])[0][0]

    def roll(self, letters: str, faces: Faces) -> "LiveGame":
        """Return the game after a roll."""
        return self._replace(rolls=self.rolls.roll(letters, faces))

    def score(self, box: str) -> "LiveGame":
        """Return the game after the dice are scored in `box`, if that is legal."""
        cards = list(self.cards)
        position = cards[self.seat].position
        position.check_box(box, self.rolls.dice, self.table.joker)
        score = position.score(box, self.rolls.dice)
        cards[self.seat] = Card((*cards[self.seat].scores, score))
        turn = Turn(self.seat, self.rolls, score, cards[self.seat].total)
        return LiveGame(self.table, tuple(cards), (*self.turns, turn))

    def moves(self) -> list[str]:
        """Write the game down: each roll as `Rolls.moves` has it, and each box by name."""
        finished = (move for turn in self.turns for move in (*turn.rolls.moves(), turn.score.box))
        return [*finished, *self.rolls.moves()]

    def after(self, move: str) -> "LiveGame":
        """Return the game after a move written by `moves`."""
        if self.over or (move in BOXES and not self.rolls.made):
            raise DiceError(f"{quoted(move)} is not a legal move at its place in the game")
        return self.score(move) if move in BOXES else self._replace(rolls=self.rolls.after(move))


def check_automatic(table: Table) -> None:
    """Refuse a table that cannot play by itself."""
    if not table.names or "human" in table.strategies:
        raise DiceError("seat at least one player, and only optimal or greedy ones")


def play_turns(table: Table, dice: GameDice) -> Iterator[LiveGame]:
    """Yield a game of automatic players after each turn."""
    check_automatic(table)
    game = LiveGame.start(table)
    for faces in dice:
        box, letters = game.automatic_move()
        while box is None:
            game = game.roll(letters, faces)
            box, letters = game.automatic_move()
        game = game.score(box)
        yield game
        if game.over:
            return


def play_game(table: Table, dice: GameDice) -> tuple[Card, ...]:
    """Play one game of automatic players, and return their cards in seat order."""
    *_, game = play_turns(table, dice)
    return game.cards
