"""The games. One-hand Yahtzee fits in a file. The table games have a folder each, alike inside.

__init__.py     its `Game`
session.py      how it is played a move at a time, and how it is saved
automatic.py    how it plays a run that needs nobody
text.py         what it prints, and its rules in words
board.py        what the prompt shows while it is played
commands.py     its commands for playing
advice.py       its commands for exact answers, and in advice_text.py what they print
"""

from diceshell.shell.games import gutsy, one_hand, scorecard

GAMES = (gutsy.GAME, one_hand.GAME, scorecard.GAME)
