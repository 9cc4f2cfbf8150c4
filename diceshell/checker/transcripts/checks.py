"""Makes a requirement of each transcript, and says how a program differs from it."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from diceshell.checker.report import Checklist
from diceshell.checker.requirement import (
    HELD,
    Findings,
    NotUnderstood,
    Requirement,
    doubt,
    fault,
)
from diceshell.checker.running.languages import language_of
from diceshell.checker.running.languages.tools import source_text
from diceshell.checker.transcripts.comparing import COMPARISONS, Comparison, lines_used
from diceshell.checker.transcripts.format import Transcript
from diceshell.checker.transcripts.playing import (
    Attempt,
    Difference,
    expected_and_printed,
    has_crashed,
    play,
)
from diceshell.common.numbers import pluralize
from diceshell.transcript.format import ANY_LINES

if TYPE_CHECKING:
    from diceshell.checker.running.program import Program

_MOST_LISTED = 60
_LINES_AROUND = 6
_LONGEST_QUOTE = 160
_STILL_WAITS = "the program waits for an answer where it should end"
_READ_AS_ONCE = (
    "it passes only with text that was overwritten, or with control codes; if an older release "
    "wrote this transcript, replay --update refreshes it"
)


class _Mismatch(NamedTuple):
    """The two sides of a difference.

    Attributes:
        missing: The first expected line that is missing; empty if none is.
        number: That line's number in the transcript's file.
        at: The place in `printed` of the line that stands there instead; its length if none does.
    """

    missing: str
    number: int
    printed: list[str]
    at: int

    @property
    def instead(self) -> str:
        """The line that was printed in place of the missing one, if any was."""
        return self.printed[self.at].strip() if self.at < len(self.printed) else ""


def _mismatch(attempt: Attempt, difference: Difference, fits: Comparison) -> _Mismatch:
    """Find the lines on both sides at which a difference begins."""
    stretch = attempt.transcript.stretches[difference.stretch]
    output = attempt.outputs[difference.stretch]
    expected, printed = expected_and_printed(attempt.transcript, difference.stretch, output)
    at = len(output) - len(printed)
    if fits(expected, printed):
        return _Mismatch("", 0, output, len(output))
    at += lines_used(fits, expected[: difference.found], printed)
    while at < len(output) and not output[at]:
        at += 1
    for line in expected[difference.found :]:
        if line.strip() not in ("", ANY_LINES):
            # An equal line may stand earlier in the stretch, among those that were found.
            place = stretch.expected.index(line, difference.found)
            return _Mismatch(line.strip(), stretch.numbers[place], output, at)
    return _Mismatch("", 0, output, at)


def _trouble(attempt: Attempt, difference: Difference) -> str:
    """Say how the program crashed or hung, if it did so in the stretch that differs."""
    run = attempt.run
    if difference.stretch < len(attempt.outputs) - 1:
        return ""
    if run.ending == "slow":
        return "the program ran out of time"
    return run.trouble if run.ending == "stopped" or has_crashed(run) else ""


def _what_differs(attempt: Attempt, difference: Difference, mismatch: _Mismatch) -> str:
    """Say in one line how the program differs."""
    missing = mismatch.missing[:_LONGEST_QUOTE]
    instead = mismatch.instead[:_LONGEST_QUOTE]
    has_ended = attempt.run.ending == "ended" and difference.stretch == len(attempt.outputs) - 1
    if missing and instead:
        return f"printed '{instead}'; expected '{missing}'"
    if missing:
        return f"the program {'ends' if has_ended else 'waits'} without printing '{missing}'"
    if instead:
        return f"printed '{instead}', where nothing more was expected"
    if has_ended:
        return "the program ends where it should wait for an answer"
    return _STILL_WAITS


def _listed(items: Sequence[str], separator: str) -> str:
    """Join the last so many items."""
    shown = items if len(items) <= _MOST_LISTED else ["...", *items[-_MOST_LISTED:]]
    return separator.join(shown) or "none"


def _details(attempt: Attempt, difference: Difference, mismatch: _Mismatch) -> list[str]:
    """Write the dice and the answers so far, the missing line, and what was printed."""
    faces = attempt.run.faces[: attempt.drawn_by(difference.stretch)]
    answers = [answer or "(empty)" for answer in attempt.transcript.answers[: difference.stretch]]
    lines = [
        f"Dice so far: {_listed(list(map(str, faces)), ' ')}",
        f"Answers so far: {_listed(answers, ', ')}",
    ]
    if mismatch.missing:
        lines.append(f"Missing, from line {mismatch.number} of {attempt.transcript.path.name}:")
        lines.append(f"  {mismatch.missing}")
    near = mismatch.printed[max(0, mismatch.at - _LINES_AROUND) : mismatch.at + _LINES_AROUND]
    printed = [f"  {line[:_LONGEST_QUOTE]}" for line in near if line]
    since = "after the last answer" if answers else "at the start"
    return [*lines, f"Printed {since}:", *(printed or ["  (nothing)"])]


def _screen_line(attempt: Attempt, difference: Difference, mismatch: _Mismatch) -> int:
    """Return the number of the line on the screen at which a difference shows."""
    run = attempt.run
    first = run.replies[difference.stretch - 1].line + 1 if difference.stretch else run.first_line
    return min(first + min(mismatch.at, len(mismatch.printed) - 1), run.last_line_number)


def _follows_transcript(fits: Comparison, attempt: Attempt) -> Findings:
    difference = attempt.difference
    if attempt.is_read_as_once:
        yield doubt(_READ_AS_ONCE)
    if difference is None:
        yield HELD
        return
    mismatch = _mismatch(attempt, difference, fits)
    details = _details(attempt, difference, mismatch)
    trouble = _trouble(attempt, difference)
    if not trouble and (miscount := attempt.miscount()):
        drawn, by_model = miscount
        why = (
            f"it had made {pluralize(max(0, drawn), 'draw')} where the model had made {by_model}, "
            "so it may only throw in another order"
        )
        details.append(f"{why.capitalize()}.")
        yield doubt(why)
    message = trouble or _what_differs(attempt, difference, mismatch)
    if message == _STILL_WAITS:
        yield doubt("all its output is right, so it may only be waiting to keep its window open")
    finding = fault(_screen_line(attempt, difference, mismatch), message, right=mismatch.missing)
    yield finding._replace(details=tuple(details))


def requirements_for(transcripts: Mapping[str, Transcript], match: str) -> list[Requirement]:
    """Return a requirement for each transcript, which is given by its id."""
    check = partial(_follows_transcript, COMPARISONS[match])
    return [Requirement(id, each.description or id, check) for id, each in transcripts.items()]


def _out_of_reach(program: "Program") -> str:
    """Name a source of chance in the program's text that the rig does not reach, if it has one."""
    for path in program.built.sources:
        language = language_of(path)
        for pattern, name in language.out_of_reach.items() if language else ():
            if re.search(pattern, source_text(path)):
                return name
    return ""


