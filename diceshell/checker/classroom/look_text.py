"""Formats each look to fit an 80 by 24 screen, and the longer texts for `more` and `source`.

A look is one screen that needs one decision from the teacher: see looks.py.
"""

import tempfile
import textwrap
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from diceshell.checker.classroom.looks import GroupLook, Look, WordsLook
from diceshell.checker.classroom.marks import Mark
from diceshell.checker.classroom.submission import Submission
from diceshell.checker.reporting.report import MET, Report
from diceshell.checker.reporting.report_text import finding_lines, report_text, screen_text
from diceshell.checker.reporting.requirement import Finding
from diceshell.checker.reporting.review import other_reasons, shown_phrase, unproved_losses
from diceshell.checker.running.copying import copy_submission, is_log
from diceshell.checker.running.languages import language_of
from diceshell.checker.running.languages.tools import source_text
from diceshell.common.numbers import pluralize
from diceshell.common.reading import printable
from diceshell.render.layout import shorten

_WIDTH = 79
# The rest of the 24 rows go to the heading, the list of possible answers and the prompt.
_ROWS = 19
_MOST_OTHER_KINDS = 3
_MOST_LINES_OF_A_SOURCE = 2_000
_MUCH_OF_THE_CLASS = 0.2


def _wrapped(text: str, most_rows: int) -> list[str]:
    return textwrap.wrap(
        text,
        _WIDTH,
        break_on_hyphens=False,
        subsequent_indent="  ",
        max_lines=most_rows,
        placeholder=" ...",
    )


def _words_lines(look: WordsLook) -> list[str]:
    """Format a table of the phrases, numbered so that the teacher can answer `strike 2`."""
    lines = [f"Where the model prints '{look.uses[0].phrase.outcome}'", "     Students  Printed"]
    for number, use in enumerate(look.uses, 1):
        start = f"{number:3}. {len(use.students):8}  "
        proposal = "" if use.seems_right else "  (proposed: wrong)"
        if use.seems_right and use.elsewhere:
            proposal = f"  (more print it for '{shorten(use.elsewhere, 18)}')"
        # Who won usually comes at the end of a phrase, so shorten a long one from the front.
        room = _WIDTH - len(start) - len(proposal)
        text = shorten(shown_phrase(use.phrase.text)[::-1], room)[::-1]
        lines.append(start + text + proposal)
    return lines


def _proposal(marks: Sequence[Mark]) -> str:
    """Describe the mark that is proposed for a group, and the requirements that were not met."""
    first = marks[0]
    if first.points is None:
        return f"No mark is proposed. The assignment is out of {first.out_of:g}."
    lost = [row.id for row in first.report.checklist if row.state != MET]
    without = f", without {', '.join(lost)}" if lost else ""
    return f"Proposed: {' of '.join(first.points_text)}{without}"


def _failed_builds_lines(marks: Sequence[Mark]) -> list[str]:
    """Format each student's first compiler error. Students with the same error share a line."""
    students: defaultdict[str, list[str]] = defaultdict(list)
    for mark in marks:
        error = mark.report.faults[0].message.removeprefix("it does not compile: ")
        students[error].append(mark.student)
    return [f"  {shorten(', '.join(names), 24):24}  {error}" for error, names in students.items()]


def _wildcard_hint(mark: Mark, marks: Sequence[Mark]) -> list[str]:
    """Return a warning if a student's program omits a number that the model prints.

    If much of the class omits the same number, the transcripts are probably too strict, so this
    also explains how to make the number optional with the wildcard `[..]`. `marks` has the whole
    class's marks.
    """
    sentence = mark.report.evidence.figure_left_out
    shapes = [each.report.evidence.figure_left_out for each in marks]
    count = shapes.count(sentence)
    if not sentence:
        return []
    caveat = "A mistake in the figure that they leave out cannot show; source has the code."
    if count < max(2, _MUCH_OF_THE_CLASS * len(marks)):
        return [caveat]
    hint = _wrapped(
        f"{count} of {len(marks)} students lack the same figure. To make it optional, write [..] "
        f"for it in the transcripts: {sentence}",
        2,
    )
    return [*hint, caveat]


