"""The 462 sets of dice that can be kept, and the two steps that value a reroll.

Order does not matter to a roll's worth, so dice are sorted tuples here. Arrays have a row for
each keep or roll, and a column for each of many problems solved side by side. Both steps go one
die at a time, which takes far fewer operations than pairing every keep with every roll.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import combinations, combinations_with_replacement
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from diceshell.dice import FACES
from diceshell.yahtzee.hands import LETTERS, Dice

Values = NDArray[np.float64]
Indices = NDArray[np.int64]
Move = TypeVar("Move")

TIE = 1e-9
"""Values this close are equal, so that rounding never decides a choice."""

# Most dice first, so that the 252 whole rolls lead and ties go to the larger keep. Within a
# size, most different faces first, so that `best_keeps` can work on ever shorter slices.
KEEPS: list[Dice] = sorted(
    (keep for size in range(6) for keep in combinations_with_replacement(FACES, size)),
    key=lambda keep: (-len(keep), -len(set(keep)), keep),
)
ROW = {keep: row for row, keep in enumerate(KEEPS)}
ROLLS = KEEPS[:252]
_OF_SIZE = [
    slice(rows[0], rows[-1] + 1)
    for size in range(6)
    if (rows := [row for keep, row in ROW.items() if len(keep) == size])
]


def row_of(dice: Iterable[int]) -> int:
    """Return the row of dice in any order."""
    return ROW[tuple(sorted(dice))]


WITH_FACE = np.array([[row_of((*keep, face)[:5]) for keep in KEEPS] for face in FACES])
"""By face and keep, the keep with that die added. A whole roll stays as it is."""


def _one_fewer(keep: Dice) -> list[int]:
    """Return the rows of the keeps that lack one of these dice."""
    return sorted({ROW[fewer] for fewer in combinations(keep, len(keep) - 1)})


_WITHOUT_A_DIE = [
    [np.array([rows[n] for rows in fewer if n < len(rows)]) for n in range(size)]
    for size in range(1, 6)
    if (fewer := [_one_fewer(keep) for keep in KEEPS[_OF_SIZE[size]]])
]


def average_rolls(roll_values: Values) -> Values:
    """Return each keep's mean value when the missing dice are rolled."""
    values = np.empty((len(KEEPS), roll_values.shape[1]))
    values[: len(ROLLS)] = roll_values
    for rows in reversed(_OF_SIZE[:5]):
        np.add.reduce(values.take(WITH_FACE[:, rows], axis=0), out=values[rows])
        values[rows] /= 6
    return values


@cache
def roll_chances() -> Values:
    """Return the chance of each roll (columns) when a keep (rows) is filled up."""
    return average_rolls(np.eye(len(ROLLS)))


def best_keeps(keep_values: Values) -> Values:
    """Return each roll's value when its best dice are kept. This overwrites its argument."""
    for rows, fewer in zip(_OF_SIZE[1:], _WITHOUT_A_DIE, strict=True):
        for smaller in fewer:
            values = keep_values[rows][: len(smaller)]
            np.maximum(values, keep_values.take(smaller, axis=0), out=values)
    return keep_values[: len(ROLLS)]


def keep_values(final_values: Values) -> tuple[Values, Values]:
    """Return each keep's value with one reroll left, and with two."""
    last = average_rolls(final_values)
    return last, average_rolls(best_keeps(last.copy()))


def first_roll_values(final_values: Values) -> Values:
    """Return each roll's value when both rerolls are still to come."""
    values = final_values
    for _ in range(2):
        values = best_keeps(average_rolls(values))
    return values


def opening_value(final_values: Values) -> Values:
    """Return the mean value of a whole turn, before its first roll."""
    mean: Values = average_rolls(first_roll_values(final_values))[ROW[()]]
    return mean


def rerolls(dice: Dice) -> dict[int, str]:
    """Return the letters to roll again for each different keep, by row in rising order."""
    letters: dict[int, str] = {}
    for size in range(6):
        for kept in combinations(range(5), size):
            again = "".join(letter for at, letter in enumerate(LETTERS) if at not in kept)
            letters.setdefault(row_of(dice[at] for at in kept), again)
    return dict(sorted(letters.items()))


def ranked(moves: Sequence[tuple[Move, float]]) -> list[tuple[Move, float]]:
    """Sort moves by falling value. Ties keep their order, and are given the same value."""
    levels: dict[int, float] = {}
    level = np.inf
    for at in sorted(range(len(moves)), key=lambda at: -moves[at][1]):
        level = levels[at] = level if moves[at][1] >= level - TIE else moves[at][1]
    order = sorted(levels, key=lambda at: (-levels[at], at))
    return [(moves[at][0], float(levels[at])) for at in order]


def first_best(values: Values) -> Indices:
    """Return the row that `ranked` would put first, for each column."""
    rows: Indices = (values >= values.max(axis=0) - TIE).argmax(axis=0)
    return rows
