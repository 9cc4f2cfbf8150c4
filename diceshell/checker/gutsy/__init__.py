"""Checks Gutsy. A log goes through four steps, each streaming into the next.

parse.py      lines to events, using patterns.py
layout.py     works out which game or block each event belongs to
evidence.py   each printed value beside the right one, from scorekeeper.py and results.py
checks.py     evidence to findings

For a program, dialogue.py answers its questions, landings.py chooses dice that land on the limits,
program.py decides which tables it plays, and program_checks.py judges how it behaved.
"""

from diceshell.checker.exercise import Exercise
from diceshell.checker.gutsy import checks, layout, patterns, program, program_checks
from diceshell.checker.requirement import requirements_in

EXERCISE = Exercise(
    name="gutsy",
    recognises=patterns.is_surely_a_turn,
    evidence=layout.read_evidence,
    requirements=requirements_in(checks),
    try_out=program.try_out,
    program_requirements=requirements_in(program_checks),
)
