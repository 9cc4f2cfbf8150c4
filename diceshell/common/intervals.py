"""How far a counted share may be from the true one, and whether a die looks fair."""

import math
from collections.abc import Sequence
from typing import NamedTuple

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
    z = _Z_95
    centre = (hits + z * z / 2) / (trials + z * z)
    reach = z * math.sqrt(hits * (trials - hits) / trials + z * z / 4) / (trials + z * z)
    return Interval(max(0.0, centre - reach), min(1.0, centre + reach))


def fairness(faces: Sequence[int]) -> Fairness | None:
    """Test six face counts; None if there are too few throws for the test to hold."""
    expected = sum(faces) / 6
    if expected < 5:
        return None
    x = sum((count - expected) ** 2 for count in faces) / expected
    # The chi-square tail has this closed form for five degrees of freedom.
    p = math.erfc(math.sqrt(x / 2)) + math.sqrt(2 * x / math.pi) * math.exp(-x / 2) * (1 + x / 3)
    return Fairness(x, min(1.0, p))
