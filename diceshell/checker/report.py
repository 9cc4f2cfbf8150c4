"""Runs the requirements over the evidence, and collects their findings into a report."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from diceshell.checker.requirement import Finding, Requirement

MET = "met"
NOT_MET = "not met"
NOT_CHECKED = "not checked"
RESULTS = ("pass", "fail", "not understood")
"""The word for each exit status."""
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
    """One mistake: where it first shows, what is wrong there, and how often it shows in all.

    Entries with `details` and the same `topic` have one cause, though they cost several
    requirements.
    """

    line: int
    message: str
    requirement: str
    times: int
    lines: tuple[int, ...]
    examples: tuple[Example, ...]
    details: tuple[str, ...] = ()
    topic: str = ""


class ChecklistRow(NamedTuple):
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
        skipped_parts: Parts of the output that could not be checked.
        excerpt: The numbered lines around those that are quoted.
        error: Why it was not understood, if it was not.
        doubts: The ids of requirements whose faults a person should look at, and why.
        remarks: What else a person should know, such as which programs were not marked.
    """

    path: str
    game: str | None = None
    faults: tuple[Entry, ...] = ()
    notes: tuple[Entry, ...] = ()
    checklist: tuple[ChecklistRow, ...] = ()
    skipped_parts: tuple[str, ...] = ()
    excerpt: tuple[tuple[int, str], ...] = ()
    error: str | None = None
    doubts: tuple[tuple[str, str], ...] = ()
    remarks: tuple[str, ...] = ()

    @property
    def status(self) -> int:
        """The exit status: 0 for no fault, 1 for faults, 2 if it was not understood."""
        if self.error:
            return 2
        return 1 if self.faults else 0

    @property
    def points(self) -> float:
        """The points earned."""
        return sum(row.points for row in self.checklist)

    @property
    def worth(self) -> float:
        """The points that could have been earned."""
        return sum(row.worth for row in self.checklist)

    def strict(self) -> "Report":
        """Return the report with its notes counted as faults."""
        return self._replace(faults=tuple(sorted(self.faults + self.notes)), notes=())


class _Mistake(NamedTuple):
    """What the findings have in common that are signs of one mistake."""

    kind: str
    requirement: str
    topic: str


def _excerpt(lines: Iterable[tuple[int, str]], quoted: set[int]) -> dict[int, str]:
    """Return the lines around the quoted ones by number, or the first few if none is quoted."""
    wanted: set[int] = set()
    for number in quoted or {1}:
        wanted.update(range(number - _LINES_AROUND, number + _LINES_AROUND))
    last = max(wanted)
    text_of = {}
    for number, text in lines:
        if number > last:
            break
        if number in wanted:
            text_of[number] = text
    return text_of


class Checklist:
    """Collects findings. It keeps only a few of each mistake, so memory stays flat."""

    def __init__(self, requirements: Iterable[Requirement], points: Mapping[str, float]) -> None:
        self._points = points
        # A requirement that is worth 0 points is left off the list.
        self._wording = {each.id: each.wording for each in requirements if points.get(each.id, 1)}
        self._passed: set[str] = set()
        self._why_inconclusive: dict[str, str] = {}
        # Each part of the output that could not be checked, and the requirement that said so.
        self._skipped_parts: dict[str, str] = {}
        self._remarks: list[str] = []
        self._mistakes: defaultdict[_Mistake, list[Finding]] = defaultdict(list)
        self._times: Counter[_Mistake] = Counter()

    def check(self, requirements: Sequence[Requirement], evidence: Iterable[object]) -> None:
        """Check every piece of evidence against every one of these requirements."""
        wanted = [each for each in requirements if each.id in self._wording]
        for piece in evidence:
            for requirement in wanted:
                for finding in requirement.check(piece):
                    if finding.kind == "passed":
                        self._passed.add(requirement.id)
                    else:
                        self._add(requirement.id, finding)

    def remark(self, text: str) -> None:
        """Note something about the whole program that a person should look at."""
        self._remarks.append(text)

    def _add(self, requirement: str, finding: Finding) -> None:
        if finding.kind == "inconclusive":
            self._why_inconclusive.setdefault(requirement, finding.message)
        elif finding.kind == "skipped part":
            self._skipped_parts.setdefault(finding.message, requirement)
        else:
            mistake = _Mistake(finding.kind, requirement, finding.topic)
            self._times[mistake] += 1
            if self._times[mistake] <= _MOST_LINES:
                self._mistakes[mistake].append(finding)

    def _row(self, id: str, usual_reason: str) -> ChecklistRow:
        """Return how a requirement fared. It is met only if it was put to the test and passed."""
        reason = ""
        if any(mistake.requirement == id for mistake in self._mistakes):
            state = NOT_MET
        elif id in self._passed and id not in self._why_inconclusive:
            state = MET
        else:
            state = NOT_CHECKED
            reason = self._why_not_checked(id) or usual_reason
        return ChecklistRow(id, self._wording[id], state, reason, self._points.get(id, 1))

    def _why_not_checked(self, id: str) -> str | None:
        """Return the reason that a requirement itself gave, if it gave one."""
        if id in self._why_inconclusive:
            return self._why_inconclusive[id]
        for part, requirement in self._skipped_parts.items():
            if requirement == id:
                return f"could not check {part}"
        return None

    def _entry(self, mistake: _Mistake, text_of: Mapping[int, str]) -> Entry:
        """Sum up the findings of one mistake."""
        found = self._mistakes[mistake]
        times = self._times[mistake]
        more = f" (and {times - 1:,} more like it)" if times > 1 else ""
        examples = tuple(
            Example(each.line, text_of.get(each.line, ""), each.right, each.message)
            for each in found[:MOST_EXAMPLES]
        )
        return Entry(
            line=found[0].line,
            message=found[0].message + more,
            requirement=mistake.requirement,
            times=times,
            lines=tuple(each.line for each in found),
            examples=examples,
            details=found[0].details,
            topic=mistake.topic,
        )

    def _entries(self, kind: str, text_of: Mapping[int, str]) -> tuple[Entry, ...]:
        """Return the faults or the notes, in the order of their first lines."""
        of_kind = (mistake for mistake in self._mistakes if mistake.kind == kind)
        return tuple(sorted(self._entry(mistake, text_of) for mistake in of_kind))

    def report(
        self,
        path: str,
        game: str | None,
        lines: Iterable[tuple[int, str]],
        usual_reason: str = "the output shows nothing that puts it to the test",
    ) -> Report:
        """Return the verdict, with its examples quoted from `lines`."""
        quoted = {each.line for found in self._mistakes.values() for each in found[:MOST_EXAMPLES]}
        text_of = _excerpt(lines, quoted)
        return Report(
            path,
            game,
            faults=self._entries("fault", text_of),
            notes=self._entries("note", text_of),
            checklist=tuple(self._row(id, usual_reason) for id in self._wording),
            skipped_parts=tuple(self._skipped_parts),
            excerpt=tuple(text_of.items()),
            remarks=tuple(self._remarks),
        )
