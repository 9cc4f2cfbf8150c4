"""The requirements that every program has, whichever game it plays."""

import re
from collections.abc import Sequence

from diceshell.checker.requirement import HELD, Findings, fault, requirement, untested
from diceshell.checker.running.run import Run


@requirement("finishes", "The program runs to its end")
def the_program_finishes(runs: Sequence[Run]) -> Findings:
    for run in runs:
        if run.trouble:
            yield fault(run.last_line_number, run.trouble, topic=run.ending)
        elif run.ending == "slow":
            yield untested("the program is slow, so what it printed in the time allowed was judged")
        elif run.ending == "ended":
            yield HELD


@requirement("builds", "The program builds")
def the_program_builds(compiler_messages: str) -> Findings:
    if not compiler_messages:
        yield HELD
        return
    lines = compiler_messages.strip().split("\n")
    errors = (at for at, line in enumerate(lines) if re.search(r"rror\b|undefined reference", line))
    first = next(errors, 0)
    yield fault(first + 1, f"it does not compile: {lines[first].strip()[:200]}")
