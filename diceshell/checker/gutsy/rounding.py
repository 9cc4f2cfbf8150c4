"""Compares a printed figure with the true value, at whatever precision it was printed."""

import math
from collections import defaultdict
from typing import Literal

from diceshell.checker.gutsy.events import Figure
from diceshell.checker.gutsy.evidence import Evidence, Ratio

Sort = Literal["shares", "averages", "goal_averages"]
"""The list of the evidence that a figure belongs in."""

# What a 32-bit float can be off by, as a share of the value.
_FLOAT_ERROR = 1e-7
_MOST_WAITING = 1_000
_HABITS = {
    "rounded": "averages are rounded to whole numbers, where the usual form cuts them down",
    "cut": "figures are cut off at their last decimal instead of rounded",
    "padded": "averages are cut down to whole numbers, but printed with decimals",
}


def _readings(figure: Figure, low: float, high: float, is_share: bool) -> dict[str, bool]:
    """Say whether a figure fits the range, in the usual way and under each other habit."""
    value = figure.value or 0.0
    noise = abs(value) * _FLOAT_ERROR + 1e-12
    # A bare 0 for a share is integer division, not a share rounded to no decimals.
    unit = 10.0 ** -(figure.decimals or (4 if is_share else 0))
    rounded = low - unit / 2 - noise <= value <= high + unit / 2 + noise
    cut = low - unit + 1e-12 < value <= high + noise
    if unit == 1:
        return {"usual": math.floor(low) <= value <= high, "rounded": rounded}
    padded = {} if is_share else {"padded": value % 1 == 0 and math.floor(low) <= value <= high}
    return {"usual": rounded, "cut": cut, **padded}


class Rounding:
    """Learns how a log rounds.

    Another way of rounding is a habit if the log keeps to it throughout. A lone figure that
    would need it is simply wrong, and that can be told only at the end.
    """

    def __init__(self) -> None:
        self._waiting: defaultdict[str, list[tuple[Sort, Ratio]]] = defaultdict(list)
        self._ruled_out: set[str] = set()

    def compare(self, sort: Sort, ratio: Ratio, low: float, high: float) -> Ratio:
        """Return `ratio` with `fits` set, given that the true value is from `low` to `high`."""
        if ratio.printed.value is None:
            return ratio
        readings = _readings(ratio.printed, low, high, sort == "shares")
        if readings.pop("usual"):
            self._ruled_out.update(habit for habit, fits in readings.items() if not fits)
            return ratio._replace(fits=True)
        for habit, fits in readings.items():
            if fits and habit not in self._ruled_out:
                if len(self._waiting[habit]) < _MOST_WAITING:
                    self._waiting[habit].append((sort, ratio))
                return ratio._replace(fits=True)
        return ratio

    def finish(self, evidence: Evidence) -> None:
        """Add the habits that were kept, and the figures that no habit excuses after all."""
        for habit, waiting in self._waiting.items():
            if len(waiting) > 1 and habit not in self._ruled_out:
                evidence.habits.append((waiting[0][1].line, _HABITS[habit]))
            else:
                for sort, ratio in waiting:
                    getattr(evidence, sort).append(ratio)
