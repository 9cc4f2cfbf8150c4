"""Checks one-hand Yahtzee: parse.py turns lines into games, and checks.py judges each game.

For a program, scripts.py chooses the answers and the dice of each game, and playing.py plays one.
program.py decides which games to play, trial.py keeps them, and program_checks.py judges them all
together.
"""

from diceshell.checker.exercise import Exercise
from diceshell.checker.requirement import requirements_in
from diceshell.checker.yahtzee import checks, parse, patterns, program, program_checks

EXERCISE = Exercise(
    name="yahtzee",
    recognises=patterns.is_surely_yahtzee,
    evidence=parse.read_games,
    requirements=requirements_in(checks),
    try_out=program.try_out,
    program_requirements=requirements_in(program_checks),
)
