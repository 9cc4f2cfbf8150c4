"""Checks one-hand Yahtzee: parse.py turns lines into games, and checks.py judges each game.

program.py plays a program with the answers from steering.py, trial.py keeps the games, and
program_checks.py judges them all together.
"""

from diceshell.checker.exercise import Exercise
from diceshell.checker.requirement import requirements_in
from diceshell.checker.yahtzee import checks, parse, patterns, program, program_checks

EXERCISE = Exercise(
    name="yahtzee",
    summary="one hand: five dice, three rolls",
    recognises=lambda text: bool(patterns.lettered_dice(text) or patterns.split_question(text)),
    evidence=parse.read_games,
    requirements=requirements_in(checks),
    try_out=program.try_out,
    program_requirements=requirements_in(program_checks),
)
