"""The checker's reports as text, JSON and CSV."""

from collections.abc import Sequence

from diceshell.checker.report import NOT_CHECKED, Report
from diceshell.common.numbers import pluralize
from diceshell.common.reading import printable
from diceshell.render.layout import columns
from diceshell.render.spreadsheet import csv_row

_RESULTS = ("pass", "fail", "not understood")


def report_text(report: Report) -> str:
    """Write the faults, the notes and the checklist of one log."""
    path = report.path
    if report.error:
        return f"{path}: {printable(report.error)}\n"
    lines = [f"{path}:{line}: {message}" for line, message in report.faults]
    if unlisted := report.fault_count - len(report.faults):
        lines.append(f"{path}: {pluralize(unlisted, 'more fault')} not listed")
    lines += [f"{path}:{line}: note: {message}" for line, message in report.notes]
    faults, notes = pluralize(report.fault_count, "fault"), pluralize(len(report.notes), "note")
    lines.append(f"{path}: {report.game}, {faults}, {notes}")
    lines += [f"  {state:{len(NOT_CHECKED)}}  {text}" for text, state in report.checklist]
    lines += [f"  {NOT_CHECKED}  {what[0].upper()}{what[1:]}" for what in report.unchecked]
    return "".join(f"{line}\n" for line in lines)


def reports_json(reports: Sequence[Report]) -> dict[str, object]:
    """Return the reports as a JSON document."""
    files = [
        {
            "path": report.path,
            "game": report.game,
            "status": report.status,
            "error": report.error,
            "fault_count": report.fault_count,
            "faults": [fault._asdict() for fault in report.faults],
            "notes": [note._asdict() for note in report.notes],
            "checklist": [
                {"requirement": text, "state": state} for text, state in report.checklist
            ],
            "unchecked": report.unchecked,
        }
        for report in reports
    ]
    return {"files": files}


def _summary(reports: Sequence[Report]) -> list[Sequence[object]]:
    """Return a row for each log."""
    return [
        (
            report.path,
            report.game or "",
            _RESULTS[report.status],
            report.fault_count,
            len(report.notes),
        )
        for report in reports
    ]


def summary_text(reports: Sequence[Report]) -> str:
    """Write the summary of a class."""
    return columns([("File", "Game", "Result", "Faults", "Notes"), *_summary(reports)], left=3)


def summary_csv(reports: Sequence[Report]) -> bytes:
    """Write the summary for a grade book."""
    return b"".join(
        map(csv_row, [("file", "game", "result", "faults", "notes"), *_summary(reports)])
    )
