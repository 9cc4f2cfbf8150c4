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
    is_proved: bool = False


def entry_of(requirement: str, finding: Finding) -> Entry:
    """Return the entry for a mistake that shows only once, and has its own details."""
    line, message = finding.line, finding.message
    example = Example(line, "", finding.right, message)
    return Entry(line, message, requirement, 1, (line,), (example,), finding.details, finding.topic)


PhraseKey = tuple[str, str]
"""An outcome and a program's words for it, each without case, punctuation or numbers."""


class Phrase(NamedTuple):
    """A program's own words for one of the model's outcomes. Only a teacher can judge those.

    Attributes:
        outcome: The model's words.
        text: The program's words, or "" if it says nothing.
        seems_right: The proposal.
        fault: What the words cost, if they are wrong.
        difference: Its line among `Evidence.differences`, if they are wrong.
        is_accepted: What the teacher has decided, or None.
    """

    key: PhraseKey
    outcome: str
    text: str
    seems_right: bool
    fault: Entry
    difference: str
    is_accepted: bool | None = None

    @property
    def counts_as_right(self) -> bool:
        """The teacher's decision, or else the proposal."""
        return self.seems_right if self.is_accepted is None else self.is_accepted


class Evidence(NamedTuple):
    """What a teacher needs to decide a mark by transcripts, without running the program again.

    Attributes:
        phrases: Its own words for the outcomes.
        doubts: What costs no points, but may be wrong.
        examples: One for each kind of difference, the most telling first.
        differences: Every way in which it differs from the model, apart from its phrases.
        runs: The text of each run that needs a look, beside its transcript.
        figure_left_out: A sentence of the model's, with [..] for a figure that it does not show.
    """

    phrases: tuple[Phrase, ...] = ()
    doubts: tuple[Entry, ...] = ()
    examples: tuple[Entry, ...] = ()
    differences: tuple[str, ...] = ()
    runs: tuple[str, ...] = ()
    figure_left_out: str = ""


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
        remarks: What else a person should know, such as which programs were not marked.
        evidence: More about its runs through transcripts.
    """

    path: str
    game: str | None = None
    faults: tuple[Entry, ...] = ()
    notes: tuple[Entry, ...] = ()
    checklist: tuple[ChecklistRow, ...] = ()
    skipped_parts: tuple[str, ...] = ()
    excerpt: tuple[tuple[int, str], ...] = ()
    error: str | None = None
    remarks: tuple[str, ...] = ()
    evidence: Evidence = Evidence()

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

    def with_words(self, decided: Mapping[PhraseKey, bool]) -> "Report":
        """Return the report as it stands once a teacher has accepted or struck out these phrases.

        A wrong phrase costs its transcript. For a phrase that is not decided, the proposal counts.
        """
        phrases = [
            each._replace(is_accepted=decided.get(each.key)) for each in self.evidence.phrases
        ]
        faults = [each for each in self.faults if all(each != one.fault for one in phrases)]
        lost = {each.requirement for each in faults}
        for phrase in phrases:
            if not phrase.counts_as_right and phrase.fault.requirement not in lost:
                faults.append(phrase.fault)
                lost.add(phrase.fault.requirement)
        with_phrases = {phrase.fault.requirement for phrase in phrases}
        rows = (
            row._replace(state=NOT_MET if row.id in lost else MET)
            if row.id in with_phrases
            else row
            for row in self.checklist
        )
        evidence = self.evidence._replace(phrases=tuple(phrases))
        return self._replace(faults=tuple(sorted(faults)), checklist=tuple(rows), evidence=evidence)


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
        self.evidence = Evidence()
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

    def has(self, id: str) -> bool:
        """Whether a requirement is on the list."""
        return id in self._wording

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
            is_proved=all(each.is_proved for each in found),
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
            evidence=self.evidence,
        ).with_words({})
