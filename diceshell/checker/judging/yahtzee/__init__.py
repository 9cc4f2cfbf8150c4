"""Checks one-hand Yahtzee, from a log of its output or by playing the program.

In this game, five dice lettered a to e are rolled three times. After each roll the program names
the best hand, and between rolls the player types the letters of the dice to roll again.

For any output:
    patterns.py         recognises single lines: dice, hands and questions
    parse.py            turns the lines into games
    checks.py           judges each game

For a program:
    scripts.py          chooses the answers and the dice for each game
    playing.py          plays a game from its script
    program.py          decides which games to play
    trial.py            collects the games that were played
    program_checks.py   judges all the games together
"""

from diceshell.checker.judging.exercise import Exercise
from diceshell.checker.judging.yahtzee import checks, parse, patterns, program, program_checks
from diceshell.checker.reporting.requirement import requirements_in

EXERCISE = Exercise(
    name="yahtzee",
    recognises=patterns.is_surely_yahtzee,
    evidence=parse.read_games,
    requirements=requirements_in(checks),
    try_out=program.try_out,
    program_requirements=requirements_in(program_checks),
)
