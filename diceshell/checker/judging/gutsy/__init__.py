"""Checks a student's Gutsy program, or a log of its output.

A log goes through four steps. Each one streams into the next, so a log can be of any size.

    parse.py      turns lines into the events of events.py, using patterns.py
    setup.py      reads ahead to find the players, their risk factors and the goal
    layout.py     groups the events into games and blocks of results, and builds the evidence
    checks.py     turns the evidence into findings, with a function for each requirement

The *evidence* (evidence.py) pairs each printed value with the right one. The right values come from
scorekeeper.py for turns, and from results.py for statistics, using the ranges in counts.py. In a
long log, flawless.py spares most games those steps.

To check a program, the checker first has to play it:

    program.py          decides which matches to play
    dialogue.py         answers the program's questions
    landings.py         chooses dice that test the goal and the risk factor at their boundaries
    program_checks.py   has the requirements that apply only to a program

A player's *risk factor* is the sum at which they stop throwing and bank the turn. A *P figure*,
such as `P(1): 0.1667`, is the share of throws that showed a face. An *A figure* is an average:
`AMY - A(20)` is all of Amy's throws divided by the turns she banked, and `A(101)`, the goal's A
figure, is the winner's mean number of throws in a game.
"""

from diceshell.checker.judging.exercise import Exercise
from diceshell.checker.judging.gutsy import checks, layout, patterns, program, program_checks
from diceshell.checker.reporting.requirement import requirements_in

EXERCISE = Exercise(
    name="gutsy",
    recognises=patterns.is_surely_a_turn,
    evidence=layout.read_evidence,
    requirements=requirements_in(checks),
    try_out=program.try_out,
    program_requirements=requirements_in(program_checks),
)
