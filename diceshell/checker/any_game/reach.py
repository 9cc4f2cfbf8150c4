"""Says when the rig did not reach a program's dice, which is never the student's fault."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from diceshell.checker.any_game.attempt import Attempt, trouble_at
from diceshell.checker.requirement import NotUnderstood
from diceshell.checker.running.languages import language_of
from diceshell.checker.running.languages.tools import source_text

if TYPE_CHECKING:
    from diceshell.checker.running.program import Program


def _out_of_reach(program: "Program") -> str:
    """Name a source of chance in the program's text that the rig does not reach, if it has one."""
    for path in program.built.sources:
        language = language_of(path)
        for pattern, name in language.out_of_reach.items() if language else ():
            if re.search(pattern, source_text(path)):
                return name
    return ""


def unreached_error(program: "Program") -> NotUnderstood:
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
    if any(run.faces for run in program.runs):
        return NotUnderstood(f"the program differs in every transcript, but {cause}")
    return NotUnderstood(f"the program takes no dice from the rig: {cause}")


def _differs_in_output(attempt: Attempt) -> bool:
    return attempt.difference is not None and not trouble_at(attempt, attempt.difference)


def is_beyond_the_rig(program: "Program", attempts: Sequence[Attempt]) -> bool:
    """Whether the rig did not steer the program's dice, and it did not just crash first."""
    if any(each.run.faces for each in attempts):
        # A shuffle or a seed does take draws, and then an honest die shows other faces throughout.
        return all(map(_differs_in_output, attempts)) and bool(_out_of_reach(program))
    if not any(each.transcript.faces for each in attempts):
        return any(each.difference for each in attempts) and bool(_out_of_reach(program))
    has_trouble = all(trouble_at(each, each.difference) for each in attempts)
    return not has_trouble or bool(_out_of_reach(program))
