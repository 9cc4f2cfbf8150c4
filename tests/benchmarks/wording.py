"""Marks programs that were written in their own words: python tests/benchmarks/wording.py

Each exercise in tests/data/exercises has a handout, a model, its transcripts, and programs that a
language model wrote from the handout and labelled right or wrong. The exit status is 1 if a wrong
one has a certain full mark, or a right one loses a mark without waiting.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import mean

from diceshell.checker.judging.assignment import Assignment
from diceshell.checker.judging.by_transcript.format import read_transcripts
from diceshell.checker.judging.programs import check_program
from diceshell.checker.reporting.review import review_text

EXERCISES = Path(__file__).parents[1] / "data" / "exercises"


def report_on(match, program):
    transcripts = read_transcripts([program.parents[1] / "tests"])
    by_id = {each.path.stem: each for each in transcripts}
    return check_program(program, Assignment(transcripts=by_id, match=match))


def main():
    faults = 0
    programs = sorted([*EXERCISES.glob("*/right/*"), *EXERCISES.glob("*/wrong/*")])
    with ProcessPoolExecutor(2) as pool:
        for match in ("words", "facts"):
            reports = {"right": [], "wrong": []}
            for program, report in zip(
                programs, pool.map(partial(report_on, match), programs), strict=True
            ):
                reports[program.parent.name].append(report)
            right, wrong = reports.values()
            unseen = sum(each.status != 0 and not review_text(each) for each in right)
            certain = sum(each.status == 0 and not review_text(each) for each in wrong)
            figures = {
                "right, proposed full marks": sum(each.status == 0 for each in right),
                "their mean proposal": f"{mean(each.points / each.worth for each in right):.0%}",
                "right, losing a mark without waiting": unseen,
                "wrong, proposed full marks": sum(each.status == 0 for each in wrong),
                "wrong, with a certain full mark": certain,
            }
            print(f"{match}: {len(right)} right programs and {len(wrong)} wrong ones")
            for label, figure in figures.items():
                print(f"  {label:40}{figure}")
            faults += unseen + certain
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
