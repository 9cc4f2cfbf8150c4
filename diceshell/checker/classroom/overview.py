"""Formats the marks of a whole class: as a table, as a list of common mistakes, and as CSV."""

from collections import Counter
from collections.abc import Mapping, Sequence

from diceshell.checker.classroom.download import Download
from diceshell.checker.classroom.marks import Mark
from diceshell.checker.classroom.submission import Submission
from diceshell.checker.judging.assignment import MARK_COLUMNS, STUDENT_COLUMNS
from diceshell.checker.reporting.report import NOT_CHECKED, NOT_MET, Report
from diceshell.common.errors import FileError
from diceshell.common.numbers import pluralize
from diceshell.common.reading import printable
from diceshell.render.layout import columns, shorten
from diceshell.render.spreadsheet import csv_row

_WIDEST_NAME = 28
_MOST_MISTAKES = 5


def _file_count(submission: Submission) -> int:
    """Count a submission's files. An error is ignored here, since the student's row shows it."""
    try:
        return len(submission.files())
    except FileError:
        return len(submission.entries)


def download_lines(download: Download) -> list[str]:
    """Summarise the download, so that the teacher can spot a wrong layout before grading starts."""
    students = pluralize(len(download.submissions), "student")
    files = pluralize(sum(map(_file_count, download.submissions.values())), "file")
    ignored = ", ".join(download.ignored) or "nothing"
    return [f"Layout {download.layout}: {students} with {files}.", f"Ignored: {ignored}"]


def _fitted(table: str, width: int) -> str:
    """Shorten each line of a table to fit a screen that is `width` columns wide."""
    return "".join(f"{shorten(line, width - 1)}\n" for line in table.splitlines())


def class_text(marks: Sequence[Mark], width: int) -> str:
    """Return a table with each student's result, points and any reason for review."""
    rows = [("Student", "Result", "Points", "Review")]
    for mark in marks:
        points = "" if mark.points is None else "/".join(mark.points_text)
        name = shorten(mark.student, min(_WIDEST_NAME, max(8, width // 3)))
        decided = mark.decided and f"(decided: {mark.decided})"
        rows.append((name, mark.result, points, printable(mark.review or decided)))
    return _fitted(columns(rows, left=4), width)


def commonest_mistakes(reports: Sequence[Report], width: int) -> str:
    """Return a table of the requirements that the most students failed, or "" if nobody did."""
    unmet = Counter(
        (row.id, row.wording)
        for report in reports
        for row in report.checklist
        if row.state == NOT_MET
    )
    if not unmet:
        return ""
    marked = sum(not report.error for report in reports)
    rows = [
        (f"{count} of {marked}", id, wording)
        for (id, wording), count in unmet.most_common(_MOST_MISTAKES)
    ]
    table = columns([("Not met by", "Id", "Requirement"), *rows], left=3)
    return f"\nThe commonest mistakes\n{_fitted(table, width)}"


def class_csv(
    marks: Sequence[Mark], ids: Sequence[str], submissions: Mapping[str, Submission]
) -> bytes:
    """Return the class's marks as CSV, with a row for each student.

    Args:
        marks: The students' marks, in the order of the rows.
        ids: The ids of the requirements. Each gets a column that says whether it was met.
        submissions: Each student's submission, keyed by label, for the name, id and late columns.
    """
    # A transcript called decided.txt has the id "decided", and two columns must not share a name.
    decided = "decided by the teacher" if "decided" in ids else "decided"
    rows = [[*MARK_COLUMNS, *ids, *STUDENT_COLUMNS, decided]]
    for mark in marks:
        first = [mark.student, mark.result, *mark.points_text, mark.review]
        states = {row.id: row.state for row in mark.report.checklist}
        submission = submissions[mark.student]
        last = [submission.name, submission.id, "yes" if submission.is_late else "", mark.decided]
        rows.append([*first, *(states.get(id, NOT_CHECKED) for id in ids), *last])
    return b"".join(map(csv_row, rows))
