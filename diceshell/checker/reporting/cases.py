"""Finds what the failures of a requirement have in common, as a debugging hint for the student.

A *case* says where in a game a line of output comes. Comparing the cases of many failures gives
hints such as "Every failure has a 6 among its dice."
"""

from abc import ABC, abstractmethod
from typing import NamedTuple

from diceshell.dice import FACES

# A shared face is reported only if the probability that it is a coincidence is below this.
_BY_CHANCE = 0.002
_FEWEST_GAMES = 3
_FEWEST_ROLLS = 20
_FEWEST_ALIKE = 5
_MOST_REMEMBERED = 1_000


class Case(NamedTuple):
    """Where in a game a line of output comes.

    Attributes:
        place: A description for the student, such as "game 2, roll 3".
        dice: The dice of that turn or roll, if the line belongs to one.
        game: The number of the game, from 1, or 0 if the program plays only one.
        roll: The number of the roll within its hand, from 1, or 0 in a game without rolls.
        earliest_roll: The first roll at which this kind of line can be wrong. "Every failure comes
            after the first roll" is no hint if the line is never printed earlier.
    """

    place: str = ""
    dice: tuple[int, ...] = ()
    game: int = 0
    roll: int = 0
    earliest_roll: int = 1


class HasCases(ABC):
    """Base class for evidence that can say where in a game each of its lines comes."""

    @abstractmethod
    def case_at(self, line: int) -> Case:
        """Return the case for a line number in the output."""


class CommonGround:
    """Collects the failures of one requirement, and describes what they all have in common."""

    def __init__(self) -> None:
        self._count = 0
        self._faces = set(FACES)
        self._different_dice: set[tuple[int, ...]] = set()
        self._games: set[int] = set()
        self._rolls: set[int] = set()
        self._could_fail_sooner = True
        self._right_line: str | None = None

    def add(self, case: Case, right_line: str) -> None:
        """Record one failure. `right_line` is what should have been printed, or "" if unknown."""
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
        """Return a sentence for each pattern in the failures that is unlikely to be chance."""
        found = []
        chance = 1.0
        for dice in self._different_dice:
            chance *= 1 - (4 / 5) ** len(dice)  # Overestimates P(a given face is among them).
        if chance < _BY_CHANCE:
            found += [f"Every failure has a {face} among its dice." for face in sorted(self._faces)]
        # A rare fault could miss the first game by luck, so require it in most of the later games.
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
