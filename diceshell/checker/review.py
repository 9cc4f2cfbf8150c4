"""Says why a mark is not certain, and so must wait for a teacher.

A mark is certain if every requirement was put to the test, every outcome is in words that are known
to be right, and any loss is a fault that the rules prove. A reason states only what was seen.
"""

from collections.abc import Iterable, Sequence

from diceshell.checker.report import NOT_CHECKED, Entry, Phrase, Report

_MOST_LISTED = 3


def shown_phrase(text: str) -> str:
    """Write a program's words for an outcome in quotes."""
    return f"'{text}'" if text else "(nothing)"


def undecided_phrases(report: Report) -> list[Phrase]:
    """Return the program's own words that the teacher has yet to judge, each once."""
    phrases = report.evidence.phrases
    return list({each.key: each for each in phrases if each.is_accepted is None}.values())


def unproved_losses(report: Report) -> list[Entry]:
    """Return the faults and notes that neither the rules prove, nor the teacher has decided."""
    phrases = report.evidence.phrases
    struck_out = [each.fault for each in phrases if each.is_accepted is False]
    entries = (*report.faults, *report.notes)
    return [each for each in entries if not each.is_proved and each not in struck_out]


def _first_few(reasons: Sequence[str]) -> list[str]:
    more = len(reasons) - _MOST_LISTED
    return [*reasons[:_MOST_LISTED], f"and {more} more"] if more > 0 else list(reasons)


def _by_cause(entries: Iterable[Entry], verb: str) -> list[str]:
    """Write each cause once, after the ids of the requirements in which it shows."""
    causes: dict[str, list[Entry]] = {}
    for entry in entries:
        causes.setdefault(entry.topic if entry.details else entry.message, []).append(entry)
    return _first_few(
        [
            f"{verb} {', '.join(each.requirement for each in alike)}: {alike[0].message}"
            for alike in causes.values()
        ]
    )


def _not_checked(report: Report) -> list[str]:
    """Write each reason why something was not checked."""
    ids_by_reason: dict[str, list[str]] = {}
    for row in report.checklist:
        if row.state == NOT_CHECKED:
            ids_by_reason.setdefault(row.reason, []).append(row.id)
    reasons = []
    for reason, ids in ids_by_reason.items():
        which = ", ".join(ids) if len(ids) <= 2 * _MOST_LISTED else f"{len(ids)} requirements"
        reasons.append(f"{which} not checked: {reason}")
    return reasons + [f"not checked: {what}" for what in report.skipped_parts]


def reasons_in_words(report: Report) -> list[str]:
    """Return the reason to wait that the teacher's decision on some phrases will settle, if any."""
    pairs = [
        f"{shown_phrase(each.text)} for '{each.outcome}'" for each in undecided_phrases(report)
    ]
    return [f"it has its own words for the outcomes: {', '.join(pairs)}"] if pairs else []


def _reasons_beside_report(report: Report) -> list[str]:
    return [*report.remarks, *_by_cause(report.evidence.doubts, "passed")]


def other_reasons(report: Report) -> list[str]:
    """Return the reasons to wait that need a decision on this very submission."""
    if report.error:
        return [f"not understood: {report.error}", *report.remarks]
    losses = _by_cause(unproved_losses(report), "lost")
    return [*_reasons_beside_report(report), *losses, *_not_checked(report)]


def review_text(report: Report) -> str:
    """Say why a mark must wait for a teacher. For a certain one, that is ""."""
    return "; ".join([*other_reasons(report), *reasons_in_words(report)])


def doubts_text(report: Report) -> str:
    """Say those reasons for a review that the report's own text does not show."""
    return "; ".join([*_reasons_beside_report(report), *reasons_in_words(report)])
