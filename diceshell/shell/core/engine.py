"""The protocols that a table game's engine must satisfy for the shell to run it.

An engine is the code that implements a game's rules, such as `diceshell.gutsy`. It does not import
these protocols: its classes only need to have the same attributes and methods.
"""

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
        """Each seat's strategy. Calling `str` on one gives the word that users type for it."""


class Statistics(Protocol):
    """The counts of finished games."""

    @property
    def games(self) -> int:
        """The number of games counted."""


class Turn(Protocol):
    """A finished turn."""

    @property
    def seat(self) -> int:
        """The seat of the player who took the turn, counting from 0."""


class GameInProgress(Protocol):
    """One game. It is immutable: `after` returns a new game for each move."""

    @property
    def table(self) -> Table:
        """The game's players and rules."""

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
        """The seat of the player whose turn it is, counting from 0."""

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
        """Whether any turn was entered as points without its dice, as in `bank 23`."""

    def after(self, move: str) -> Self:
        """Return the game after a move, or raise DiceError if it is not legal."""


def is_human(table: Table, seat: int) -> bool:
    """Whether the player in this seat is a human."""
    return str(table.strategies[seat]) == HUMAN
