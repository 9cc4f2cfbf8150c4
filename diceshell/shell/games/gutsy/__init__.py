"""Gutsy in the shell."""

from diceshell.shell.core.game import Game, TableGame
from diceshell.shell.games.gutsy import advice, board, commands, text
from diceshell.shell.games.gutsy.saving import GutsySaving
from diceshell.shell.games.gutsy.session import NAME, GutsySession
from diceshell.shell.games.gutsy.simulator import GutsySimulator

GAME = Game(
    name=NAME,
    summary=text.SUMMARY,
    rules=text.RULES,
    modules=[commands, advice],
    guide=text.GUIDE,
    status=board.status,
    board=board.board,
    table=TableGame(GutsySession.open(), text.GutsyText, GutsySaving(), GutsySimulator),
)
