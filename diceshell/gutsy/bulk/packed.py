"""Many turns at once, each packed into one integer by a table look-up for every six dice.

    bit 63     the turn goes on
    bits 52-62 points
    bits 45-51 ones
    bits 0-44  twos, threes, fours, fives and sixes, nine bits each

Adding packed turns adds all the fields. The longest turn (500 twos) and the highest total
(999 + 1,005) both fit. Sums of many turns may not: see `safe_turns`.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from diceshell.dice import DICE_A_WORD, DIVISOR, MASK, WORD_STEP, mix_many

Packed = NDArray[np.int64]
Words = NDArray[np.uint64]
Codes = NDArray[np.uint16]

POINTS_SHIFT = 52
COUNTS = (1 << POINTS_SHIFT) - 1
_GOES_ON = -(1 << 63)
# The shift and the largest value of the field that counts each face.
_FIELDS = ((45, 127), (0, 511), (9, 511), (18, 511), (27, 511), (36, 511))
_ONE = 1 << _FIELDS[0][0]
_SIX_DICE = 6**6
# Six dice give at most 36 points, so all higher needs behave alike.
_OUT_OF_REACH = 37

HALF_FULL = sum((largest + 1) // 2 << shift for shift, largest in _FIELDS)
"""The top bit of every count."""


def safe_turns(highest_target: int) -> int:
    """Return how many turns surely fit into counts that are under half full; it may be 0."""
    most_twos = (highest_target + 1) // 2
    return min(_FIELDS[0][1] // 2, _FIELDS[1][1] // 2 // most_twos)


def throw_counts(packed: Packed) -> Packed:
    """Return how many throws each element holds."""
    return sum(((packed >> shift) & largest for shift, largest in _FIELDS), np.zeros_like(packed))


def face_sums(packed: Packed) -> Packed:
    """Add up each row's counts of each face."""
    # With every other field blanked, 512 elements can be added before one spills into the next.
    starts = np.arange(0, packed.shape[1], 512)
    sums = np.empty((len(packed), 6), np.int64)
    for faces in ((1, 3, 5), (2, 4, 0)):
        fields = sum(_FIELDS[face][1] << _FIELDS[face][0] for face in faces)
        partial = np.add.reduceat(packed & fields, starts, axis=1)
        for face in faces:
            sums[:, face] = ((partial >> _FIELDS[face][0]) & (2**18 - 1)).sum(axis=1)
    return sums


def _unless_lost(turns: Packed) -> Packed:
    """Return masks that wipe out the points of the turns in which a 1 fell."""
    return ~((turns & _ONE) * -(1 << (POINTS_SHIFT - _FIELDS[0][0])))


@cache
def _outcomes(dice: int, need: int) -> Packed:
    """Return what each throw of so many dice does to a turn with `need` points still to make."""
    if need <= 0:
        return np.zeros(6**dice, np.int64)
    if dice == 0:
        return np.array([_GOES_ON])
    table = np.full((6, 6 ** (dice - 1)), _ONE)
    for face in range(2, 7):
        thrown = (face << POINTS_SHIFT) + (1 << _FIELDS[face - 1][0])
        table[face - 1] = _outcomes(dice - 1, max(0, need - face)) + thrown
    table &= _unless_lost(table)
    return table.ravel()


@cache
def _compact_outcomes() -> tuple[Codes, Codes, Packed]:
    """Return the outcomes of six dice for every need, in three small tables.

    Looking up at random is bound by the processor's cache, so three steps through 1.5 MB beat one
    through 14. The first table gives dice that differ only after a 1 the same code. The second
    gives, by need and code, a place in the third, which lists the different outcomes.
    """
    dice = np.arange(_SIX_DICE)
    for place in 6 ** np.arange(1, 6):
        dice = np.where(dice // place % 6 == 0, dice - dice % place, dice)
    kept, codes = np.unique(dice, return_inverse=True)
    by_need = np.array([_outcomes(6, need)[kept] for need in range(_OUT_OF_REACH + 1)])
    different, places = np.unique(by_need, return_inverse=True)
    return codes.astype(np.uint16), places.astype(np.uint16).reshape(by_need.shape), different


def _look_up(needs: Packed | int, dice: Words) -> Packed:
    """Play six dice for each turn."""
    # The indices are always in range, and "wrap" is NumPy's quickest way to trust them.
    if isinstance(needs, int):
        return _outcomes(6, min(needs, _OUT_OF_REACH)).take(dice.view(np.int64), mode="wrap")
    codes, places, different = _compact_outcomes()
    index = np.minimum(needs, _OUT_OF_REACH)
    index *= places.shape[1]
    index += codes.take(dice.view(np.int64), mode="wrap")
    return different.take(places.take(index, mode="wrap"), mode="wrap")


def play_turns(states: Words, targets: Packed | int) -> Packed:
    """Play a turn from each state of the dice, stopping at its target."""
    words = mix_many(states)
    turns = _look_up(targets, words // (DIVISOR * _SIX_DICE))
    going = (turns < 0).nonzero()[0]
    words, unfinished, thrown = words.take(going), turns.take(going), 6
    while len(going):
        if thrown % DICE_A_WORD:
            dice = words // DIVISOR
            dice -= dice // _SIX_DICE * _SIX_DICE
        else:
            words = mix_many(states.take(going) + (thrown // DICE_A_WORD * WORD_STEP & MASK))
            dice = words // (DIVISOR * _SIX_DICE)
        thrown += 6
        unfinished &= ~_GOES_ON
        stops = targets if isinstance(targets, int) else targets.take(going)
        later = _look_up(stops - (unfinished >> POINTS_SHIFT), dice)
        unfinished &= _unless_lost(later)
        unfinished += later
        turns[going] = unfinished
        still = (later < 0).nonzero()[0]
        going, words, unfinished = going.take(still), words.take(still), unfinished.take(still)
    return turns
