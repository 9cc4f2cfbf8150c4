"""Scorecard Yahtzee in the shell."""

from diceshell.shell.core.game import Game, TableGame
from diceshell.shell.games.scorecard import advice, board, commands, text
from diceshell.shell.games.scorecard.saving import ScorecardSaving
from diceshell.shell.games.scorecard.session import NAME, ScorecardSession
from diceshell.shell.games.scorecard.simulator import ScorecardSimulator

GAME = Game(
    name=NAME,
    summary=text.SUMMARY,
    rules=text.RULES,
    modules=[commands, advice],
    guide=text.GUIDE,
    status=board.status,
    board=board.board,
    table=TableGame(
        ScorecardSession.open(), text.ScorecardText, ScorecardSaving(), ScorecardSimulator
    ),
    shortcut=commands.shortcut,
    shortcut_choices=commands.shortcut_choices,
)
