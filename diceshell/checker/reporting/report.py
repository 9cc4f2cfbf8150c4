"""Defines the report on one log or program: its faults, its notes and its checklist.

A report is plain data. `report_text.py` and `gradescope.py` format it.
"""

from collections.abc import Iterable, Mapping, Sequence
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


class ShownRun(NamedTuple):
    """One run of a program, laid out beside its transcript.

    Attributes:
        id: The transcript's requirement id.
        rows: The rows of text, the first of which is a heading.
        focus: The index of the row at which the two start to differ.
    """

    id: str
    rows: Sequence[str]
    focus: int


class Ending(NamedTuple):
    """How one run ended.

    Attributes:
        id: The transcript's requirement id.
        has_passed: Whether the run passed.
        by_model: The model's last lines.
        printed: The program's last lines, and then what it did if it did not simply end.
    """

    id: str
    has_passed: bool
    by_model: Sequence[str]
    printed: Sequence[str]


class RunsSeen(NamedTuple):
    """What a teacher needs to see of a program's runs.

    Attributes:
        runs: Every run, the most telling first.
        endings: How each ended.
        closing: The lines with which every run of the program closes. `endings` leave them out.
        same_words: An example of each kind of the model's lines that was always printed alike.
        same_numbers: The same for those whose numbers were always printed in other words, each
            under the program's own text.
        other_sentences: The sentences without numbers that only the program prints.
    """

    runs: Sequence[ShownRun]
    endings: Sequence[Ending]
    closing: Sequence[str]
    same_words: Sequence[str]
    same_numbers: Mapping[str, str]
    other_sentences: Sequence[str]


class TranscriptEvidence(NamedTuple):
    """What a check against transcripts found, besides its faults.

    Attributes:
        ids: The requirement ids of the transcripts.
        doubts: What was seen of the program's dice that keeps its mark from being certain.
        own_words: If every transcript passes, the first line that lacks the model's words, or "".
        uses_words: Whether the pass is certain only because of phrases that the teacher accepted.
        seen: The runs, or None if the pass is certain.
    """

    ids: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()
    own_words: str = ""
    uses_words: bool = False
    seen: RunsSeen | None = None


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
        output: Everything that the program printed. For a class, only its checksum is kept.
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
