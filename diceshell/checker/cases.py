"""Names a failure's place in its game, and finds what a requirement's failures have in common."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from diceshell.dice import FACES

# A face is named only if so many failures would seldom all have it by chance.
_BY_CHANCE = 0.002
_FEWEST_GAMES = 3
_FEWEST_ROLLS = 20
_FEWEST_ALIKE = 5
_MOST_REMEMBERED = 1_000


class Case(NamedTuple):
    """Where in a game a line of output stands.

    Attributes:
        place: That in words, such as "game 2, roll 3".
        dice: The dice of that turn or roll, if the line belongs to one.
        game: Which game of its run it is, from 1; or 0 if the program plays only one.
        roll: Which roll of its hand it is, from 1; or 0 in a game without rolls.
        earliest_roll: The first roll at which such a line can be wrong.
    """

    place: str = ""
    dice: tuple[int, ...] = ()
    game: int = 0
    roll: int = 0
    earliest_roll: int = 1


class HasCases(ABC):
    """Evidence that knows where its lines stand in their games."""

    @abstractmethod
    def case_at(self, line: int) -> Case:
        """Return the case of a line of the output."""


class CommonGround:
    """Is shown every failure of one requirement, and says what all of them share."""

    def __init__(self) -> None:
        self._count = 0
        self._faces = set(FACES)
        self._different_dice: set[tuple[int, ...]] = set()
        self._games: set[int] = set()
        self._rolls: set[int] = set()
        self._could_fail_sooner = True
        self._right_line: str | None = None

    def add(self, case: Case, right_line: str) -> None:
        """Take in one more failure, and what should have been printed there if that is known."""
        self._right_line = right_line if self._right_line in (None, right_line) else ""
        self._could_fail_sooner &= case.roll > case.earliest_roll
        self._count += 1
        self._faces &= set(case.dice)
        self._rolls.add(case.roll)
        if len(self._different_dice) < _MOST_REMEMBERED:
            self._different_dice.add(tuple(sorted(case.dice)))
        if len(self._games) < _MOST_REMEMBERED or case.game <= 1:
            self._games.add(case.game)

    def sentences(self) -> tuple[str, ...]:
        """Return what is true of every failure, where there are too many for that to be chance."""
        found = []
        chance = 1.0
        for dice in self._different_dice:
            chance *= 1 - (4 / 5) ** len(dice)  # That a face is among them, on the high side.
        if chance < _BY_CHANCE:
            found += [f"Every failure has a {face} among its dice." for face in sorted(self._faces)]
        # A rare fault misses the first game by luck, so it must show in most of the later ones.
        is_in_most_games = len(self._games) >= max(_FEWEST_GAMES, 0.8 * (max(self._games) - 1))
        if min(self._games) > 1 and is_in_most_games:
            found.append("It never fails in the first game, and does in most later ones.")
        if self._could_fail_sooner and self._count >= _FEWEST_ROLLS:
            later = (
                "after the first roll" if len(self._rolls) > 1 else f"at roll {min(self._rolls)}"
            )
            found.append(f"Every failure comes {later}.")
        if self._right_line and self._count >= _FEWEST_ALIKE:
            found.append(f"Every failure should have been '{self._right_line}'")
        return tuple(found)
