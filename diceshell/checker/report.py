"""Runs the requirements over the evidence, and collects their findings into a report."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from diceshell.checker.requirement import Finding, Requirement

MOST_FAULTS = 1_000
"""Further faults are only counted, so that memory stays flat."""

MET, NOT_MET, NOT_CHECKED = "met", "not met", "not checked"


class Entry(NamedTuple):
    """A fault or a note, as the report lists it."""

    line: int
    message: str


class Report(NamedTuple):
    """The verdict on one log. `error` says why it was not understood, if it was not."""

    path: str
    game: str | None = None
    faults: tuple[Entry, ...] = ()
    fault_count: int = 0
    notes: tuple[Entry, ...] = ()
    checklist: tuple[tuple[str, str], ...] = ()
    unchecked: tuple[str, ...] = ()
    error: str | None = None

    @property
    def status(self) -> int:
        """The exit status: 0 for no fault, 1 for faults, 2 if it was not understood."""
        return 2 if self.error else int(self.fault_count > 0)

    def strict(self) -> "Report":
        """Return the report with its notes counted as faults."""
        faults, count = sorted(self.faults + self.notes), self.fault_count + len(self.notes)
        return self._replace(faults=tuple(faults), fault_count=count, notes=())


def judge(
    path: str, game: str, requirements: Sequence[Requirement], evidence: Iterable[object]
) -> Report:
    """Check every piece of evidence against every requirement."""
    states = dict.fromkeys(requirements, NOT_CHECKED)
    faults: list[Entry] = []
    fault_count = 0
    notes: dict[tuple[str, str], Finding] = {}
    note_counts: Counter[tuple[str, str]] = Counter()
    unchecked: dict[str, None] = {}
    for piece in evidence:
        for requirement in requirements:
            for finding in requirement.check(piece):
                if finding.kind == "fault":
                    fault_count += 1
                    if len(faults) < MOST_FAULTS:
                        faults.append(Entry(finding.line, finding.message))
                elif finding.kind == "note":
                    notes.setdefault((requirement.id, finding.topic), finding)
                    note_counts[requirement.id, finding.topic] += 1
                elif finding.kind == "unchecked":
                    unchecked[finding.message] = None
                    continue
                if states[requirement] != NOT_MET:
                    states[requirement] = MET if finding.kind == "held" else NOT_MET
    listed = []
    for key, first in notes.items():
        more = f" (and {note_counts[key] - 1:,} more like it)" if note_counts[key] > 1 else ""
        listed.append(Entry(first.line, first.message + more))
    checklist = tuple((requirement.wording, state) for requirement, state in states.items())
    faults.sort()
    return Report(
        path, game, tuple(faults), fault_count, tuple(sorted(listed)), checklist, tuple(unchecked)
    )
