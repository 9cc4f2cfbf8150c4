"""Many turns at once, each packed into one integer by a table look-up for every six dice.

    bit 63     the turn goes on
    bits 52-62 points
    bits 45-51 ones
    bits 0-44  twos, threes, fours, fives and sixes, nine bits each

So a turn that throws 2, 2, 3 and holds is `(7 << 52) + (1 << 9) + 2`: seven points, one three and
two twos. Bit 63 is the sign, so a turn that goes on is negative.

Adding packed turns adds all the fields. The sum of a seat's turns is called its tally: its points
field is the seat's total. The longest turn (500 twos) and the highest total (999 + 1,005) both fit.
The counts of many turns may not: see `safe_turns`.

Several dice travel as one number in base 6, with the first die as the highest digit and the digit 0
for the face 1.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from diceshell.dice import DICE_A_WORD, DIVISOR, FACES, MASK, WORD_STEP, mix_many

Packed = NDArray[np.int64]
"""Turns or tallies, laid out as above."""
Integers = NDArray[np.int64]
"""Ordinary numbers: points, counts or indices."""
Words = NDArray[np.uint64]
"""States of the dice, or the random numbers made from them."""


class _Field(NamedTuple):
    """The bits that count one face: where they start, and the most that they can hold."""

    shift: int
    largest: int


_FIELDS = {
    1: _Field(shift=45, largest=127),
    2: _Field(shift=0, largest=511),
    3: _Field(shift=9, largest=511),
    4: _Field(shift=18, largest=511),
    5: _Field(shift=27, largest=511),
    6: _Field(shift=36, largest=511),
}

POINTS_SHIFT = 52
COUNTS = (1 << POINTS_SHIFT) - 1
"""The bits of all six counts."""
HALF_FULL = sum(((field.largest + 1) // 2) << field.shift for field in _FIELDS.values())
"""The top bit of every count."""
_GOES_ON = -(1 << 63)
_THREW_A_ONE = 1 << _FIELDS[1].shift
_ONES_TO_POINTS = POINTS_SHIFT - _FIELDS[1].shift

_SIX_DICE = 6**6
# Six dice give at most 36 points, so all higher needs behave alike.
_OUT_OF_REACH = 37

# A nine-bit count that may spread into a blank neighbour has 18 bits: room for 512 such counts.
_TWO_FIELDS = 2**18 - 1
_ADDED_AT_ONCE = 512


def safe_turns(highest_target: int) -> int:
    """Return how many turns surely fit into counts that are under half full; it may be 0."""
    # A turn has at most one 1. Of the other faces, 2 can come most often, because a turn of only
    # twos needs the most throws to reach its target.
    most_twos = (highest_target + 1) // 2
    room_for_ones = _FIELDS[1].largest // 2
    room_for_twos = _FIELDS[2].largest // 2
    return min(room_for_ones, room_for_twos // most_twos)


def face_counts(packed: Packed) -> Integers:
    """Return a table: table[face - 1, index] is how often the face fell in `packed[index]`."""
    return np.array([(packed >> field.shift) & field.largest for field in _FIELDS.values()])


def throw_counts(packed: Packed) -> Integers:
    """Return how many throws each element counts."""
    counts = ((packed >> field.shift) & field.largest for field in _FIELDS.values())
    return sum(counts, np.zeros_like(packed))


def face_sums(packed: Packed) -> Integers:
    """Return a table: table[row, face - 1] is how often the face fell in that row of `packed`."""
    run_starts = np.arange(0, packed.shape[1], _ADDED_AT_ONCE)
    sums = np.empty((len(packed), 6), np.int64)
    # Adding before unpacking is quicker, but a count would spill into the next. So every other
    # field is blanked, and three faces that are not neighbours are added at a time.
    for faces in ((2, 4, 6), (3, 5, 1)):
        their_bits = sum(_FIELDS[face].largest << _FIELDS[face].shift for face in faces)
        run_sums = np.add.reduceat(packed & their_bits, run_starts, axis=1)
        for face in faces:
            sums[:, face - 1] = ((run_sums >> _FIELDS[face].shift) & _TWO_FIELDS).sum(axis=1)
    return sums


def _bits_to_keep(turns: Packed) -> Packed:
    """Return a mask for each turn: only the counts if a 1 fell in it, and otherwise every bit."""
    lost = turns & _THREW_A_ONE
    # 2**45 becomes -(2**52), in which bits 52 to 63 are set, and 0 stays 0.
    lost *= -(1 << _ONES_TO_POINTS)
    np.invert(lost, out=lost)
    return lost


@cache
def _outcomes(dice_count: int, need: int) -> Packed:
    """Return a table: table[dice] is the packed turn that throws them for `need` more points.

    Dice that come after a 1, or after the need is met, are not thrown and so not counted.
    """
    if need <= 0:
        return np.zeros(6**dice_count, np.int64)
    if dice_count == 0:
        return np.array([_GOES_ON])
    # There is a row for each face of the first die. In the row of the 1, nothing else happens.
    table = np.full((6, 6 ** (dice_count - 1)), _THREW_A_ONE)
    for face in FACES[1:]:
        first_throw = (face << POINTS_SHIFT) + (1 << _FIELDS[face].shift)
        table[face - 1] = _outcomes(dice_count - 1, max(0, need - face)) + first_throw
    table &= _bits_to_keep(table)
    return table.ravel()


class _CompactOutcomes(NamedTuple):
    """Three small tables: `outcomes[places[need, codes[dice]]]` is `_outcomes(6, need)[dice]`.

    Looking up at random is bound by the processor's cache, so three steps through 1.5 MB beat one
    through 14.

    Attributes:
        codes: The same code for all dice that differ only after a 1.
        places: By need and code, a place in `outcomes`.
        outcomes: Each different outcome, once.
    """

    codes: NDArray[np.uint16]
    places: NDArray[np.uint16]
    outcomes: Packed


@cache
def _compact_outcomes() -> _CompactOutcomes:
    """Return the outcomes of six dice for every need."""
    # Turn every die after a 1 into a 1 as well: the faces 4 1 6 2 5 3 become 4 1 1 1 1 1.
    dice = np.arange(_SIX_DICE)
    for place_value in 6 ** np.arange(1, 6):
        shows_one = dice // place_value % 6 == 0
        later_dice = dice % place_value
        dice = np.where(shows_one, dice - later_dice, dice)
    different_dice, codes = np.unique(dice, return_inverse=True)
    by_need = np.array([_outcomes(6, need)[different_dice] for need in range(_OUT_OF_REACH + 1)])
    outcomes, places = np.unique(by_need, return_inverse=True)
    return _CompactOutcomes(
        codes=codes.astype(np.uint16),
        places=places.astype(np.uint16).reshape(by_need.shape),
        outcomes=outcomes,
    )


def _play_six_dice(needs: Integers | int, dice: Words) -> Packed:
    """Return what six dice do to each turn, given the points that it still needs."""
    # The indices are always in range, and "wrap" is NumPy's quickest way to trust them.
    if isinstance(needs, int):
        return _outcomes(6, min(needs, _OUT_OF_REACH)).take(dice.view(np.int64), mode="wrap")
    codes, places, outcomes = _compact_outcomes()
    # `take` reads a table row after row, so [need, code] is at need * width + code.
    index = np.minimum(needs, _OUT_OF_REACH)
    index *= places.shape[1]
    index += codes.take(dice.view(np.int64), mode="wrap")
    return outcomes.take(places.take(index, mode="wrap"), mode="wrap")


def play_turns(states: Words, targets: Integers | int) -> Packed:
    """Play a turn from each state of the dice, stopping at its target."""
    # `word // DIVISOR` is twelve dice. Dividing by 6**6 as well leaves the first six.
    words = mix_many(states)
    turns = _play_six_dice(targets, words // (DIVISOR * _SIX_DICE))
    thrown = 6

    # Most turns have ended by now. The rest get six more dice at a time.
    going = (turns < 0).nonzero()[0]
    words = words.take(going)
    unfinished = turns.take(going)
    while len(going):
        words_used, dice_used = divmod(thrown, DICE_A_WORD)
        if dice_used:
            # The word's last six dice. This is `dice %= _SIX_DICE`, which NumPy does more slowly.
            dice = words // DIVISOR
            dice -= dice // _SIX_DICE * _SIX_DICE
        else:
            words = mix_many(states.take(going) + ((words_used * WORD_STEP) & MASK))
            dice = words // (DIVISOR * _SIX_DICE)
        thrown += 6

        unfinished &= ~_GOES_ON
        their_targets = targets if isinstance(targets, int) else targets.take(going)
        later = _play_six_dice(their_targets - (unfinished >> POINTS_SHIFT), dice)
        # A 1 among the later dice loses the earlier points too.
        unfinished &= _bits_to_keep(later)
        unfinished += later
        turns[going] = unfinished

        still_going = (later < 0).nonzero()[0]
        going = going.take(still_going)
        words = words.take(still_going)
        unfinished = unfinished.take(still_going)
    return turns
