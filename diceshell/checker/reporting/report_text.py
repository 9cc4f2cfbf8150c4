"""Formats the report on a log or program as text, student feedback, JSON or CSV."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from diceshell.checker.reporting.report import (
    MET,
    MOST_EXAMPLES,
    NOT_CHECKED,
    RESULTS,
    ChecklistRow,
    Report,
)
from diceshell.checker.reporting.requirement import Finding
from diceshell.checker.reporting.review import review_text
from diceshell.common.numbers import pluralize
from diceshell.common.reading import printable, shown_path
from diceshell.render.layout import columns, display_width
from diceshell.render.spreadsheet import csv_row

# A short report fits an 80 by 24 window, leaving room for the command, a note and the next prompt.
_COLUMNS, _ROWS = 80, 20
MOST_WARNINGS = 3
_LONG = 100


class _Detail(NamedTuple):
    """A level of detail: how many examples to show for each entry.

    Attributes:
        first: For the first fault.
        others: For each later fault.
        notes: For each note.
    """

    first: int
    others: int
    notes: int


# From most to least detailed. A short report uses the first level that fits on the screen.
_DETAILS = (
    _Detail(MOST_EXAMPLES, MOST_EXAMPLES, 1),
    _Detail(MOST_EXAMPLES, 1, 0),
    _Detail(1, 1, 0),
    _Detail(1, 0, 0),
)


def _example_lines(entry: Finding, most: int, is_program: bool) -> list[str]:
    """Return the indented lines that go under an entry's message: hints, then details or examples.

    Args:
        entry: A fault or a note.
        most: The most examples to give. The first is quoted, with the correct line under it. With
            0, the details are left out too.
        is_program: Whether to label each example with its place in the game, such as "game 2, roll
            3", instead of its line number.
    """

    def label(example: Finding) -> str:
        return f"{example.place or 'the output'}:" if is_program else f"line {example.line}:"

    lines = list(entry.common)
    if entry.details:
        lines += entry.details if most else ()
    elif most and entry.examples:
        first, *others = entry.examples[:most]
        if first.printed:
            lines.append(f"{label(first)} {first.printed[:200]}")
        if first.right:
            lines.append(f"{'right:':>{len(label(first))}} {first.right}")
        different = {each.message: each for each in others if each.message != first.message}
        # A long message is mostly its explanation, which need not be repeated.
        lines += [
            f"also {label(each)} {message if len(message) < _LONG else message.rpartition('; ')[2]}"
            for message, each in different.items()
        ]
    return [f"    {line}" for line in lines]


def finding_lines(report: Report, finding: Finding) -> list[str]:
    """Return one fault or note by itself: its message, and under that its details or examples."""
    message = f"{finding.source}: {finding.message}" if finding.source else finding.message
    return [message, *_example_lines(finding, MOST_EXAMPLES, report.is_program)]


def _with_full_path(report: Report, source: str) -> str:
    """Expand the file name at the start of a text such as "hw1.c:38" into the file's path.

    The file is looked for inside the submission, and then next to it. If it is in neither place,
    the text is returned unchanged.
    """
    name, colon, rest = source.partition(":")
    for folder in (Path(report.path), Path(report.path).parent):
        if os.path.isfile(folder / name):
            return f"{shown_path(folder / name)}{colon}{rest}"
    return source


def _where(report: Report, entry: Finding, output_file: str) -> str:
    """Return the location to print before an entry's message.

    It has the form FILE:LINE only if that is a line of a real file, which an editor can open. A
    program's output counts only if it was saved to `output_file`.
    """
    if entry.source:
        return _with_full_path(report, entry.source)
    if not report.is_program:
        return f"{report.path}:{entry.line}"
    return f"{output_file}:{entry.line}" if output_file and report.output else report.path


def _by_cause(entries: Sequence[Finding]) -> list[list[Finding]]:
    """Group the entries that one mistake caused in several transcripts."""
    groups: dict[object, list[Finding]] = {}
    for entry in entries:
        groups.setdefault(entry.topic if entry.details else entry, []).append(entry)
    return list(groups.values())


def _cause_lines(
    report: Report, entries: Sequence[Finding], most: int, output_file: str
) -> list[str]:
    """Return the lines for one mistake: its message, the transcripts affected and an example.

    Args:
        report: The report that the entries belong to.
        entries: The entries that the mistake caused. The one reached with the fewest dice and
            answers is shown.
        most: The most examples to give.
        output_file: The file in which the program's output was saved, or "".
    """
    shortest = min(entries, key=lambda entry: len(" ".join(entry.details[:2]).split()))
    kind = "note: " if shortest in report.notes else ""
    lines = [f"{_where(report, shortest, output_file)}: {kind}{shortest.message}"]
    transcripts = [each.requirement for each in entries if each.requirement in report.evidence.ids]
    if transcripts:
        lines.append(f"    In the transcripts: {', '.join(transcripts)}")
    return lines + _example_lines(shortest, most, report.is_program)


def _entry_lines(report: Report, detail: _Detail, output_file: str) -> list[str]:
    """Return the lines for the faults, the compiler's warnings and the notes, in that order."""
    lines = []
    for place, cause in enumerate(_by_cause(report.faults)):
        lines += _cause_lines(report, cause, detail.others if place else detail.first, output_file)
    lines += [_with_full_path(report, warning) for warning in report.warnings[:MOST_WARNINGS]]
    for note in report.notes:
        lines += _cause_lines(report, [note], detail.notes, output_file)
    return lines