def took_no_dice(program: "Program") -> NotUnderstood:
    """Build the error for a program that the rig does not reach, with the likely cause."""
    if source := _out_of_reach(program):
        cause = f"it seems to use {source}, which cannot be rigged"
    elif program.built.folder:
        cause = "it may make its own random numbers, or never get as far as a throw"
    else:
        cause = (
            "it may never get as far as a throw, or the rig cannot be loaded into this command; "
            "give its source instead"
        )
    return NotUnderstood(f"the program takes no dice from the rig: {cause}")


def _differs_in_output(attempt: Attempt) -> bool:
    return attempt.difference is not None and not _trouble(attempt, attempt.difference)


def _is_beyond_the_rig(program: "Program", attempts: Sequence[Attempt]) -> bool:
    """Whether the rig did not steer the program's dice, and it did not just crash first."""
    if any(each.run.faces for each in attempts):
        # A shuffle or a seed does take draws, and then an honest die shows other faces throughout.
        return all(map(_differs_in_output, attempts)) and bool(_out_of_reach(program))
    if not any(each.transcript.faces for each in attempts):
        return any(each.difference for each in attempts) and bool(_out_of_reach(program))
    has_trouble = all(each.difference and _trouble(each, each.difference) for each in attempts)
    return not has_trouble or bool(_out_of_reach(program))


def try_out(
    program: "Program", transcripts: Mapping[str, Transcript], match: str, checklist: Checklist
) -> None:
    """Run the program through every transcript, and check each."""
    attempts = play(program, list(transcripts.values()), COMPARISONS[match])
    if _is_beyond_the_rig(program, attempts):
        raise took_no_dice(program)
    for requirement, attempt in zip(requirements_for(transcripts, match), attempts, strict=True):
        checklist.check([requirement], [attempt])
