"""Runs the requirements over the evidence, and collects their findings into a report."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

from diceshell.checker.requirement import Finding, Requirement

MET, NOT_MET, NOT_CHECKED = "met", "not met", "not checked"
RESULTS = ("pass", "fail", "not understood")
MOST_EXAMPLES = 3
_MOST_LINES = 1_000
_LINES_AROUND = 12


class Example(NamedTuple):
    """A line that shows a mistake, and the right line if that is known."""

    line: int
    printed: str
    right: str
    message: str


class Entry(NamedTuple):
    """One mistake: where it first shows, what is wrong there, and how often it shows in all."""

    line: int
    message: str
    requirement: str
    times: int
    lines: tuple[int, ...]
    examples: tuple[Example, ...]


class Row(NamedTuple):
    """A requirement on the checklist. `reason` says why it was not checked."""

    id: str
    wording: str
    state: str
    reason: str
    worth: float

    @property
    def points(self) -> float:
        """The points earned. Only a requirement that is met earns any."""
        return self.worth if self.state == MET else 0


class Report(NamedTuple):
    """The verdict on one log or program.

    Attributes:
        unchecked: Parts of the output that could not be checked.
        excerpt: The numbered lines around those that are quoted.
        error: Why it was not understood, if it was not.
    """

    path: str
    game: str | None = None
    faults: tuple[Entry, ...] = ()
    notes: tuple[Entry, ...] = ()
    checklist: tuple[Row, ...] = ()
    unchecked: tuple[str, ...] = ()
    excerpt: tuple[tuple[int, str], ...] = ()
    error: str | None = None

    @property
    def status(self) -> int:
        """The exit status: 0 for no fault, 1 for faults, 2 if it was not understood."""
        return 2 if self.error else 1 if self.faults else 0

    def strict(self) -> "Report":
        """Return the report with its notes counted as faults."""
        return self._replace(faults=tuple(sorted(self.faults + self.notes)), notes=())


class Checklist:
    """Collects findings. It keeps only a few of each mistake, so memory stays flat."""

    def __init__(self, requirements: Iterable[Requirement], points: Mapping[str, float]) -> None:
        self._points = points
        self._wording = {each.id: each.wording for each in requirements if points.get(each.id, 1)}
        self._held: set[str] = set()
        self._untested: dict[str, str] = {}
        self._unchecked: dict[str, str] = {}
        self._mistakes: defaultdict[tuple[str, str, str], list[Finding]] = defaultdict(list)
        self._times: Counter[tuple[str, str, str]] = Counter()

    def check(self, requirements: Sequence[Requirement], evidence: Iterable[object]) -> None:
        """Check every piece of evidence against every one of these requirements."""
        wanted = [each for each in requirements if each.id in self._wording]
        for piece in evidence:
            for requirement in wanted:
                for finding in requirement.check(piece):
                    if finding.kind == "held":
                        self._held.add(requirement.id)
                    else:
                        self._add(requirement.id, finding)

    def _add(self, requirement: str, finding: Finding) -> None:
        if finding.kind == "untested":
            self._untested.setdefault(requirement, finding.message)
        elif finding.kind == "unchecked":
            self._unchecked.setdefault(finding.message, requirement)
        else:
            mistake = finding.kind, requirement, finding.topic
            self._times[mistake] += 1
            if self._times[mistake] <= _MOST_LINES:
                self._mistakes[mistake].append(finding)

    def _row(self, id: str, usual_reason: str) -> Row:
        """Return how a requirement fared. It is met only if it was put to the test and held."""
        state, reason = MET, ""
        if any(requirement == id for _, requirement, _ in self._mistakes):
            state = NOT_MET
        elif id in self._untested or id not in self._held:
            parts = (f"could not check {what}" for what, of in self._unchecked.items() if of == id)
            state, reason = NOT_CHECKED, self._untested.get(id) or next(parts, usual_reason)
        return Row(id, self._wording[id], state, reason, self._points.get(id, 1))

    def _entries(self, kind: str, text_of: Mapping[int, str]) -> tuple[Entry, ...]:
        """Return the faults or the notes, in the order of their first lines."""
        entries = []
        for mistake, found in self._mistakes.items():
            if mistake[0] == kind:
                times, first = self._times[mistake], found[0]
                more = f" (and {times - 1:,} more like it)" if times > 1 else ""
                examples = tuple(
                    Example(each.line, text_of.get(each.line, ""), each.right, each.message)
                    for each in found[:MOST_EXAMPLES]
                )
                lines = tuple(each.line for each in found)
                entries.append(
                    Entry(first.line, first.message + more, mistake[1], times, lines, examples)
                )
        return tuple(sorted(entries))

    def report(
        self,
        path: str,
        game: str,
        lines: Iterable[tuple[int, str]],
        usual_reason: str = "the output shows nothing that puts it to the test",
    ) -> Report:
        """Return the verdict, with its examples quoted from `lines`."""
        quoted = {each.line for found in self._mistakes.values() for each in found[:MOST_EXAMPLES]}
        wanted = {n + near for n in quoted or {1} for near in range(-_LINES_AROUND, _LINES_AROUND)}
        last = max(wanted)
        text_of = {
            n: text for n, text in takewhile(lambda each: each[0] <= last, lines) if n in wanted
        }
        return Report(
            path,
            game,
            faults=self._entries("fault", text_of),
            notes=self._entries("note", text_of),
            checklist=tuple(self._row(id, usual_reason) for id in self._wording),
            unchecked=tuple(self._unchecked),
            excerpt=tuple(text_of.items()),
        )
