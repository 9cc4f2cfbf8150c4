"""Turns the difference in an attempt into a fault that a student can follow."""

import re
from collections.abc import Iterator, Sequence

from diceshell.checker.requirement import Finding, fault
from diceshell.checker.transcripts.attempt import Attempt, Difference, trouble_at_difference
from diceshell.checker.transcripts.by_lines import LONGEST_QUOTE
from diceshell.checker.transcripts.format import Transcript
from diceshell.common.numbers import pluralize
from diceshell.transcript.format import ANY_LINES

_MOST_LISTED = 60
_LINES_AROUND = 6


def ellipsis_hints(transcript: Transcript) -> Iterator[str]:
    """Yield a hint for each line at which a word processor has made one character of three dots."""
    for stretch in transcript.stretches:
        for number, line in zip(stretch.numbers, stretch.expected, strict=True):
            if line.strip() == "…":
                yield (
                    f"Line {number} of {transcript.path.name} is the one character '…'. "
                    f"For any lines, write three dots: {ANY_LINES}"
                )


def _listed(items: Sequence[str], separator: str) -> str:
    """Join the last so many items."""
    shown = items if len(items) <= _MOST_LISTED else ["...", *items[-_MOST_LISTED:]]
    return separator.join(shown) or "none"


def _way_there(attempt: Attempt, stretch: int) -> Iterator[str]:
    """Yield the transcript's dice and answers up to a stretch, and any surplus of draws."""
    transcript = attempt.transcript
    due = sum(len(each.faces) for each in transcript.stretches[: stretch + 1])
    surplus = attempt.surplus_by(stretch)
    # A transcript with all its dice at the top does not say when the model drew them.
    says_when = len(transcript.stretches[0].faces) < len(transcript.faces)
    faces = transcript.faces[: due if says_when or surplus > 0 else max(0, due + surplus)]
    answers = [answer or "(empty)" for answer in transcript.answers[:stretch]]
    yield f"Dice so far: {_listed(list(map(str, faces)), ' ')}"
    yield f"Answers so far: {_listed(answers, ', ')}"
    if surplus > 0 or (says_when and surplus < 0):
        drawn = pluralize(max(0, due + surplus), "draw")
        yield f"It had made {drawn} where the model had made {due}."


def _screen_line(attempt: Attempt, difference: Difference) -> int:
    """Return the number of the line on the screen at which a difference shows."""
    run = attempt.run
    first = run.replies[difference.stretch - 1].line + 1 if difference.stretch else run.first_line
    last_place = len(attempt.outputs[difference.stretch]) - 1
    return min(first + min(difference.at, last_place), run.last_line_number)


def fault_of(attempt: Attempt, difference: Difference) -> Finding:
    """Return the fault, with the way there, the line that is missing, and what was printed."""
    stretch = attempt.transcript.stretches[difference.stretch]
    details = list(_way_there(attempt, difference.stretch))
    missing = "".join(stretch.expected[difference.line : difference.line + 1]).strip()
    if missing:
        number = stretch.numbers[difference.line]
        details += [
            f"Missing, from line {number} of {attempt.transcript.path.name}:",
            f"  {missing}",
        ]
    output = attempt.outputs[difference.stretch]
    near = output[max(0, difference.at - _LINES_AROUND) : difference.at + _LINES_AROUND]
    details.append(
        "Printed after the last answer:" if difference.stretch else "Printed at the start:"
    )
    details += [f"  {line[:LONGEST_QUOTE]}" for line in near if line] or ["  (nothing)"]
    details += ellipsis_hints(attempt.transcript)
    trouble = trouble_at_difference(attempt)
    cause = re.sub(r"\d+", "#", trouble) or difference.cause
    finding = fault(
        _screen_line(attempt, difference), trouble or difference.message, cause, missing
    )
    return finding._replace(details=tuple(details))
