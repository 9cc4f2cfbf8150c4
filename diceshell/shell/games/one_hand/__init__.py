"""One-hand Yahtzee in the shell."""

from diceshell.shell.core.game import Game
from diceshell.shell.games.one_hand import advice, board, commands, saving, text
from diceshell.shell.games.one_hand.session import NAME

GAME = Game(
    name=NAME,
    summary=text.SUMMARY,
    rules=text.RULES,
    modules=[commands, advice],
    guide=text.GUIDE,
    status=board.status,
    board=board.board,
    shortcut=commands.shortcut,
    encode=saving.encode,
    decode=saving.decode,
)
