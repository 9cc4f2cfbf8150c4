"""What the shell needs of a table game's engine. The engines know nothing of these protocols."""

from collections.abc import Sequence
from typing import Protocol, Self

HUMAN = "human"


class Table(Protocol):
    """The players and the rules."""

    @property
    def names(self) -> Sequence[str]:
        """The players in seat order."""

    @property
    def strategies(self) -> Sequence[object]:
        """Their strategies, which `str` turns into the words that users type."""


class Statistics(Protocol):
    """The counts of finished games."""

    @property
    def games(self) -> int:
        """How many games they cover."""


class Turn(Protocol):
    """A finished turn."""

    @property
    def seat(self) -> int:
        """Who played it."""


class GameInProgress(Protocol):
    """One game. It is immutable, and is played by `after`."""

    @property
    def table(self) -> Table:
        """Who plays it."""

    @property
    def moves(self) -> Sequence[str]:
        """The moves so far, each one word, as a save file stores them."""

    @property
    def turns(self) -> Sequence[Turn]:
        """The finished turns."""

    @property
    def totals(self) -> Sequence[int]:
        """Each seat's points."""

    @property
    def seat(self) -> int:
        """Whose turn it is."""

    @property
    def thrown(self) -> int:
        """How many dice this turn has thrown."""

    @property
    def over(self) -> bool:
        """Whether the game has ended."""

    @property
    def awaits_human(self) -> bool:
        """Whether a human must now choose."""

    @property
    def lacks_faces(self) -> bool:
        """Whether any turn was given by its points alone."""

    def after(self, move: str) -> Self:
        """Return the game after a move, or raise DiceError if it is not legal."""


def is_human(table: Table, seat: int) -> bool:
    """Whether a person decides for this seat."""
    return str(table.strategies[seat]) == HUMAN
