"""The three games as the shell presents them: gutsy/, one_hand/ and scorecard/.

The rules are elsewhere, in `diceshell.gutsy` and `diceshell.yahtzee`. These folders add the
commands and the output. The two table games, Gutsy and scorecard Yahtzee, share a layout:

    __init__.py      the `Game` object that describes the game to the shell
    session.py       playing one move at a time, and saving
    automatic.py     playing a run that needs no input from the user
    real_dice.py     parsing what people type when they use real dice
    text.py          the game's output, and its rules in words
    board.py         what the prompt shows during a game
    commands.py      the commands for playing
    advice.py        the commands for exact answers, such as `hint`, `odds` and `review`
    advice_text.py   the output of those commands
    lessons.py       explanations of a player's mistakes

One-hand Yahtzee has no table, so it needs fewer modules. five_dice.py has what the two Yahtzee
games share.
"""

from diceshell.shell.games import gutsy, one_hand, scorecard

GAMES = (gutsy.GAME, one_hand.GAME, scorecard.GAME)
