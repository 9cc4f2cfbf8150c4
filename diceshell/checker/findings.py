"""What a check finds: faults, notes, and how each requirement fared."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from diceshell.common.intervals import fairness

MOST_FAULTS = 1_000
"""Further faults are only counted, so that memory stays flat."""
_UNFAIR = 1e-6

MET, NOT_MET, NOT_CHECKED = "met", "not met", "not checked"


class Finding(NamedTuple):
    """A remark about a line of the log."""

    line: int
    message: str


class Report(NamedTuple):
    """The verdict on one log. `error` says why it was not understood, if it was not."""

    path: str
    game: str | None = None
    faults: tuple[Finding, ...] = ()
    fault_count: int = 0
    notes: tuple[Finding, ...] = ()
    checklist: tuple[tuple[str, str], ...] = ()
    unchecked: tuple[str, ...] = ()
    error: str | None = None

    @property
    def status(self) -> int:
        """The exit status: 0 for no fault, 1 for faults, 2 if it was not understood."""
        return 2 if self.error else int(self.fault_count > 0)

    def strict(self) -> "Report":
        """Return the report with its notes counted as faults."""
        faults = tuple(sorted(self.faults + self.notes))
        return self._replace(
            faults=faults, fault_count=self.fault_count + len(self.notes), notes=()
        )


class Findings:
    """Collects a report against a checklist of requirements, which have short keys."""

    def __init__(self, requirements: Mapping[str, str]) -> None:
        self._requirements = requirements
        self.checked: set[str] = set()
        self._broken: set[str] = set()
        self._faults: list[Finding] = []
        self._fault_count = 0
        self._notes: dict[str, Finding] = {}
        self._note_counts: Counter[str] = Counter()
        self._unchecked: dict[str, None] = {}

    def fault(self, requirement: str, line: int, message: str) -> None:
        """Report a disagreement with the rules."""
        self._broken.add(requirement)
        self._fault_count += 1
        if len(self._faults) < MOST_FAULTS:
            self._faults.append(Finding(line, message))

    def note(self, requirement: str, line: int, message: str, topic: str = "") -> None:
        """Report a blemish. Notes on one topic are given once, with a count."""
        self._broken.add(requirement)
        self._notes.setdefault(topic or requirement, Finding(line, message))
        self._note_counts[topic or requirement] += 1

    def unusual(self, line: int, usual: str, topic: str) -> None:
        """Note a line that is not written in the `usual` way."""
        self.note("wording", line, f"spacing, punctuation or spelling differs from: {usual}", topic)

    def skipped(self, what: str) -> None:
        """List something that could not be checked."""
        if len(self._unchecked) < MOST_FAULTS:
            self._unchecked[what] = None

    def test_die(self, faces: list[int], line: int) -> None:
        """Note a die that is unfair beyond doubt."""
        if test := fairness(faces):
            self.checked.add("die")
            if test.p < _UNFAIR:
                counts = " ".join(map(str, faces))
                self.note("die", line, f"the die is unfair: 1 to 6 fell {counts} times (p < 1e-6)")

    def report(self, path: str, game: str) -> Report:
        """Return what was found."""
        notes = (
            Finding(line, message + (f" (and {n - 1:,} more like it)" if n > 1 else ""))
            for topic, (line, message) in self._notes.items()
            if (n := self._note_counts[topic])
        )
        checklist = (
            (text, NOT_MET if key in self._broken else MET if key in self.checked else NOT_CHECKED)
            for key, text in self._requirements.items()
        )
        return Report(
            path,
            game,
            tuple(sorted(self._faults)),
            self._fault_count,
            tuple(sorted(notes)),
            tuple(checklist),
            tuple(self._unchecked),
        )
