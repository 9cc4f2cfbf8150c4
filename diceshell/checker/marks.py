"""Turns reports into marks: the grade book, each student's feedback, and Gradescope's format."""

from collections.abc import Sequence

from diceshell.checker.report import MET, NOT_CHECKED, RESULTS, Report, Row
from diceshell.checker.reporting import example_lines, report_text
from diceshell.render.layout import columns, shorten
from diceshell.render.spreadsheet import csv_row


def _points(report: Report) -> tuple[str, str]:
    """Return the points earned and possible. What was not understood gets no mark at all."""
    if report.error:
        return "", ""
    rows = report.checklist
    return f"{sum(row.points for row in rows):g}", f"{sum(row.worth for row in rows):g}"


def _review(report: Report) -> str:
    """Say why a person should look at a submission, if one should."""
    if report.error:
        return f"not understood: {report.error}"
    ids_by_reason: dict[str, list[str]] = {}
    for row in report.checklist:
        if row.state == NOT_CHECKED:
            ids_by_reason.setdefault(row.reason, []).append(row.id)
    reasons = [f"{', '.join(ids)} not checked: {reason}" for reason, ids in ids_by_reason.items()]
    return "; ".join([*reasons, *(f"not checked: {what}" for what in report.unchecked)])


def class_text(reports: Sequence[Report], width: int) -> str:
    """Write a line for each student."""
    rows = [("Student", "Result", "Points", "Review")]
    for report in reports:
        mark = "" if report.error else "/".join(_points(report))
        rows.append((report.path, RESULTS[report.status], mark, _review(report)))
    return "".join(f"{shorten(line, width - 1)}\n" for line in columns(rows, left=4).splitlines())


def class_csv(reports: Sequence[Report], ids: Sequence[str]) -> bytes:
    """Write the grade book, with the state of each requirement in a column of its own."""
    rows = [["student", "result", "points", "out_of", "review", *ids]]
    for report in reports:
        states = {row.id: row.state for row in report.checklist}
        marks = [report.path, RESULTS[report.status], *_points(report), _review(report)]
        rows.append([*marks, *(states.get(id, NOT_CHECKED) for id in ids)])
    return b"".join(map(csv_row, rows))


def feedback_text(report: Report) -> str:
    """Write one student's report, followed by the parts of the screen that it quotes."""
    if report.error:
        return f"{report_text(report)}This is not a fault. A person will have to look at it.\n"
    lines, previous = [], 0
    for number, text in report.excerpt:
        if number > previous + 3:
            lines.append("   ...")
        lines.append(f"{number:6}  {text}")
        previous = number
    screen = "".join(f"{line}\n" for line in lines)
    return f"{report_text(report)}\nPoints: {' of '.join(_points(report))}\n\nThe screen:\n{screen}"


def _test_output(report: Report, row: Row) -> str:
    """Write what a student should know about one requirement."""
    lines = [f"Not checked: {row.reason}"] if row.reason else []
    for entry in (*report.faults, *report.notes):
        if entry.requirement == row.id:
            lines += [entry.message, *example_lines(entry)]
    return "\n".join(lines)


def gradescope_json(report: Report) -> dict[str, object]:
    """Return a report as the results.json that Gradescope reads."""
    tests = [
        {
            "name": row.wording,
            "score": row.points,
            "max_score": row.worth,
            "status": "passed" if row.state == MET else "failed",
            "output": _test_output(report, row),
        }
        for row in report.checklist
    ]
    review = _review(report)
    return {
        "score": sum(row.points for row in report.checklist),
        "output": f"A person should look at this. {review}" if review else "",
        "tests": tests,
    }
