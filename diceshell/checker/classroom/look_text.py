"""Formats each look to fit an 80 by 24 screen, and the longer texts for `more` and `source`.

A look is one screen that needs one decision from the teacher: see looks.py.
"""

import tempfile
import textwrap
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from diceshell.checker.classroom.looks import Look
from diceshell.checker.classroom.marks import Mark
from diceshell.checker.classroom.rulings import Ruling
from diceshell.checker.classroom.submission import Submission
from diceshell.checker.reporting.report import MET, Ending, Report, RunsSeen, ShownRun
from diceshell.checker.reporting.report_text import finding_lines, report_text, screen_text
from diceshell.checker.reporting.review import doubts, review_reasons, unproved_losses
from diceshell.checker.running.copying import copy_submission, is_log
from diceshell.checker.running.languages import language_of
from diceshell.checker.running.languages.tools import source_text
from diceshell.checker.running.lines import quote
from diceshell.common.numbers import pluralize
from diceshell.common.reading import printable
from diceshell.render.layout import display_width, shorten

_WIDTH = 79
# The rest of the 24 rows go to the heading, the list of possible answers and the prompt.
_ROWS = 20
_FEWEST_ROWS_OF_A_RUN = 7
_LONGEST_ID = 12
_MOST_LINES_OF_A_SOURCE = 2_000


def _wrapped(text: str, most_rows: int) -> list[str]:
    return textwrap.wrap(
        text,
        _WIDTH,
        break_on_hyphens=False,
        subsequent_indent="  ",
        max_lines=most_rows,
        placeholder=" ...",
    )


def _proposal(mark: Mark) -> str:
    """Describe the mark that is proposed, and the requirements that were not met."""
    if mark.points is None:
        return f"No mark is proposed. The assignment is out of {mark.out_of:g}."
    lost = [row.id for row in mark.report.checklist if row.state != MET]
    without = f", without {', '.join(lost)}" if lost else ""
    proviso = ", if you accept its wording" if mark.report.evidence.own_words else ""
    return f"Proposed: {' of '.join(mark.points_text)}{without}{proviso}"


def _failed_builds_lines(marks: Sequence[Mark]) -> list[str]:
    """Format each student's first compiler error. Students with the same error share a line."""
    students: defaultdict[str, list[str]] = defaultdict(list)
    for mark in marks:
        error = mark.report.faults[0].message.removeprefix("it does not compile: ")
        students[error].append(mark.student)
    return [f"  {shorten(', '.join(names), 24):24}  {error}" for error, names in students.items()]


def _fitted_run(run: ShownRun, room: int) -> list[str]:
    """Return a run's rows. If `room` is short, keep where it starts to differ, and its end."""
    heading, *rows = run.rows
    if len(run.rows) <= room:
        return list(run.rows)
    end = rows[-2:]
    # One row goes to the heading, and one to each "...".
    length = room - 3 - len(end)
    start = max(0, min(run.focus - 2, len(rows) - len(end) - length))
    if start <= 1:
        start, length = 0, length + 1
    if start + length + 1 >= len(rows) - len(end):
        return [heading, "...", *rows[-(room - 2) :]]
    before = ["..."] if start else []
    return [heading, *before, *rows[start : start + length], "... more shows the rest", *end]


def _last_words(lines: Sequence[str], width: int) -> str:
    """Return as many of the last lines as fit in a column, padded to its width.

    Who won usually comes at the end of a line, so one that is too long loses its start.
    """
    text = "(nothing)"
    for count in range(1, len(lines) + 1):
        longer = " / ".join(lines[-count:])
        if count == 1 or display_width(longer) <= width:
            text = longer
    text = shorten(text[::-1], width)[::-1]
    return text + " " * (width - display_width(text))


def _ending_rows(endings: Sequence[Ending], most: int) -> list[str]:
    """Return a table of how some runs ended, in at most `most` rows. Failures come first."""
    if not endings:
        return []
    id_width = min(_LONGEST_ID, max(len(ending.id) for ending in endings))
    width = (_WIDTH - id_width - len("  passed   | ")) // 2
    heading = f"{'':{id_width}}          {'The model ends':{width}} | The program ends"
    ordered = sorted(endings, key=lambda ending: ending.has_passed)
    shown = ordered if len(ordered) < most else ordered[: max(0, most - 2)]
    rows = []
    for ending in shown:
        id = shorten(ending.id, id_width).ljust(id_width)
        result = "passed" if ending.has_passed else "FAILED"
        ends = f"{_last_words(ending.by_model, width)} | {_last_words(ending.printed, width)}"
        rows.append(f"{id}  {result}  {ends}".rstrip())
    if rest := ordered[len(shown) :]:
        passed = sum(ending.has_passed for ending in rest)
        rows.append(f"And {len(rest)} more, of which {passed} passed; more shows them.")
    return [heading, *rows]


def _summary_lines(seen: RunsSeen) -> list[str]:
    """Return the lines on all the runs together. What the first run does not show comes first."""
    first_run = "\n".join(seen.runs[0].rows)
    lines = []
    if seen.closing:
        lines.append(f"Every run then closes with {quote(' / '.join(seen.closing))}")
    if seen.same_words:
        examples = ", ".join(map(quote, seen.same_words))
        lines += _wrapped(f"Always right: lines such as {examples}", 2)
    if seen.same_numbers:
        ordered = sorted(seen.same_numbers.items(), key=lambda pair: pair[0] in first_run)
        pairs = ", ".join(f"{quote(own)} for {quote(by_model)}" for own, by_model in ordered)
        lines += _wrapped(f"Always the same numbers, in other words: {pairs}", 4)
    endings = [line for ending in seen.endings for line in ending.printed[-1:]]
    others = [text for text in seen.other_sentences if text not in [*endings, *seen.closing]]
    if others:
        others.sort(key=lambda text: text in first_run)
        lines += _wrapped(f"It also prints {', '.join(map(quote, others))}", 2)
    return lines


