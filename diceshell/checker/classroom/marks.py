"""Makes each student's mark of the checker's report and the teacher's decisions."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from diceshell.checker.classroom.decisions import RIGHT, STANDS, Decision, Decisions
from diceshell.checker.report import MET, RESULTS, Report
from diceshell.checker.report_text import feedback_text
from diceshell.checker.review import other_reasons, reasons_in_words
from diceshell.common.reading import printable

_NO_MARK = "This is not a fault. A person will have to look at it."
_FIRST_LINE = re.compile(rf"(?:Points: \S+ of \S+|{re.escape(_NO_MARK)})\r?\n".encode())


class Mark(NamedTuple):
    """One student's mark.

    Attributes:
        report: The checker's, with the teacher's decisions on words applied.
        points: The decided points, or else the proposal. None if there is neither.
        out_of: The points for all the requirements.
        review: Why the mark waits for the teacher, or "" if it may go out.
        decided: How the teacher decided it, or "".
        decision: The teacher's decision on this student, if it still holds.
        lapsed: Why an earlier decision no longer holds, or "".
    """

    report: Report
    points: float | None
    out_of: float
    review: str
    decided: str = ""
    decision: Decision = Decision()
    lapsed: str = ""

    @property
    def student(self) -> str:
        """The label of the student's row."""
        return self.report.path

    @property
    def result(self) -> str:
        """Whether it is a pass, a fail or not understood."""
        if self.decision.mark in (None, STANDS):
            return RESULTS[self.report.status]
        return RESULTS[0 if self.points == self.out_of else 1]

    @property
    def points_text(self) -> tuple[str, str]:
        """The points earned and possible. What was not understood gets no mark at all."""
        return ("", "") if self.points is None else (f"{self.points:g}", f"{self.out_of:g}")

    def feedback(self) -> str:
        """Write the student's report, with the mark first."""
        points, out_of = self.points_text
        lines = [f"Points: {points} of {out_of}" if points else _NO_MARK]
        if self.review and self.points is not None:
            lines.append("This mark is provisional, until your teacher has looked at it.")
        if self.decision.say:
            lines.append(f"Your teacher says: {printable(self.decision.say)}")
        if self.decision.mark not in (None, STANDS):
            lines.append("Your teacher gave this mark. Below is only what the checker saw.")
        return "\n".join([*lines, "", feedback_text(self.report)])


def is_feedback(path: Path) -> bool:
    """Whether a file begins as `Mark.feedback` does."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return bool(_FIRST_LINE.match(file.read(200)))
    return False


def checksum(parts: Iterable[bytes]) -> str:
    """Return a short text that changes if any of these does."""
    digests = b"".join(hashlib.sha256(part).digest() for part in parts)
    return hashlib.sha256(digests).hexdigest()[:16]


def _without_numbers(text: str) -> str:
    """Hide the numbers in a message, which change with a program's own dice."""
    return re.sub(r"\d+", "#", text)


def _differences(report: Report) -> Iterator[str]:
    """Yield every way in which a submission differs from a flawless one."""
    evidence = report.evidence
    yield from evidence.differences
    yield from (each.difference for each in evidence.phrases if not each.counts_as_right)
    yield from map(_without_numbers, [*report.remarks, *report.skipped_parts, report.error or ""])
    for row in report.checklist:
        if row.state != MET:
            yield f"{row.id}: {row.state} {_without_numbers(row.reason)}"
    for entry in report.faults:
        # A proved fault shows in other games each time, so only its requirement can be compared.
        if not entry.is_proved and entry.requirement not in evidence.ids:
            # A crash has details, and its message has the cause.
            cause = entry.examples[0].message if entry.details and entry.source else entry.topic
            yield f"{entry.requirement}: {_without_numbers(cause)}"


def differences_checksum(report: Report) -> str:
    """Return a text that is the same for two reports only if all their differences are."""
    return checksum(line.encode(errors="replace") for line in sorted(set(_differences(report))))


class Marker(NamedTuple):
    """A class's reports, with all that is needed to mark them.

    Attributes:
        files: The checksum of what each student handed in.
        out_of: The points for all the requirements.
    """

    reports: Sequence[Report]
    files: Mapping[str, str]
    out_of: float

    def tied_to(self, mark: Mark, decision: Decision) -> Decision:
        """Return a decision that holds only while a student's work stays as it is now."""
        differences = differences_checksum(mark.report)
        return decision._replace(files=self.files[mark.student], differences=differences)

    def _why_lapsed(self, decision: Decision, report: Report) -> str:
        """Say why a decision no longer holds, if it does not."""
        if decision.files not in ("", self.files[report.path]):
            return "the files have changed"
        if decision.differences and decision.differences != differences_checksum(report):
            return "the differences have changed"
        if decision.mark == STANDS and report.error:
            return "there is no proposal to let stand"
        if isinstance(decision.mark, int | float) and (
            decision.out_of not in (None, self.out_of) or decision.mark > self.out_of
        ):
            return f"the assignment is out of {self.out_of:g}"
        return ""

    def _mark(self, report: Report, decision: Decision) -> Mark:
        """Return the mark for a report whose words have been judged."""
        lapsed = self._why_lapsed(decision, report)
        decision = Decision() if lapsed else decision
        points = None if report.error else report.points
        reasons = []
        decided = ""
        if decision.mark is None:
            reasons = other_reasons(report)
            if lapsed and reasons:
                reasons.insert(0, f"your decision has lapsed, since {lapsed}")
        elif isinstance(decision.mark, str):
            points = self.out_of if decision.mark == RIGHT else points
            decided = decision.mark
        else:
            points = decision.mark
            decided = "points"
        # A group is shown without its students' own words, so those are still to be judged.
        if decision.mark is None or decision.differences:
            reasons += reasons_in_words(report)
        if report.evidence.phrases and not reasons:
            decided = decided or "words"
        review = "; ".join(reasons)
        return Mark(
            report, points, self.out_of, review, "" if review else decided, decision, lapsed
        )

    def marks(self, decisions: Decisions) -> list[Mark]:
        """Return every student's mark under these decisions."""
        words = decisions.by_phrase()
        return [
            self._mark(report.with_words(words), decisions.students.get(report.path, Decision()))
            for report in self.reports
        ]


def accepted(mark: Mark) -> Mark:
    """Return a mark with its proposal let stand, if it waits and has one."""
    if not mark.review or mark.points is None:
        return mark
    return mark._replace(review="", decided=f"--accept, in spite of this: {mark.review}")
