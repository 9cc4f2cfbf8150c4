"""Checks Gutsy. A log goes through four steps, each streaming into the next.

parse.py      lines to events, using patterns.py
layout.py     works out which game or block each event belongs to
evidence.py   each printed value beside the right one, from scorekeeper.py and results.py
checks.py     evidence to findings
"""

from diceshell.checker.exercise import Exercise
from diceshell.checker.gutsy import checks, layout, patterns
from diceshell.checker.requirement import requirements_in

EXERCISE = Exercise(
    name="gutsy",
    summary="a race to 101 with one die",
    recognises=patterns.is_surely_a_turn,
    evidence=layout.read_evidence,
    requirements=requirements_in(checks),
)
