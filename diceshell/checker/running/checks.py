"""The requirements that every program must meet, whichever game it plays."""

import re
from collections.abc import Sequence

from diceshell.checker.reporting.requirement import (
    PASSED,
    Findings,
    inconclusive,
    requirement,
    unproved_fault,
)
from diceshell.checker.running.crashes import with_crash
from diceshell.checker.running.run import Run

# For example, `error: expected ';'` or `undefined reference to roll`.
_NAMES_CAUSE = re.compile(
    r"[Ee]rror: |undefined reference|multiple definition|Undefined symbols|duplicate symbol"
)
# For example, `./pig.c:38:5: `.
_PLACE = re.compile(r"\./(?P<source>.+?:\d+)(?::\d+)?: ")
# For example, `File "pig.py", line 38`.
_PLACE_IN_PYTHON = re.compile(r'File "(.+)", line (\d+)')
_ABOUT_OUR_FLAGS = re.compile(r"unrecognized command.line option")
_LINES_AROUND = 4


@requirement("finishes", "On ordinary answers, the program runs to its end")
def the_program_finishes(runs: Sequence[Run]) -> Findings:
    for run in runs:
        if run.trouble:
            yield with_crash(unproved_fault(run.last_line_number, run.trouble, run.ending), run)
        elif run.ending == "slow":
            yield inconclusive(
                "the program is slow, so what it printed in the time allowed was judged"
            )
        elif not run.is_cut_short:
            yield PASSED


@requirement("builds", "The program builds")
def the_program_builds(compiler_messages: str) -> Findings:
    if not compiler_messages:
        yield PASSED
        return
    lines = compiler_messages.strip().split("\n")
    first = next((at for at, line in enumerate(lines) if _NAMES_CAUSE.search(line)), 0)
    # The lines before the cause say where it is: in which function, or on which line of Python.
    around = lines[max(0, first - _LINES_AROUND) : first + _LINES_AROUND + 1]
    cause = lines[first].strip()
    source = ""
    if place := _PLACE.match(cause):
        source, cause = place["source"], cause[place.end() :]
    elif place := _PLACE_IN_PYTHON.search(compiler_messages):
        source = ":".join(place.groups())
    finding = unproved_fault(first + 1, f"it does not compile: {cause[:200]}")
    details = tuple(line[:200] for line in around if not _ABOUT_OUR_FLAGS.search(line))
    yield finding._replace(details=details, source=source)
