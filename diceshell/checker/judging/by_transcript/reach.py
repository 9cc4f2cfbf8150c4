"""Detects a program whose dice the rig does not control.

The rig replaces only the usual random number functions. A program that uses another, such as
Python's `secrets`, throws different dice from the model even if it is correct. It is reported as
"not understood", and is never failed.
"""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from diceshell.checker.judging.by_transcript.attempt import Attempt, trouble_at
from diceshell.checker.reporting.requirement import NotUnderstood
from diceshell.checker.running.languages import language_of
from diceshell.checker.running.languages.tools import source_text

if TYPE_CHECKING:
    from diceshell.checker.running.program import Program


def _out_of_reach(program: "Program") -> str:
    """Return the name of a source of randomness in the code that cannot be rigged, or ""."""
    for path in program.built.sources:
        language = language_of(path)
        for pattern, name in language.out_of_reach.items() if language else ():
            if re.search(pattern, source_text(path)):
                return name
    return ""


def unreached_error(program: "Program") -> NotUnderstood:
    """Build the error for a program whose dice could not be rigged, with the likely cause."""
    if source := _out_of_reach(program):
        cause = f"it seems to use {source}, which cannot be rigged"
    elif program.built.folder:
        cause = "it may make its own random numbers, or never get as far as a throw"
    else:
        cause = (
            "it may never get as far as a throw, or the rig cannot be loaded into this command; "
            "give its source instead"
        )
    if any(run.faces for run in program.runs):
        return NotUnderstood(f"the program differs in every transcript, but {cause}")
    return NotUnderstood(f"the program takes no dice from the rig: {cause}")


def _differs_in_output(attempt: Attempt) -> bool:
    """Whether an attempt fails because of what it printed, rather than a crash or a hang."""
    return attempt.difference is not None and not trouble_at(attempt, attempt.difference)


def is_beyond_the_rig(program: "Program", attempts: Sequence[Attempt]) -> bool:
    """Whether the attempts cannot be judged, because the rig did not control the program's dice.

    A program that made no draws only because it crashed or hung first can still be judged.
    """
    if any(each.run.faces for each in attempts):
        # A program that shuffles, or seeds another generator, does make draws. But its dice do not
        # show the rigged faces, so it differs in every transcript even if it is correct.
        return all(map(_differs_in_output, attempts)) and bool(_out_of_reach(program))
    if not any(each.transcript.faces for each in attempts):
        return any(each.difference for each in attempts) and bool(_out_of_reach(program))
    has_trouble = all(trouble_at(each, each.difference) for each in attempts)
    return not has_trouble or bool(_out_of_reach(program))
