"""Writes reports out: as text, JSON and CSV, and as marks for a class or for Gradescope."""

from collections.abc import Sequence

from diceshell.checker.report import (
    MET,
    MOST_EXAMPLES,
    NOT_CHECKED,
    RESULTS,
    ChecklistRow,
    Entry,
    Report,
)
from diceshell.common.numbers import pluralize
from diceshell.common.reading import printable
from diceshell.render.layout import columns, shorten
from diceshell.render.spreadsheet import csv_row


def _example_lines(entry: Entry, most: int = MOST_EXAMPLES) -> list[str]:
    """Quote the lines that show a mistake, each with the right line under it."""
    lines = []
    for example in entry.examples[:most]:
        label = f"line {example.line}:"
        if example.printed:
            lines.append(f"    {label} {example.printed[:200]}")
        if example.right:
            lines.append(f"    {'right:':>{len(label)}} {example.right}")
    return lines


def _row_text(row: ChecklistRow, with_details: bool) -> str:
    reason = f" ({row.reason})" if row.reason and with_details else ""
    return f"  {row.state:{len(NOT_CHECKED)}}  {row.wording}{reason}"


def report_text(report: Report, with_details: bool = True) -> str:
    """Write the faults, the notes and the checklist. Details are the quotes and the reasons."""
    path = report.path
    if report.error:
        return f"{path}: {printable(report.error)}\n"
    lines = []
    for label, entries, most in (("", report.faults, MOST_EXAMPLES), ("note: ", report.notes, 1)):
        for entry in entries:
            lines.append(f"{path}:{entry.line}: {label}{entry.message}")
            if with_details:
                lines += _example_lines(entry, most)
    faults = pluralize(len(report.faults), "fault")
    notes = pluralize(len(report.notes), "note")
    lines.append(f"{path}: {report.game}, {faults}, {notes}")
    lines += [_row_text(row, with_details) for row in report.checklist]
    lines += [f"  {NOT_CHECKED}  {what[0].upper()}{what[1:]}" for what in report.unchecked]
    return "".join(f"{printable(line)}\n" for line in lines)


def _entry_json(entry: Entry) -> dict[str, object]:
    return {
        "line": entry.line,
        "message": entry.message,
        "id": entry.requirement,
        "count": entry.times,
        "lines": entry.lines,
        "examples": [example._asdict() for example in entry.examples],
    }


def reports_json(reports: Sequence[Report]) -> dict[str, object]:
    """Return the reports as a JSON document."""
    files = [
        {
            "path": report.path,
            "game": report.game,
            "status": report.status,
            "error": report.error,
            "fault_count": len(report.faults),
            "faults": list(map(_entry_json, report.faults)),
            "notes": list(map(_entry_json, report.notes)),
            "checklist": [
                {"requirement": row.wording, "state": row.state, "id": row.id, "reason": row.reason}
                for row in report.checklist
            ],
            "unchecked": report.unchecked,
        }
        for report in reports
    ]
    return {"files": files}


def _summary(reports: Sequence[Report]) -> list[Sequence[object]]:
    """Return a row for each log."""
    return [
        (each.path, each.game or "", RESULTS[each.status], len(each.faults), len(each.notes))
        for each in reports
    ]


def summary_text(reports: Sequence[Report]) -> str:
    """Write the summary of several logs."""
    return columns([("File", "Game", "Result", "Faults", "Notes"), *_summary(reports)], left=3)


def summary_csv(reports: Sequence[Report]) -> bytes:
    """Write the summary for a grade book."""
    rows = [("file", "game", "result", "faults", "notes"), *_summary(reports)]
    return b"".join(map(csv_row, rows))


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
    lines = []
    previous = 0
    for number, text in report.excerpt:
        # A gap of a line or two is only blank lines, which the excerpt leaves out.
        if number > previous + 3:
            lines.append("   ...")
        lines.append(f"{number:6}  {text}")
        previous = number
    screen = "".join(f"{line}\n" for line in lines)
    return f"{report_text(report)}\nPoints: {' of '.join(_points(report))}\n\nThe screen:\n{screen}"


def _test_output(report: Report, row: ChecklistRow) -> str:
    """Write what a student should know about one requirement."""
    lines = [f"Not checked: {row.reason}"] if row.reason else []
    for entry in (*report.faults, *report.notes):
        if entry.requirement == row.id:
            lines += [entry.message, *_example_lines(entry)]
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
