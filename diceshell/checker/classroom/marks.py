"""Works out each student's mark from the checker's report and the teacher's decisions.

The checker's points are a *proposal*. If they are not certain, the mark *waits* for the teacher. A
saved decision *lapses*, and is ignored, once the work that it was made about has changed.
"""

import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from diceshell.checker.classroom.decisions import RIGHT, STANDS, Decision, Decisions
from diceshell.checker.reporting.report import RESULTS, Report
from diceshell.checker.reporting.report_text import feedback_text
from diceshell.checker.reporting.review import review_reasons
from diceshell.common.reading import printable

_NO_MARK = "This is not a fault. A person will have to look at it."
_FIRST_LINE = re.compile(rf"(?:Points: \S+ of \S+|{re.escape(_NO_MARK)})\r?\n".encode())


class Mark(NamedTuple):
    """One student's mark.

    Attributes:
        report: The checker's report.
        points: The points that the teacher gave, or else the proposal. None if there is neither.
        out_of: The total points for all the requirements.
        review: Why the mark waits for the teacher, or "" if it is final.
        decided: How the teacher decided it, such as "stands", "points" or "words"; otherwise "".
        decision: The teacher's decision on this student. It is empty if there is none, or if it has
            lapsed.
        lapsed: Why an earlier decision has lapsed, or "".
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
        """The result: "pass", "fail" or "not understood".

        If the teacher replaced the proposal, it is a pass only with full marks.
        """
        if self.decision.mark in (None, STANDS):
            return RESULTS[self.report.status]
        return RESULTS[0 if self.points == self.out_of else 1]

    @property
    def points_text(self) -> tuple[str, str]:
        """The points earned and the points possible, as text. Both are "" if there is no mark."""
        return ("", "") if self.points is None else (f"{self.points:g}", f"{self.out_of:g}")

    def feedback(self) -> str:
        """Return the text of the student's report, with the mark on its first line."""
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
    """Whether a file is a student's report from `Mark.feedback`, judging by its first line."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return bool(_FIRST_LINE.match(file.read(200)))
    return False


def checksum(parts: Iterable[bytes]) -> str:
    """Return a checksum of 16 hexadecimal digits, which changes if any of the parts changes."""
    digests = b"".join(hashlib.sha256(part).digest() for part in parts)
    return hashlib.sha256(digests).hexdigest()[:16]


class Marker(NamedTuple):
    """Turns a class's reports into marks, under any given set of decisions.

    Attributes:
        reports: The checker's report for each student.
        files: The checksum of each student's files, keyed by their label.
        out_of: The total points for all the requirements.
    """

    reports: Sequence[Report]
    files: Mapping[str, str]
    out_of: float

    def tied_to(self, mark: Mark, decision: Decision) -> Decision:
        """Add the student's checksums to a decision, so that it lapses if their work changes."""
        return decision._replace(files=self.files[mark.student])

    def _why_lapsed(self, decision: Decision, report: Report) -> str:
        """Return why a decision does not apply to this report, or "" if it does apply."""
        if decision.files not in ("", self.files[report.path]):
            return "the files have changed"
        if decision.mark == STANDS and report.error:
            return "there is no proposal to let stand"
        if isinstance(decision.mark, int | float) and (
            decision.out_of not in (None, self.out_of) or decision.mark > self.out_of
        ):
            return f"the assignment is out of {self.out_of:g}"
        return ""

    def _mark(self, report: Report, decision: Decision) -> Mark:
        """Return one student's mark."""
        lapsed = self._why_lapsed(decision, report)
        decision = Decision() if lapsed else decision
        points = None if report.error else report.points
        reasons = []
        decided = ""
        if decision.mark is None:
            reasons = review_reasons(report)
            if lapsed and reasons:
                reasons.insert(0, f"your decision has lapsed, since {lapsed}")
        elif isinstance(decision.mark, str):
            points = self.out_of if decision.mark == RIGHT else points
            decided = decision.mark
        else:
            points = decision.mark
            decided = "points"
        if report.evidence.uses_words:
            decided = decided or "words"
        review = "; ".join(reasons)
        return Mark(
            report, points, self.out_of, review, "" if review else decided, decision, lapsed
        )

    def marks(self, decisions: Decisions) -> list[Mark]:
        """Return every student's mark under these decisions."""
        return [
            self._mark(report, decisions.students.get(report.path, Decision()))
            for report in self.reports
        ]


def accepted(mark: Mark) -> Mark:
    """Make a waiting mark's proposal final, for `--accept`. Any other mark is unchanged."""
    if not mark.review or mark.points is None:
        return mark
    return mark._replace(review="", decided=f"--accept, in spite of this: {mark.review}")
