"""Gutsy in the shell."""

from diceshell.shell.core.game import Game, TableGame
from diceshell.shell.games.gutsy import advice, board, commands, saving, strategies, text
from diceshell.shell.games.gutsy.session import NAME, GutsySession
from diceshell.shell.games.gutsy.simulator import GutsySimulator

GAME = Game(
    name=NAME,
    summary=text.SUMMARY,
    rules=text.RULES,
    modules=[commands, advice, strategies],
    encode=saving.encode,
    decode=saving.decode,
    guide=text.GUIDE,
    status=board.status,
    board=board.board,
    table=TableGame(GutsySession.open(), text.GutsyText, saving.GutsySaving(), GutsySimulator),
)
