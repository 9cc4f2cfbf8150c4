"""Writes a report as the results.json that Gradescope reads."""

from collections.abc import Sequence

from diceshell.checker.reporting.report import MET, ChecklistRow, Report
from diceshell.checker.reporting.report_text import MOST_WARNINGS, finding_lines, screen_text
from diceshell.checker.reporting.requirement import Finding
from diceshell.checker.reporting.review import review_text


def _explained(report: Report, entries: Sequence[Finding]) -> list[str]:
    """Return the lines that describe some faults or notes, each followed by its examples."""
    return [line for entry in entries for line in finding_lines(report, entry)]


def _gradescope_test(report: Report, row: ChecklistRow) -> dict[str, object]:
    """Return one requirement as a Gradescope test, with its score and an explanation."""
    entries = [each for each in (*report.faults, *report.notes) if each.requirement == row.id]
    reason = [f"Not checked: {row.reason}"] if row.reason else []
    return {
        "name": row.wording,
        "score": row.points,
        "max_score": row.worth,
        "status": "passed" if row.state == MET else "failed",
        "output": "\n".join([*reason, *_explained(report, entries)]),
        "output_format": "text",
    }


def _gradescope_output(report: Report) -> str:
    """Return the text that Gradescope shows above the list of tests."""
    if report.error:
        lines = [
            "A person must mark this. The score of 0 is not a mark, and this is not a fault.",
            review_text(report),
            screen_text(report),
        ]
        return "\n".join(lines).rstrip()
    review = review_text(report)
    listed = {row.id for row in report.checklist}
    unlisted = [fault for fault in report.faults if fault.requirement not in listed]
    advice = (
        [f"This mark is provisional, until a person has looked at it: {review}"] if review else []
    )
    return "\n".join([*_explained(report, unlisted), *report.warnings[:MOST_WARNINGS], *advice])


def gradescope_json(report: Report, visibility: str | None) -> dict[str, object]:
    """Return a report as the results.json that Gradescope reads."""
    results: dict[str, object] = {
        # Rounding keeps 0.1 + 0.2 from being shown as 0.30000000000000004.
        "score": round(report.points, 9),
        "output": _gradescope_output(report),
        # Otherwise Gradescope takes the output for HTML, and <vector> vanishes.
        "output_format": "text",
        "tests": [_gradescope_test(report, row) for row in report.checklist],
    }
    if visibility:
        results["visibility"] = visibility
    return results
