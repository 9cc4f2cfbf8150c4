"""The games, a folder for each. The folders use the same file names for the same jobs.

__init__.py     its `Game`
session.py      how it is played
simulator.py    how many games are played quickly
text.py         what it prints, and its rules in words
board.py        what the prompt shows while it is played
saving.py       its part of a save file
commands.py     its commands for playing
advice.py       its commands for exact answers, and in advice_text.py what they print
"""

from diceshell.shell.games import gutsy, one_hand, scorecard

GAMES = (gutsy.GAME, one_hand.GAME, scorecard.GAME)
