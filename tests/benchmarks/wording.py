"""Marks programs that were written in their own words: python tests/benchmarks/wording.py

Each exercise in tests/data/exercises has a handout, a model, its transcripts, and programs that a
language model wrote from the handout and labelled right or wrong. The exit status is 1 if a wrong
one passes, or a right one gets under 70% without a review.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import mean

from diceshell.checker.assignment import Assignment
from diceshell.checker.programs import check_program
from diceshell.checker.report_text import review_text
from diceshell.checker.transcripts.format import read_transcripts

EXERCISES = Path(__file__).parents[1] / "data" / "exercises"


def marked(match, program):
    """Return a program's share of the points, and whether it went to review."""
    transcripts = read_transcripts([program.parents[1] / "tests"])
    by_id = {each.path.stem: each for each in transcripts}
    report = check_program(program, Assignment(transcripts=by_id, match=match))
    return report.points / len(transcripts), bool(review_text(report))


def main():
    faults = 0
    with ProcessPoolExecutor(2) as pool:
        for match in ("words", "facts"):
            right = list(pool.map(partial(marked, match), EXERCISES.glob("*/right/*")))
            wrong = list(pool.map(partial(marked, match), EXERCISES.glob("*/wrong/*")))
            unseen = sum(share < 0.7 and not is_reviewed for share, is_reviewed in right)
            passed = sum(share == 1 for share, _ in wrong)
            print(f"{match}: {len(right)} right programs and {len(wrong)} wrong ones")
            print(f"  right, with full marks          {sum(share == 1 for share, _ in right)}")
            print(f"  their mean mark                 {mean(share for share, _ in right):.0%}")
            print(
                f"  right, in review                {sum(is_reviewed for _, is_reviewed in right)}"
            )
            print(f"  right, under 70% and no review  {unseen}")
            print(f"  wrong, with full marks          {passed}")
            print(
                f"  wrong, in review                {sum(is_reviewed for _, is_reviewed in wrong)}"
            )
            faults += unseen + passed
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
