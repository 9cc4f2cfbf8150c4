"""Judges the P and A figures of a Gutsy log, at whatever precision they were printed."""

import math
from collections.abc import Sequence

from diceshell.checker.findings import MOST_FAULTS, Findings
from diceshell.checker.gutsy_events import Average, Figure, Share
from diceshell.checker.ledger import Ledger, Span

# What a 32-bit float can be off by, as a share of the value.
_FLOAT_ERROR = 1e-7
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


class Auditor:
    """Checks figures against a ledger.

    Another way of rounding is a note if a log keeps to it throughout. A lone figure that would
    need it is simply wrong, which can only be told at the end.
    """

    def __init__(self, findings: Findings) -> None:
        """Start with no habit seen."""
        self._findings = findings
        self._excused: dict[str, list[tuple[str, int, str]]] = {habit: [] for habit in _HABITS}
        self._broken_habits: set[str] = set()

    def _fits(self, fault: tuple[str, int, str], figure: Figure, low: float, high: float) -> bool:
        """Whether a figure fits the range; if only by a habit, `fault` waits for the end."""
        self._findings.checked |= {fault[0], "decimals"}
        if figure.value is None:
            return False
        if figure.decimals != 4:
            self._findings.note("decimals", fault[1], f"{figure.text} does not have four decimals")
        readings = _readings(figure, low, high, fault[0] == "shares")
        if readings.pop("usual"):
            self._broken_habits.update(habit for habit, fits in readings.items() if not fits)
            return True
        for habit, fits in readings.items():
            if fits and habit not in self._broken_habits:
                if len(self._excused[habit]) < MOST_FAULTS:
                    self._excused[habit].append(fault)
                return True
        return False

    def shares(self, shares: Sequence[Share], ledger: Ledger) -> int:
        """Judge a block of P figures; return how many faces that puts in doubt."""
        throws, doubt = sum(ledger.faces), ledger.doubtful_faces
        wrong = []
        for line, _, face, figure in shares:
            count = ledger.faces[face - 1] if 1 <= face <= 6 else 0
            right = f"it is {count}/{throws} = {count / max(1, throws):.4f}"
            fault = ("shares", line, f"printed P({face}) as {figure.text}; {right}")
            low = max(0, count - doubt) / max(1, throws + doubt)
            if not self._fits(fault, figure, low, (count + doubt) / max(1, throws - doubt)):
                wrong.append(fault)
        implied = [round((share.figure.value or 0) * throws) for share in shares]
        if len(wrong) > 1 and len(shares) == 6 and sum(implied) == throws:
            # The block adds up in itself, so one cause is likely: a misprinted or miscounted face.
            lines = ", ".join(str(line) for _, line, _ in wrong[1:])
            wrong = [
                ("shares", wrong[0][1], f"{wrong[0][2]} (other faces are off too: line {lines})")
            ]
            doubt = max(abs(a - b) for a, b in zip(implied, ledger.faces, strict=True))
        else:
            doubt = 0
        for fault in wrong:
            self._findings.fault(*fault)
        return doubt

    def average(self, average: Average, requirement: str, throws: Span, over: Span) -> None:
        """Judge an A figure, which divides `throws` by a count of turns or games."""
        figure = average.figure
        if over.low == 0 and not figure.value:
            self._findings.checked.add(requirement)
            return
        exact = f"{throws.low}/{over.high} = {throws.low / max(1, over.high):.4f}"
        right = f"it is {exact}" if over.high else "no turn was banked, so it is n/a or 0"
        label = f"{average.name} - A({average.label})" if average.name else f"A({average.label})"
        fault = (requirement, average.line, f"printed {label} as {figure.text}; {right}")
        low, high = throws.low / max(1, over.high), throws.high / max(1, over.low)
        if not over.high or not self._fits(fault, figure, low, high):
            self._findings.fault(*fault)

    def finish(self) -> None:
        """Decide on the figures that needed an unusual habit."""
        for habit, faults in self._excused.items():
            if len(faults) > 1 and habit not in self._broken_habits:
                self._findings.note("decimals", faults[0][1], _HABITS[habit], topic=habit)
            else:
                for fault in faults:
                    self._findings.fault(*fault)
