"""Counts the checker's verdicts on the planted mistakes: python tests/benchmarks/verdicts.py RUNS

Each run has another seed for the checker's clock and answers, and so sees other games.
"""

import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import product
from pathlib import Path

from diceshell.checker.judging.assignment import Assignment
from diceshell.checker.judging.programs import check_program

SOURCE = Path(__file__).parents[1] / "data" / "programs" / "yahtzee.c"
# The requirement that each value of BUG breaks, from 0 up.
BROKEN = [None, "rerolled", "rerolled", "die", "varies", "hands", "hands", "letters", "hands"]
BROKEN += ["independent"] * 3


def is_right(program, broken, seed):
    report = check_program(program, Assignment("yahtzee"), seed=seed)
    if broken is None:
        return all(row.state == "met" for row in report.checklist)
    return [fault.requirement for fault in report.faults] == [broken]


if __name__ == "__main__":
    runs = int(sys.argv[1])
    wrong = 0
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor() as pool:
        for dice, (bug, broken) in product(("RIGGED", "OWN_DICE"), enumerate(BROKEN)):
            program = f"{scratch}/bug{bug}"
            subprocess.run(["cc", f"-DBUG={bug}", f"-D{dice}", "-o", program, SOURCE], check=True)
            right = sum(pool.map(partial(is_right, program, broken), range(1, runs + 1)))
            print(f"{dice}, BUG={bug}: {right} of {runs} verdicts are right", flush=True)
            wrong += runs - right
    sys.exit(1 if wrong else 0)
