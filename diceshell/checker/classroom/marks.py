"""Works out each student's mark from the checker's report and the teacher's decisions.

The checker's points are a *proposal*. If they are not certain, the mark *waits* for the teacher.
"""

import hashlib
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from diceshell.checker.classroom.decisions import RIGHT, STANDS, Decisions
from diceshell.checker.classroom.rulings import ClassWork, Ruling, rulings
from diceshell.checker.reporting.report import RESULTS, Report
from diceshell.checker.reporting.report_text import feedback_text
from diceshell.checker.reporting.review import review_reasons
from diceshell.common.reading import printable

_NO_MARK = "This is not a fault. A person will have to look at it."
# The start of a report of ours, such as `Points: 2 of 4`.
_FIRST_LINE = re.compile(rf"(?:Points: \S+ of \S+|{re.escape(_NO_MARK)})\r?\n".encode())


class Mark(NamedTuple):
    """One student's mark.

    Attributes:
        report: The checker's report.
        points: The points that the teacher gave, or else the proposal. None if there is neither.
        out_of: The total points for all the requirements, when the points were given.
        review: Why the mark waits for the teacher, or "" if it is final.
        decided: How the teacher decided it, such as "stands", "points" or "words"; otherwise "".
        ruling: What the teacher's decisions say of this student.
    """

    report: Report
    points: float | None
    out_of: float
    review: str
    decided: str = ""
    ruling: Ruling = Ruling()

    @property
    def is_overruled(self) -> bool:
        """Whether the teacher's decision gives something else than the checker now proposes."""
        decision = self.ruling.decision
        is_proposal = decision.mark == STANDS and decision.points == self.report.points
        return decision.mark is not None and not (is_proposal and not self.report.error)

    @property
    def student(self) -> str:
        """The label of the student's row."""
        return self.report.path

    @property
    def result(self) -> str:
        """The result: "pass", "fail" or "not understood".

        If the teacher replaced the proposal, it is a pass only with full marks.
        """
        if not self.is_overruled:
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
        if self.ruling.decision.say:
            lines.append(f"Your teacher says: {printable(self.ruling.decision.say)}")
        if self.is_overruled:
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


def _mark(report: Report, out_of: float, ruling: Ruling) -> Mark:
    """Return one student's mark."""
    decision = ruling.decision
    if decision.mark == RIGHT:
        return Mark(report, out_of, out_of, "", RIGHT, ruling)
    if decision.mark is not None:
        how = STANDS if decision.mark == STANDS else "points"
        return Mark(report, decision.given, decision.out_of or out_of, "", how, ruling)
    reasons = review_reasons(report)
    if ruling.lapsed and (reasons or ruling.must_ask):
        reasons.insert(0, ruling.lapsed)
    how = "words" if report.evidence.uses_words and not reasons else ""
    points = None if report.error else report.points
    return Mark(report, points, out_of, "; ".join(reasons), how, ruling)


def marks_of(reports: Sequence[Report], work: ClassWork, decisions: Decisions) -> list[Mark]:
    """Return the mark for each of a class's reports, under the teacher's decisions."""
    by_label = rulings(work, decisions)
    return [_mark(report, work.out_of, by_label[report.path]) for report in reports]


def accepted(mark: Mark) -> Mark:
    """Make a waiting mark's proposal final, for `--accept`. Any other mark is unchanged."""
    if not mark.review or mark.points is None:
        return mark
    return mark._replace(review="", decided=f"--accept, in spite of this: {mark.review}")