def _kinds_of_difference(report: Report) -> list[Finding]:
    """Return one example of each way in which a submission differs, the most informative first."""
    wrong_words = [each.fault for each in report.evidence.phrases if not each.counts_as_right]
    entries = [*wrong_words, *report.evidence.examples, *unproved_losses(report), *report.faults]
    kinds: dict[str, Finding] = {}
    for entry in entries:
        kinds.setdefault(entry.topic if entry.details else entry.message, entry)
    return list(kinds.values())


def _example_lines(mark: Mark) -> list[str]:
    """Format the main example of why a mark waits, with a summary of any other differences."""
    report = mark.report
    lines = [line for reason in report.remarks for line in _wrapped(reason, 2)]
    if mark.lapsed:
        lines.insert(0, f"Your decision has lapsed, since {mark.lapsed}.")
    entries = _kinds_of_difference(report)
    if not entries:
        reasons = [each for each in other_reasons(report) if each not in report.remarks]
        lines += [line for reason in reasons for line in _wrapped(reason, 3)]
        return lines + (screen_text(report).splitlines() if report.error else [])
    first, *others = entries
    lines += [f"Also in {each.requirement}: {each.message}" for each in others[:_MOST_OTHER_KINDS]]
    if len(others) > _MOST_OTHER_KINDS:
        lines.append(f"And {len(others) - _MOST_OTHER_KINDS} more kinds of difference.")
    heading = _wrapped(f"{mark.student}, in {first.requirement}: {first.message}", 2)
    return [
        *heading,
        *lines,
        *(line.removeprefix("  ") for line in finding_lines(report, first)[1:]),
    ]


def _group_lines(look: GroupLook, marks: Sequence[Mark]) -> list[str]:
    """Format a group's students, proposed mark and example. `marks` has the whole class's marks."""
    first = look.marks[0]
    proposal = [_proposal(look.marks)]
    if first.decision.say:
        proposal.append(f"You say: {first.decision.say}")
    if look.is_failed_builds:
        return [*proposal, *first.report.remarks[-1:], *_failed_builds_lines(look.marks)]
    students = _wrapped(", ".join(mark.student for mark in look.marks), 2)
    return [*students, *proposal, *_wildcard_hint(first, marks), *_example_lines(first)]


def look_text(look: Look, marks: Sequence[Mark], looks_left: int) -> str:
    """Format a look so that it fits on one screen.

    Args:
        look: The look to decide.
        marks: The marks of the whole class.
        looks_left: How many looks remain, including this one.
    """
    if isinstance(look, WordsLook):
        title = "Words"
        lines = _words_lines(look)
    else:
        kind = "Failed builds" if look.is_failed_builds else "Group"
        title = f"{kind}: {pluralize(len(look.marks), 'student')}"
        lines = _group_lines(look, marks)
    if len(lines) > _ROWS:
        lines = [*lines[: _ROWS - 1], "... more shows the rest."]
    heading = f"--- {title} ({pluralize(looks_left, 'look')} left) ".ljust(_WIDTH, "-")
    return "".join(f"{shorten(printable(line), _WIDTH)}\n" for line in ["", heading, *lines])


def whole_text(look: Look) -> str:
    """Format a look in full, for the answer `more`: every student's name, and whole runs."""
    if isinstance(look, WordsLook):
        lines = [
            f"{number}. {shown_phrase(use.phrase.text)}: {', '.join(use.students)}"
            for number, use in enumerate(look.uses, 1)
        ]
    else:
        lines = [", ".join(mark.student for mark in look.marks)]
        for mark in look.marks if look.is_failed_builds else look.marks[:1]:
            report = mark.report
            if look.is_failed_builds:
                fault = report.faults[0]
                lines += ["", f"{mark.student}: {fault.message}", *finding_lines(report, fault)[1:]]
            else:
                text = "\n\n".join(report.evidence.runs) or report_text(report) + screen_text(
                    report
                )
                lines += ["", f"The runs of {mark.student}:", *text.splitlines()]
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
