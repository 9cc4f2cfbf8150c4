"""Statistical tests of a program's dice."""

import math
from collections.abc import Sequence

from diceshell.checker.reporting.requirement import PASSED, Findings, note
from diceshell.common.intervals import fairness

_UNFAIR = 1e-6
BEYOND_DOUBT = 1e-9
"""The p-value below which an exact test fails. docs/checking/README.md totals the risk of all."""
FEWEST_DICE = 19
"""With fewer dice than this, `stays_too_often` is false even if no die ever changes."""
FEWEST_THROWS = 114
"""With fewer throws than this, `is_lopsided` is false even if one of the six counts is 0."""


def unfair_die_note(line: int, faces: Sequence[int]) -> Findings:
    """Yield a note if a chi-squared test finds the die unfair, or else PASSED.

    `faces` holds how often each face from 1 to 6 was thrown, and `line` is the line to report. With
    too few throws for the test, nothing is yielded.
    """
    if test := fairness(faces):
        message = f"the die is unfair: 1 to 6 fell {' '.join(map(str, faces))} times (p < 1e-6)"
        # No one line is at fault, so the details take the place of a quoted one.
        details = (f"Of {sum(faces):,} throws, about {sum(faces) // 6:,} should show each face.",)
        yield note(line, message, "die")._replace(details=details) if test.p < _UNFAIR else PASSED


def _tail(hits: int, trials: int, chance: float) -> float:
    """Return the probability of at least `hits` successes in `trials`, each with this `chance`."""

    def log_chance_of(count: int) -> float:
        # The binomial formula, in logarithms so that nothing overflows: lgamma(n + 1) is log n!.
        ways = math.lgamma(trials + 1) - math.lgamma(count + 1) - math.lgamma(trials - count + 1)
        return ways + count * math.log(chance) + (trials - count) * math.log(1 - chance)

    return math.fsum(math.exp(log_chance_of(count)) for count in range(hits, trials + 1))


def stays_too_often(unchanged: int, dice: int) -> bool:
    """Whether too many dice showed the same face again, which suggests they were not rerolled.

    `unchanged` out of `dice` dice kept their face. A fair die does that 1 time in 6, but the test
    allows 1 in 3, so that a die which is merely biased does not fail.
    """
    return unchanged * 3 > dice and _tail(unchanged, dice, 1 / 3) < BEYOND_DOUBT


def is_lopsided(counts: Sequence[int]) -> bool:
    """Whether one of six counts, which should be equally likely, is far too high or too low."""
    total = sum(counts)
    too_high = _tail(max(counts), total, 1 / 6)
    # Too few of one face is too many of the other five.
    too_low = _tail(total - min(counts), total, 5 / 6)
    return min(too_high, too_low) < BEYOND_DOUBT
