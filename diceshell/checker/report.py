"""The verdict on one log or program: its faults, its notes, and how each requirement fared."""

from collections.abc import Mapping
from typing import NamedTuple

from diceshell.checker.requirement import Finding

MET = "met"
NOT_MET = "not met"
NOT_CHECKED = "not checked"
RESULTS = ("pass", "fail", "not understood")
"""The word for each exit status."""
MOST_EXAMPLES = 3


class Example(NamedTuple):
    """A line that shows a mistake, the right line if that is known, and its place in a game."""

    line: int
    printed: str
    right: str
    message: str
    place: str = ""


class Entry(NamedTuple):
    """All the faults of one requirement, or all the notes of one kind.

    Attributes:
        line: The line of the output on which it first shows.
        message: What is wrong there.
        requirement: The id of the requirement.
        times: How often it shows in all.
        lines: The first thousand lines on which it does.
        examples: A few of those, as different as can be.
        details: Lines that explain it, in place of the examples.
        topic: Is the same for the entries that one mistake makes in several transcripts.
        is_proved: Whether the rules prove it from dice that the program showed.
        source: The student's own file and line that it points at, as in "hw1.c:38", if any.
        common: Sentences on what all its cases have in common.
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
    source: str = ""
    common: tuple[str, ...] = ()


def entry_of(requirement: str, finding: Finding) -> Entry:
    """Return the entry for a mistake that shows only once, and has its own details."""
    line, message = finding.line, finding.message
    example = Example(line, "", finding.right, message)
    entry = Entry(
        line, message, requirement, 1, (line,), (example,), finding.details, finding.topic
    )
    return entry._replace(source=finding.source)


PhraseKey = tuple[str, str]
"""An outcome and a program's words for it, each without case, punctuation or numbers."""


class Phrase(NamedTuple):
    """A program's own words for one of the model's outcomes. Only a teacher can judge those.

    Attributes:
        outcome: The model's words.
        text: The program's words, or "" if it says nothing.
        seems_right: The proposal.
        fault: What the words cost, if they are wrong.
        difference: Its line among `TranscriptEvidence.differences`, if they are wrong.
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


class TranscriptEvidence(NamedTuple):
    """What a teacher needs to decide a mark by transcripts, without running the program again.

    Attributes:
        ids: Those of the transcripts.
        phrases: Its own words for the outcomes.
        doubts: What costs no points, but may be wrong.
        examples: One for each kind of difference, the most telling first.
        differences: Every way in which it differs from the model, apart from its phrases.
        runs: The text of each run that needs a look, beside its transcript.
        figure_left_out: A sentence of the model's, with [..] for a figure that it does not show.
    """

    ids: tuple[str, ...] = ()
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
        is_program: Whether it is on a program. Its lines are then not those of the file at `path`.
        output: All that the program printed.
        warnings: The compiler's, if it has a fault.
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
    evidence: TranscriptEvidence = TranscriptEvidence()
    is_program: bool = False
    output: str = ""
    warnings: tuple[str, ...] = ()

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
