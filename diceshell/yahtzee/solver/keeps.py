"""The 462 sets of dice that can be kept, and the two steps that value a reroll.

Order does not matter to a roll's worth, so dice are sorted tuples here. Arrays have a row for
each keep or roll, and a column for each of many problems solved side by side. Both steps go one
die at a time, which takes far fewer operations than pairing every keep with every roll.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import combinations, combinations_with_replacement
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from diceshell.dice import FACES
from diceshell.yahtzee.hands import LETTERS, Dice, kept_dice

Values = NDArray[np.float64]
Indices = NDArray[np.int64]
Item = TypeVar("Item")

TIE = 1e-9
"""Values this close are equal, so that rounding never decides a choice."""

# Most dice first, so that the 252 whole rolls lead and ties go to the larger keep. Within a
# size, most different faces first, so that `best_keeps` can work on ever shorter slices.
KEEPS: list[Dice] = sorted(
    (keep for size in range(6) for keep in combinations_with_replacement(FACES, size)),
    key=lambda keep: (-len(keep), -len(set(keep)), keep),
)
ROW = {keep: row for row, keep in enumerate(KEEPS)}
"""ROW[keep] is the keep's place in `KEEPS`, and its row in every array."""
ALL_ROLLS = [keep for keep in KEEPS if len(keep) == 5]
"""The 252 different rolls. A roll has the same row here as in `KEEPS`."""
NOTHING_KEPT = ROW[()]
"""The row of the empty keep, from which a turn's first roll starts."""


def row_of(dice: Iterable[int]) -> int:
    """Return the row of dice in any order."""
    return ROW[tuple(sorted(dice))]


WITH_FACE = np.array([[row_of((*keep, face)[:5]) for keep in KEEPS] for face in FACES])
"""WITH_FACE[face - 1, keep] is the keep with that die added. A whole roll stays as it is."""


def _rows_of_size(size: int) -> slice:
    """Return the rows of the keeps of `size` dice, which lie together."""
    rows = [row for keep, row in ROW.items() if len(keep) == size]
    return slice(rows[0], rows[-1] + 1)


_OF_SIZE = [_rows_of_size(size) for size in range(6)]


def _one_fewer(keep: Dice) -> list[int]:
    """Return the rows of the keeps that lack one of these dice."""
    return sorted({ROW[fewer] for fewer in combinations(keep, len(keep) - 1)})


def _smaller_keeps(size: int) -> list[Indices]:
    """Return a table: table[way][i] is what remains when keep i of this size drops one die.

    A keep can drop a die in one way for each different face: (1, 1, 2) in two, and (1, 1, 1) in
    one. The keeps with the fewest ways come last, so the later arrays just stop short of them.
    """
    by_keep = [_one_fewer(keep) for keep in KEEPS[_OF_SIZE[size]]]
    return [np.array([rows[way] for rows in by_keep if way < len(rows)]) for way in range(size)]


_WITHOUT_A_DIE = [_smaller_keeps(size) for size in range(1, 6)]


def average_rolls(roll_values: Values) -> Values:
    """Return each keep's mean value when the missing dice are rolled."""
    values = np.empty((len(KEEPS), roll_values.shape[1]))
    values[: len(ALL_ROLLS)] = roll_values
    # From four dice down to none, a keep is worth the mean of the six keeps with one die more.
    for rows in reversed(_OF_SIZE[:5]):
        np.add.reduce(values.take(WITH_FACE[:, rows], axis=0), out=values[rows])
        values[rows] /= 6
    return values


@cache
def roll_chances() -> Values:
    """Return a table: table[keep, roll] is the chance that filling up the keep makes the roll."""
    return average_rolls(np.eye(len(ALL_ROLLS)))


def best_keeps(by_keep: Values) -> Values:
    """Return each roll's value when its best dice are kept. This overwrites its argument."""
    # From one die up to five, the best within a keep is itself, or the best within a smaller one.
    for rows, ways in zip(_OF_SIZE[1:], _WITHOUT_A_DIE, strict=True):
        for smaller in ways:
            values = by_keep[rows][: len(smaller)]
            np.maximum(values, by_keep.take(smaller, axis=0), out=values)
    return by_keep[: len(ALL_ROLLS)]


def keep_values(final_values: Values) -> tuple[Values, Values]:
    """Return each keep's value with one reroll left, and with two."""
    one_left = average_rolls(final_values)
    two_left = average_rolls(best_keeps(one_left.copy()))
    return one_left, two_left


def first_roll_values(final_values: Values) -> Values:
    """Return each roll's value when both rerolls are still to come."""
    values = final_values
    for _ in range(2):
        values = best_keeps(average_rolls(values))
    return values


def opening_value(final_values: Values) -> Values:
    """Return the mean value of a whole turn, before its first roll."""
    mean: Values = average_rolls(first_roll_values(final_values))[NOTHING_KEPT]
    return mean


@cache
def reroll_letters(dice: Dice) -> Mapping[int, str]:
    """Map the row of each keep that these dice allow to the letters to roll again.

    The rows are in rising order, so the first keeps all five dice.
    """
    letters: dict[int, str] = {}
    for size in range(6):
        for kept in combinations(range(5), size):
            again = "".join(letter for at, letter in enumerate(LETTERS) if at not in kept)
            letters.setdefault(row_of(dice[at] for at in kept), again)
    return dict(sorted(letters.items()))


def usual_letters(dice: Dice, letters: str) -> str:
    """Return the one spelling under which all rerolls that keep these faces are ranked."""
    return reroll_letters(dice)[row_of(kept_dice(dice, letters))]


def ranked(pairs: Sequence[tuple[Item, float]]) -> list[tuple[Item, float]]:
    """Sort items by falling value. Ties keep their order, and are given the same value."""
    values = [value for _, value in pairs]
    places = range(len(pairs))
    level = np.inf
    for at in sorted(places, key=lambda at: -values[at]):
        if values[at] >= level - TIE:
            values[at] = level
        else:
            level = values[at]
    # The sort is stable, so the values that were just made equal stay in their first order.
    order = sorted(places, key=lambda at: -values[at])
    return [(pairs[at][0], float(values[at])) for at in order]


def first_best(values: Values) -> Indices:
    """Return the row that `ranked` would put first, for each column."""
    # Of booleans, argmax finds the first that is true.
    rows: Indices = (values >= values.max(axis=0) - TIE).argmax(axis=0)
    return rows
