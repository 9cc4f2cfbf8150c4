"""Scorecard Yahtzee in the shell."""

from diceshell.shell.core.catalog import Game
from diceshell.shell.games.scorecard import board, commands, session, text

GAME = Game(
    name=session.NAME,
    summary=text.SUMMARY,
    rules=text.RULES,
    guide=text.GUIDE,
    new=commands.new,
    commands=[
        *("score", "card", "new", "yahtzee", "reroll", "roll", "keep"),
        *("stats", "hint", "review", "odds"),
    ],
    status=board.status,
    board=board.board,
    empty_table=session.ScorecardSession.open(),
    shortcut=commands.shortcut,
    moves=commands.moves,
    roll=commands.roll,
)
