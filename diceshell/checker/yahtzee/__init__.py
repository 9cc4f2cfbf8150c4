"""Checks one-hand Yahtzee: parse.py turns lines into games, and checks.py judges each game."""

from diceshell.checker.exercise import Exercise
from diceshell.checker.requirement import requirements_in
from diceshell.checker.yahtzee import checks, parse, patterns

EXERCISE = Exercise(
    name="yahtzee",
    summary="one hand: five dice, three rolls",
    recognises=lambda text: bool(patterns.lettered_dice(text) or patterns.split_question(text)),
    evidence=parse.read_games,
    requirements=requirements_in(checks),
)
