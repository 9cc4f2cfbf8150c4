"""Works out whether a teacher needs to review a mark, and lists the reasons.

A mark is certain, and needs no review, if:

- every requirement was checked;
- a teacher has judged all of the program's own words for the outcomes;
- the game's rules prove every fault and note;
- the report has no remarks or doubts.

Each reason states only what was observed, and does not guess at the cause.
"""

from collections.abc import Iterable, Sequence

from diceshell.checker.reporting.report import Phrase, Report
from diceshell.checker.reporting.requirement import Finding

_MOST_LISTED = 3


def shown_phrase(text: str) -> str:
    """Return a program's words for an outcome in quotes, or "(nothing)" if there are none."""
    return f"'{text}'" if text else "(nothing)"


def undecided_phrases(report: Report) -> list[Phrase]:
    """Return the program's own words that the teacher has yet to judge, each once."""
    phrases = report.evidence.phrases
    return list({each.key: each for each in phrases if each.is_accepted is None}.values())


def unproved_losses(report: Report) -> list[Finding]:
    """Return the faults and notes that are not proved by the rules or confirmed by the teacher."""
    phrases = report.evidence.phrases
    struck_out = [each.fault for each in phrases if each.is_accepted is False]
    entries = (*report.faults, *report.notes)
    return [each for each in entries if not each.is_proved and each not in struck_out]


def _first_few(reasons: Sequence[str]) -> list[str]:
    more = len(reasons) - _MOST_LISTED
    return [*reasons[:_MOST_LISTED], f"and {more} more"] if more > 0 else list(reasons)


def _by_cause(entries: Iterable[Finding], verb: str) -> list[str]:
    """Return one reason for each cause among the entries, listing only the first few.

    Each has the form "VERB ID, ID: MESSAGE", with the ids of the requirements that it affects.
    """
    causes: dict[str, list[Finding]] = {}
    for entry in entries:
        causes.setdefault(entry.topic if entry.details else entry.message, []).append(entry)
    return _first_few(
        [
            f"{verb} {', '.join(each.requirement for each in alike)}: {alike[0].message}"
            for alike in causes.values()
        ]
    )


def _not_checked(report: Report) -> list[str]:
    """Return a reason for each group of unchecked requirements, and for each skipped part."""
    reasons = []
    for reason, rows in report.unchecked_by_reason().items():
        ids = [row.id for row in rows]
        which = ", ".join(ids) if len(ids) <= 2 * _MOST_LISTED else f"{len(ids)} requirements"
        reasons.append(f"{which} not checked: {reason}")
    return reasons + [f"not checked: {what}" for what in report.skipped_parts]


def phrase_reasons(report: Report) -> list[str]:
    """Return one reason that lists the phrases still to be judged, or [] if there are none."""
    pairs = [
        f"{shown_phrase(each.text)} for '{each.outcome}'" for each in undecided_phrases(report)
    ]
    return [f"it has its own words for the outcomes: {', '.join(pairs)}"] if pairs else []


def _remarks_and_doubts(report: Report) -> list[str]:
    """Return the remarks and doubts, which `report_text` does not show."""
    return [*report.remarks, *_by_cause(report.evidence.doubts, "passed")]


def other_reasons(report: Report) -> list[str]:
    """Return the reasons for review other than undecided phrases.

    A decision on a phrase applies to the whole class. These need a decision on this submission.
    """
    if report.error:
        return [f"not understood: {report.error}", *report.remarks]
    losses = _by_cause(unproved_losses(report), "lost")
    return [*_remarks_and_doubts(report), *losses, *_not_checked(report)]


def review_text(report: Report) -> str:
    """Return all the reasons why a mark needs review as one line, or "" if the mark is certain."""
    return "; ".join([*other_reasons(report), *phrase_reasons(report)])


def doubts_text(report: Report) -> str:
    """Return the reasons for review that `report_text` does not already show, as one line."""
    return "; ".join([*_remarks_and_doubts(report), *phrase_reasons(report)])
