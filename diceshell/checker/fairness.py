"""Statistical tests of a program's dice."""

import math
from collections.abc import Sequence

from diceshell.checker.requirement import PASSED, Findings, note
from diceshell.common.intervals import fairness

_UNFAIR = 1e-6
BEYOND_DOUBT = 1e-9
"""A fair die fails one exact test with less than this chance. docs/checking.md adds them up."""
FEWEST_DICE = 19
"""With fewer, `stays_too_often` is false even if no die ever changes."""
FEWEST_THROWS = 114
"""With fewer, `is_lopsided` is false even if one of the six counts is 0."""


def unfair_die_note(line: int, faces: Sequence[int]) -> Findings:
    """Note a die that is unfair beyond doubt. With too few throws, yield nothing."""
    if test := fairness(faces):
        message = f"the die is unfair: 1 to 6 fell {' '.join(map(str, faces))} times (p < 1e-6)"
        yield note(line, message) if test.p < _UNFAIR else PASSED


def _tail(hits: int, trials: int, chance: float) -> float:
    """Return the exact chance of at least so many hits."""

    def log_chance_of(count: int) -> float:
        # The binomial formula, in logarithms so that nothing overflows: lgamma(n + 1) is log n!.
        ways = math.lgamma(trials + 1) - math.lgamma(count + 1) - math.lgamma(trials - count + 1)
        return ways + count * math.log(chance) + (trials - count) * math.log(1 - chance)

    return math.fsum(math.exp(log_chance_of(count)) for count in range(hits, trials + 1))


def stays_too_often(unchanged: int, dice: int) -> bool:
    """Whether more dice repeat a face than even a badly loaded die, at 1 in 3, would explain."""
    return unchanged * 3 > dice and _tail(unchanged, dice, 1 / 3) < BEYOND_DOUBT


def is_lopsided(counts: Sequence[int]) -> bool:
    """Whether one of six counts, which should be equally likely, is far too high or too low."""
    total = sum(counts)
    too_high = _tail(max(counts), total, 1 / 6)
    # Too few of one face is too many of the other five.
    too_low = _tail(total - min(counts), total, 5 / 6)
    return min(too_high, too_low) < BEYOND_DOUBT