def _counts_line(report: Report) -> str:
    faults = pluralize(len(_by_cause(report.faults)), "fault")
    notes = pluralize(len(report.notes), "note")
    return f"{report.path}: {report.game or 'transcripts'}, {faults}, {notes}"


def _row_text(row: ChecklistRow) -> str:
    reason = f" ({row.reason})" if row.reason else ""
    return f"  {row.state:{len(NOT_CHECKED)}}  {row.wording}{reason}"


def _skipped_lines(report: Report) -> list[str]:
    return [f"  {NOT_CHECKED}  {what[0].upper()}{what[1:]}" for what in report.skipped_parts]


def _whole_checklist(report: Report) -> list[str]:
    """Return the checklist in full, with a line for every requirement."""
    return [_counts_line(report), *map(_row_text, report.checklist), *_skipped_lines(report)]


def _short_checklist(report: Report) -> list[str]:
    """Return a short checklist: how many requirements are met, and which were not checked.

    Requirements that were not checked for the same reason share a line.
    """
    met = sum(row.state == MET for row in report.checklist)
    lines = [_counts_line(report), f"  Met: {met} of {len(report.checklist)}; --all lists them."]
    for first, *others in report.unchecked_by_reason().values():
        wording = f"{1 + len(others)} requirements" if others else first.wording
        lines.append(_row_text(first._replace(wording=wording)))
    return lines + _skipped_lines(report)


def _text(lines: Sequence[str]) -> str:
    return "".join(f"{printable(line)}\n" for line in lines)


def report_text(report: Report, is_whole: bool = True, output_file: str = "") -> str:
    """Format a report's faults, notes and checklist as text.

    Args:
        report: The report to format.
        is_whole: Whether to give every example and requirement. If not, the text is shortened to
            fit on one screen where possible.
        output_file: The file in which the program's output was saved, or "".
    """
    if report.error:
        return _text([f"{report.path}: {report.error}"])
    if is_whole:
        return _text([*_entry_lines(report, _DETAILS[0], output_file), *_whole_checklist(report)])
    for detail in _DETAILS:
        lines = [*_entry_lines(report, detail, output_file), *_short_checklist(report)]
        if sum(1 + display_width(line) // _COLUMNS for line in lines) <= _ROWS:
            break
    return _text(lines)


def screen_text(report: Report) -> str:
    """Format the output around the lines that a report quotes, with line numbers."""
    lines = []
    previous = 0
    for number, text in report.excerpt:
        # A gap of a line or two is only blank lines, which the excerpt leaves out.
        if number > previous + 3:
            lines.append("   ...")
        lines.append(f"{number:6}  {text}")
        previous = number
    return "".join(f"{line}\n" for line in ["The screen:", *lines]) if lines else ""


def _entry_json(entry: Finding) -> dict[str, object]:
    return {
        "line": entry.line,
        "message": entry.message,
        "id": entry.requirement,
        "count": entry.times,
        "lines": entry.lines,
        "examples": [
            {key: getattr(example, key) for key in ("line", "printed", "right", "message", "place")}
            for example in entry.examples
        ],
        "details": entry.details,
        "source": entry.source,
        "common": entry.common,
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
            "warnings": report.warnings,
        }
        for report in reports
    ]
    return {"files": files}


def _summary(reports: Sequence[Report]) -> list[Sequence[object]]:
    """Return a row for each report: its file, game, result, and counts of faults and notes."""
    return [
        (each.path, each.game or "", RESULTS[each.status], len(each.faults), len(each.notes))
        for each in reports
    ]


def summary_text(reports: Sequence[Report]) -> str:
    """Format a summary of several reports as a table."""
    return columns([("File", "Game", "Result", "Faults", "Notes"), *_summary(reports)], left=3)


def summary_csv(reports: Sequence[Report]) -> bytes:
    """Format a summary of several reports as CSV, for a grade book."""
    rows = [("file", "game", "result", "faults", "notes"), *_summary(reports)]
    return b"".join(map(csv_row, rows))


def feedback_text(report: Report) -> str:
    """Format the whole report for a student, followed by the output that it quotes."""
    doubts = [f"{report.path}: to be looked at: {doubt}" for doubt in report.evidence.doubts]
    text = _text(doubts) + report_text(report)
    # An entry with details quotes its own part of the screen.
    quotes_screen = report.error or any(
        not each.details for each in (*report.faults, *report.notes)
    )
    screen = screen_text(report) if quotes_screen else ""
    return f"{text}\n{screen}" if screen else text
