"""Writes marks out: for a class, for each of its students, and for Gradescope."""

from collections import Counter
from collections.abc import Mapping, Sequence

from diceshell.checker.report import MET, NOT_CHECKED, NOT_MET, RESULTS, ChecklistRow, Entry, Report
from diceshell.checker.reporting import example_lines, report_text, screen_text
from diceshell.checker.submissions import Submission
from diceshell.render.layout import columns, shorten
from diceshell.render.spreadsheet import csv_row

_MARK_COLUMNS = ("student", "result", "points", "out_of", "review")
_STUDENT_COLUMNS = ("name", "id", "late")
FIXED_COLUMNS = (*_MARK_COLUMNS, *_STUDENT_COLUMNS)
"""The grade book's columns, apart from those of the requirements."""
_WIDEST_NAME = 28
_MOST_MISTAKES = 5


def _points(report: Report) -> tuple[str, str]:
    """Return the points earned and possible. What was not understood gets no mark at all."""
    if report.error:
        return "", ""
    return f"{report.points:g}", f"{report.worth:g}"


def _review(report: Report) -> str:
    """Say why a person should look at a submission, if one should."""
    if report.error:
        return f"not understood: {report.error}"
    ids_by_reason: dict[str, list[str]] = {}
    for row in report.checklist:
        if row.state == NOT_CHECKED:
            ids_by_reason.setdefault(row.reason, []).append(row.id)
    reasons = [f"{', '.join(ids)} not checked: {reason}" for reason, ids in ids_by_reason.items()]
    reasons += [f"not checked: {what}" for what in report.unchecked]
    reasons += [f"{id}: {why}" for id, why in report.doubts]
    return "; ".join(reasons)


def _fitted(table: str, width: int) -> str:
    """Cut each line of a table to the screen."""
    return "".join(f"{shorten(line, width - 1)}\n" for line in table.splitlines())


def class_text(reports: Sequence[Report], width: int) -> str:
    """Write a line for each student."""
    rows = [("Student", "Result", "Points", "Review")]
    for report in reports:
        mark = "" if report.error else "/".join(_points(report))
        name = shorten(report.path, min(_WIDEST_NAME, max(8, width // 3)))
        rows.append((name, RESULTS[report.status], mark, _review(report)))
    return _fitted(columns(rows, left=4), width)


def commonest_mistakes(reports: Sequence[Report], width: int) -> str:
    """Write the requirements that the most students did not meet."""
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
    reports: Sequence[Report], ids: Sequence[str], submissions: Mapping[str, Submission]
) -> bytes:
    """Write the grade book, with the state of each requirement in a column of its own."""
    rows = [[*_MARK_COLUMNS, *ids, *_STUDENT_COLUMNS]]
    for report in reports:
        marks = [report.path, RESULTS[report.status], *_points(report), _review(report)]
        states = {row.id: row.state for row in report.checklist}
        submission = submissions[report.path]
        student = [submission.name, submission.id, "yes" if submission.is_late else ""]
        rows.append([*marks, *(states.get(id, NOT_CHECKED) for id in ids), *student])
    return b"".join(map(csv_row, rows))


def feedback_text(report: Report) -> str:
    """Write one student's report, followed by the parts of the screen that it quotes."""
    if report.error:
        verdict = "This is not a fault. A person will have to look at it.\n"
    else:
        verdict = f"\nPoints: {' of '.join(_points(report))}\n"
    screen = screen_text(report)
    return report_text(report) + verdict + (screen and f"\n{screen}")


def _explained(entries: Sequence[Entry]) -> list[str]:
    """Write mistakes, each with its examples."""
    return [line for entry in entries for line in (entry.message, *example_lines(entry))]


def _gradescope_test(report: Report, row: ChecklistRow) -> dict[str, object]:
    """Return one requirement, with what a student should know about it."""
    entries = [each for each in (*report.faults, *report.notes) if each.requirement == row.id]
    reason = [f"Not checked: {row.reason}"] if row.reason else []
    return {
        "name": row.wording,
        "score": row.points,
        "max_score": row.worth,
        "status": "passed" if row.state == MET else "failed",
        "output": "\n".join([*reason, *_explained(entries)]),
    }


def _gradescope_output(report: Report) -> str:
    """Write what stands above the tests."""
    if report.error:
        lines = [
            "A person must mark this. The score of 0 is not a mark, and this is not a fault.",
            _review(report),
            screen_text(report),
        ]
        return "\n".join(lines).rstrip()
    review = _review(report)
    listed = {row.id for row in report.checklist}
    unlisted = [fault for fault in report.faults if fault.requirement not in listed]
    advice = [f"A person should look at this. {review}"] if review else []
    return "\n".join([*_explained(unlisted), *advice])


def gradescope_json(report: Report, visibility: str | None) -> dict[str, object]:
    """Return a report as the results.json that Gradescope reads."""
    results: dict[str, object] = {
        # Rounding keeps 0.1 + 0.2 from being shown as 0.30000000000000004.
        "score": round(report.points, 9),
        "output": _gradescope_output(report),
        "tests": [_gradescope_test(report, row) for row in report.checklist],
    }
    if visibility:
        results["visibility"] = visibility
    return results
