"""Works out whether a teacher needs to review a mark, and lists the reasons.

A mark is certain, and needs no review, if:

- every requirement was checked;
- every transcript is passed in the model's words, and with the model's dice;
- the game's rules prove every fault and note;
- the report has no remarks.

Each reason states only what was observed, and does not guess at the cause.
"""

from collections.abc import Sequence

from diceshell.checker.reporting.report import Report
from diceshell.checker.reporting.requirement import Finding

_MOST_LISTED = 3


def unproved_losses(report: Report) -> list[Finding]:
    """Return the faults and notes that the game's rules do not prove."""
    return [loss for loss in (*report.faults, *report.notes) if not loss.is_proved]


def _first_few(reasons: Sequence[str]) -> list[str]:
    more = len(reasons) - _MOST_LISTED
    return [*reasons[:_MOST_LISTED], f"and {more} more"] if more > 0 else list(reasons)


def _losses(report: Report) -> list[str]:
    """Return one reason for each cause of an unproved loss, listing only the first few.

    Each has the form "lost ID, ID: MESSAGE", with the ids of the requirements that it affects.
    """
    causes: dict[str, list[Finding]] = {}
    for loss in unproved_losses(report):
        causes.setdefault(loss.topic if loss.details else loss.message, []).append(loss)
    reasons = []
    for first, *others in causes.values():
        ids = ", ".join(loss.requirement for loss in (first, *others))
        is_an_example = any(loss.message != first.message for loss in others)
        where = f"in {first.requirement}, " if is_an_example else ""
        reasons.append(f"lost {ids}: {where}{first.message}")
    return _first_few(reasons)


def _not_checked(report: Report) -> list[str]:
    """Return a reason for each group of unchecked requirements, and for each skipped part."""
    reasons = []
    for reason, rows in report.unchecked_by_reason().items():
        ids = [row.id for row in rows]
        which = ", ".join(ids) if len(ids) <= 2 * _MOST_LISTED else f"{len(ids)} requirements"
        reasons.append(f"{which} not checked: {reason}")
    return reasons + [f"not checked: {what}" for what in report.skipped_parts]


def doubts(report: Report) -> list[str]:
    """Return the reasons for review that are neither a loss nor an unchecked requirement."""
    evidence = report.evidence
    reasons = [*evidence.doubts, *report.remarks]
    if evidence.own_words:
        reasons.append(f"it passes, but not in the model's words: {evidence.own_words}")
    return reasons


def review_reasons(report: Report) -> list[str]:
    """Return all the reasons why a mark needs review. There are none if it is certain."""
    if report.error:
        return [f"not understood: {report.error}", *report.remarks]
    return [*doubts(report), *_losses(report), *_not_checked(report)]


def review_text(report: Report) -> str:
    """Return the reasons for review as one line, or "" if the mark is certain."""
    return "; ".join(review_reasons(report))


def doubts_text(report: Report) -> str:
    """Return the reasons for review that `report_text` does not already show, as one line."""
    return "; ".join(doubts(report))