def _run_lines(report: Report, seen: RunsSeen, room: int) -> list[str]:
    """Format the most telling run, how the others ended, and what was always right."""
    run = seen.runs[0]
    faults = [fault for fault in report.faults if fault.requirement == run.id]
    why = _wrapped(f"In {run.id}: {faults[0].message}", 2) if faults else []
    summary = _summary_lines(seen)
    room -= len(why) + len(summary)
    others = [ending for ending in seen.endings if ending.id != run.id]
    table = _ending_rows(others, max(2, room - min(len(run.rows), _FEWEST_ROWS_OF_A_RUN)))
    return [
        *why,
        *_fitted_run(run, max(_FEWEST_ROWS_OF_A_RUN, room - len(table))),
        *table,
        *summary,
    ]


def _report_lines(report: Report) -> list[str]:
    """Format why a mark waits that has no runs to show, as under a game, with one example."""
    if report.error:
        return [*_wrapped(f"Not understood: {report.error}", 3), *screen_text(report).splitlines()]
    reasons = [reason for reason in review_reasons(report) if reason not in doubts(report)]
    lines = [line for reason in reasons for line in _wrapped(reason, 2)]
    for loss in unproved_losses(report)[:1]:
        lines += finding_lines(report, loss)[1:]
    return lines


def _earlier_lines(ruling: Ruling) -> list[str]:
    """Format what the teacher has already said of a student, even if it has lapsed."""
    lines = []
    earlier = ruling.earlier
    if ruling.lapsed:
        mark = earlier.mark if earlier.given is None else f"{earlier.given:g} points"
        was = f" It was: {mark}." if mark is not None else ""
        lines += _wrapped(f"Note: {ruling.lapsed}.{was}", 2)
    if earlier.say and earlier.say != ruling.decision.say:
        lines.append(f"You said: {earlier.say}")
    if ruling.decision.say:
        lines.append(f"You say: {ruling.decision.say}")
    return lines


def _look_lines(look: Look) -> list[str]:
    """Format everything that comes under a look's heading."""
    first = look.marks[0]
    report = first.report
    lines = [_proposal(first)]
    lines += _earlier_lines(first.ruling)
    if look.is_failed_builds:
        return [*lines, *report.remarks[-1:], *_failed_builds_lines(look.marks)]
    for doubt in (*report.evidence.doubts, *report.remarks):
        lines += _wrapped(f"Note: {doubt}", 2)
    seen = report.evidence.seen
    if seen is None:
        return lines + _report_lines(report)
    other_losses = [
        loss for loss in unproved_losses(report) if loss.requirement not in report.evidence.ids
    ]
    lines += [f"Lost {loss.requirement}: {loss.message}" for loss in other_losses[:2]]
    return lines + _run_lines(report, seen, _ROWS - len(lines))


def look_text(look: Look, looks_left: int) -> str:
    """Format a look so that it fits on one screen. `looks_left` includes this one."""
    lines = _look_lines(look)
    if len(lines) > _ROWS:
        lines = [*lines[: _ROWS - 1], "... more shows the rest."]
    students = [mark.student for mark in look.marks]
    if look.is_failed_builds:
        title = f"Failed builds: {pluralize(len(students), 'student')}"
    elif len(students) > 1:
        title = f"{len(students)} that print the same: {', '.join(students)}"
    else:
        title = students[0]
    heading = f"--- {shorten(title, 52)} ({pluralize(looks_left, 'look')} left) ".ljust(_WIDTH, "-")
    return "".join(f"{shorten(printable(line), _WIDTH)}\n" for line in ["", heading, *lines])


def whole_text(look: Look) -> str:
    """Format a look in full, for the answer `more`: every student's name, and the whole runs."""
    lines = [", ".join(mark.student for mark in look.marks)]
    for mark in look.marks if look.is_failed_builds else look.marks[:1]:
        report = mark.report
        lines += ["", *report_text(report).splitlines()]
        if report.evidence.seen:
            lines += [row for run in report.evidence.seen.runs for row in ("", *run.rows)]
        elif not look.is_failed_builds:
            lines += screen_text(report).splitlines()
    return "".join(f"{printable(line)}\n" for line in lines)


def sources_text(submission: Submission) -> str:
    """Format a submission's source files, or else its logs, with line numbers."""
    lines = []
    with tempfile.TemporaryDirectory(prefix="diceshell-") as scratch:
        copies = copy_submission(submission.files(), Path(scratch))
        sources = [each for each in copies if language_of(each) or each.suffix in (".h", ".hpp")]
        for path in sources or filter(is_log, copies):
            text = source_text(path).expandtabs(4).splitlines()[:_MOST_LINES_OF_A_SOURCE]
            lines += ["", f"{path.relative_to(scratch)}:"]
            lines += [f"{number:5}  {line}" for number, line in enumerate(text, 1)]
    return "".join(f"{printable(line)}\n" for line in lines or ["It has no source file."])
