"""Writes the report on one log or program: as text, as feedback, as JSON and as a CSV row."""

from collections.abc import Sequence

from diceshell.checker.report import (
    MOST_EXAMPLES,
    NOT_CHECKED,
    RESULTS,
    ChecklistRow,
    Entry,
    Report,
)
from diceshell.checker.review import review_text
from diceshell.common.numbers import pluralize
from diceshell.common.reading import printable
from diceshell.render.layout import columns
from diceshell.render.spreadsheet import csv_row


def example_lines(entry: Entry, most: int = MOST_EXAMPLES) -> list[str]:
    """Quote the lines that show a mistake, each with the right line under it."""
    if entry.details:
        return [f"    {line}" for line in entry.details]
    lines = []
    for example in entry.examples[:most]:
        label = f"line {example.line}:"
        if example.printed:
            lines.append(f"    {label} {example.printed[:200]}")
        if example.right:
            lines.append(f"    {'right:':>{len(label)}} {example.right}")
    return lines


def _row_text(row: ChecklistRow) -> str:
    reason = f" ({row.reason})" if row.reason else ""
    return f"  {row.state:{len(NOT_CHECKED)}}  {row.wording}{reason}"


def _kinds_of_entry(report: Report) -> list[tuple[str, Sequence[Entry], int]]:
    """Return the faults and the notes, each with its label and the most examples to quote."""
    return [("", report.faults, MOST_EXAMPLES), ("note: ", report.notes, 1)]


def _checklist_lines(report: Report) -> list[str]:
    """Write the counts of faults and notes, and how each requirement fared."""
    faults = pluralize(len(report.faults), "fault")
    notes = pluralize(len(report.notes), "note")
    return [
        f"{report.path}: {report.game or 'transcripts'}, {faults}, {notes}",
        *(_row_text(row) for row in report.checklist),
        *(f"  {NOT_CHECKED}  {what[0].upper()}{what[1:]}" for what in report.skipped_parts),
    ]


def report_text(report: Report) -> str:
    """Write the faults, the notes and the checklist."""
    if report.error:
        return f"{report.path}: {printable(report.error)}\n"
    lines = []
    for label, entries, most in _kinds_of_entry(report):
        for entry in entries:
            lines.append(f"{report.path}:{entry.line}: {label}{entry.message}")
            lines += example_lines(entry, most)
    lines += _checklist_lines(report)
    return "".join(f"{printable(line)}\n" for line in lines)


def screen_text(report: Report) -> str:
    """Write the parts of the screen that a report quotes, with their line numbers."""
    lines = []
    previous = 0
    for number, text in report.excerpt:
        # A gap of a line or two is only blank lines, which the excerpt leaves out.
        if number > previous + 3:
            lines.append("   ...")
        lines.append(f"{number:6}  {text}")
        previous = number
    return "".join(f"{line}\n" for line in ["The screen:", *lines]) if lines else ""


def _entry_json(entry: Entry) -> dict[str, object]:
    return {
        "line": entry.line,
        "message": entry.message,
        "id": entry.requirement,
        "count": entry.times,
        "lines": entry.lines,
        "examples": [example._asdict() for example in entry.examples],
        "details": entry.details,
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
            "unchecked": report.skipped_parts,
            "review": review_text(report),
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


def _by_cause(entries: Sequence[Entry]) -> list[list[Entry]]:
    """Group the entries that one mistake caused in several transcripts."""
    groups: dict[object, list[Entry]] = {}
    for entry in entries:
        groups.setdefault(entry.topic if entry.details else entry, []).append(entry)
    return list(groups.values())


def _shortest_of(entries: Sequence[Entry]) -> Entry:
    """Return the entry with the fewest dice and answers, which its details begin with."""
    return min(entries, key=lambda entry: len(" ".join(entry.details[:2]).split()))


def _cause_lines(report: Report, entries: Sequence[Entry], label: str, most: int) -> list[str]:
    """Write one cause with its shortest example, and the transcripts that it cost."""
    shortest = _shortest_of(entries)
    if not shortest.details:
        heading = f"{report.path}:{shortest.line}: {label}{shortest.message}"
        return [heading, *example_lines(shortest, most)]
    cost = ", ".join(entry.requirement for entry in entries)
    return [f"{report.path}: {shortest.message}", f"    It cost: {cost}", *example_lines(shortest)]


def feedback_text(report: Report) -> str:
    """Write each cause of a loss once, the checklist and the quoted screen, for a student."""
    screen = screen_text(report)
    if report.error:
        return report_text(report) + (screen and f"\n{screen}")
    lines = []
    for label, entries, most in _kinds_of_entry(report):
        for cause in _by_cause(entries):
            lines += [*_cause_lines(report, cause, label, most), ""]
    text = "".join(f"{printable(line)}\n" for line in [*lines, *_checklist_lines(report)])
    # An entry with details quotes its own part of the screen.
    quotes_screen = any(not entry.details for entry in (*report.faults, *report.notes))
    return f"{text}\n{screen}" if screen and quotes_screen else text
