"""Gutsy in the shell."""

from diceshell.shell.core.catalog import Game
from diceshell.shell.games.gutsy import board, commands, session, text

GAME = Game(
    name=session.NAME,
    summary=text.SUMMARY,
    rules=text.RULES,
    guide=text.GUIDE,
    new=commands.new,
    commands=[
        *("gutsy", "pig", "throw", "hold", "best", "strategy", "compare"),
        *("new", "roll", "play", "stats", "odds", "hint", "review"),
    ],
    status=board.status,
    board=board.board,
    moves=commands.moves,
    roll=commands.roll,
    empty_table=session.GutsySession.open(),
    encode=session.encode_strategies,
    decode=session.decode_strategies,
)
