"""Defines the report on one log or program: its faults, its notes and its checklist.

A report is plain data. `report_text.py` and `gradescope.py` format it.
"""

from collections.abc import Iterable, Mapping
from operator import attrgetter
from typing import NamedTuple

from diceshell.checker.reporting.requirement import Finding

MET = "met"
NOT_MET = "not met"
NOT_CHECKED = "not checked"
RESULTS = ("pass", "fail", "not understood")
"""The word for each value of `Report.status`."""
MOST_EXAMPLES = 3


def in_order(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """Sort findings by where they come in the output."""
    return tuple(sorted(findings, key=attrgetter("line", "message", "requirement")))


def entry_of(requirement: str, finding: Finding) -> Finding:
    """Return a single finding as a report has it."""
    return finding._replace(requirement=requirement, lines=(finding.line,), examples=(finding,))


PhraseKey = tuple[str, str]
"""The model's words for an outcome and a program's words for it, each reduced by `phrase_of`.

That ignores case, punctuation and the values of numbers, so one decision covers all the variants.
"""


class Phrase(NamedTuple):
    """A program's own words for one of the model's outcomes, which only a teacher can judge.

    For example, the model prints "You win." and the program prints "Well played!".

    Attributes:
        key: Identifies the pair of wordings, for looking up the teacher's decision.
        outcome: The model's words.
        text: The program's words, or "" if it prints nothing for the outcome.
        seems_right: The checker's guess, which is used until the teacher decides.
        fault: The entry to add to the report if the words count as wrong.
        difference: A line in the form of `TranscriptEvidence.differences`, for the same case.
        is_accepted: The teacher's decision, or None if there is none yet.
    """

    key: PhraseKey
    outcome: str
    text: str
    seems_right: bool
    fault: Finding
    difference: str
    is_accepted: bool | None = None

    @property
    def counts_as_right(self) -> bool:
        """Whether the words count as right: the teacher's decision, or else the checker's guess."""
        return self.seems_right if self.is_accepted is None else self.is_accepted


class TranscriptEvidence(NamedTuple):
    """What a teacher needs to review a transcript-based mark without running the program again.

    Attributes:
        ids: The requirement ids of the transcripts.
        phrases: The program's own words for the outcomes.
        doubts: Possible faults, which cost no points.
        examples: One entry for each cause of a difference, the most useful first.
        differences: A line for each way in which the program differs from the model, apart from its
            phrases. These are used to group programs that fail in the same way.
        runs: Each run that needs review, as text laid out beside its transcript.
        figure_left_out: A sentence of the model's with [..] in place of a number that the program
            usually omits, or "".
    """

    ids: tuple[str, ...] = ()
    phrases: tuple[Phrase, ...] = ()
    doubts: tuple[Finding, ...] = ()
    examples: tuple[Finding, ...] = ()
    differences: tuple[str, ...] = ()
    runs: tuple[str, ...] = ()
    figure_left_out: str = ""


class ChecklistRow(NamedTuple):
    """The result for one requirement.

    Attributes:
        id: The requirement's id.
        wording: The requirement as the student reads it.
        state: MET, NOT_MET or NOT_CHECKED.
        reason: Why it was not checked, or "" if it was.
        worth: The points available for it.
    """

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
        path: The name of the log or program.
        game: The game that it was checked as, if any.
        faults: The mistakes, which make it fail.
        notes: The minor problems. They cost points, but make it fail only under `--strict`.
        checklist: The result for each requirement.
        skipped_parts: Descriptions of the parts of the output that could not be checked.
        excerpt: The (line number, text) of the output around the quoted lines.
        error: Why it could not be judged, or None if it was judged.
        remarks: Anything else that a teacher should know, such as which programs were not marked.
        evidence: Details of the runs through transcripts.
        is_program: Whether a program was run. If so, line numbers refer to the program's output,
            and not to the file at `path`.
        output: Everything that the program printed.
        warnings: The compiler's warnings, which are collected only if there is a fault.
    """

    path: str
    game: str | None = None
    faults: tuple[Finding, ...] = ()
    notes: tuple[Finding, ...] = ()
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

    def unchecked_by_reason(self) -> dict[str, list[ChecklistRow]]:
        """Return the requirements that were not checked, grouped by the reason."""
        groups: dict[str, list[ChecklistRow]] = {}
        for row in self.checklist:
            if row.state == NOT_CHECKED:
                groups.setdefault(row.reason, []).append(row)
        return groups

    def strict(self) -> "Report":
        """Return the report with its notes counted as faults."""
        return self._replace(faults=in_order(self.faults + self.notes), notes=())

    def with_phrase_decisions(self, decided: Mapping[PhraseKey, bool]) -> "Report":
        """Return the report with a teacher's decisions on the program's own words applied.

        `decided` maps a phrase's key to whether the teacher accepts it. For any other phrase, the
        checker's guess is used. A transcript with a wrong phrase is not met. The faults from any
        earlier call are removed first, so a decision can be changed.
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
        return self._replace(faults=in_order(faults), checklist=tuple(rows), evidence=evidence)
