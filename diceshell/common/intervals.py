"""How far a counted share may be from the true one, and whether a die looks fair."""

import math
from collections.abc import Sequence
from typing import NamedTuple

# 95% of a normal distribution lies within this many standard deviations of its mean.
_Z_95 = 1.959963984540054


class Interval(NamedTuple):
    """The values from `low` to `high`."""

    low: float
    high: float


class Fairness(NamedTuple):
    """Pearson's test of a die: `p` is how often a fair one strays at least this far."""

    chi_square: float
    p: float


def share_interval(hits: float, trials: int) -> Interval:
    """Return Wilson's 95% score interval, which stays sensible near 0 and 1."""
    if not trials:
        return Interval(0.0, 1.0)
    z_squared = _Z_95 * _Z_95
    centre = (hits + z_squared / 2) / (trials + z_squared)
    spread = math.sqrt(hits * (trials - hits) / trials + z_squared / 4)
    reach = _Z_95 * spread / (trials + z_squared)
    return Interval(max(0.0, centre - reach), min(1.0, centre + reach))


def fairness(faces: Sequence[int]) -> Fairness | None:
    """Test six face counts; None if there are too few throws for the test to be valid."""
    expected = sum(faces) / 6
    if expected < 5:
        return None
    chi_square = sum((count - expected) ** 2 for count in faces) / expected
    # For five degrees of freedom, the tail is that for one degree plus a closed form.
    tail_for_one = math.erfc(math.sqrt(chi_square / 2))
    rest = math.sqrt(2 * chi_square / math.pi) * math.exp(-chi_square / 2) * (1 + chi_square / 3)
    return Fairness(chi_square, p=min(1.0, tail_for_one + rest))
