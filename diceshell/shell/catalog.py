"""Builds the catalog of every command and game. A new command must be added to the list here."""

from functools import partial
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from diceshell.shell.core.catalog import Catalog


def load_catalog() -> "Catalog":
    """Import every command and game, and return them as a Catalog."""
    # These imports are slow (a third of prompt_toolkit's time). Doing them here, on first use,
    # lets the first prompt appear sooner.
    from diceshell.shell.commands import (
        advice,
        checking,
        dice,
        files,
        grading,
        help,
        moves,
        practice,
        records,
        replaying,
        resuming,
        tables,
    )
    from diceshell.shell.core import catalog, saves
    from diceshell.shell.games import GAMES
    from diceshell.shell.games.gutsy import advice as gutsy_advice
    from diceshell.shell.games.gutsy import commands as gutsy
    from diceshell.shell.games.gutsy import strategies
    from diceshell.shell.games.scorecard import commands as scorecard

    # `help` lists them in this order.
    commands = [
        tables.new,
        tables.addplayer,
        tables.run,
        tables.stats,
        moves.yahtzee,
        moves.reroll,
        replaying.replay,
        gutsy.quick_game,
        gutsy.throw,
        gutsy.hold,
        moves.keep,
        scorecard.score,
        advice.hint,
        scorecard.card,
        moves.undo,
        practice.coach,
        advice.review,
        records.records,
        practice.retry,
        moves.roll,
        moves.fix,
        moves.play,
        gutsy.pig,
        tables.removeplayer,
        tables.players,
        advice.odds,
        gutsy_advice.best,
        strategies.strategy,
        strategies.compare,
        dice.seed,
        dice.rig,
        dice.set_setting,
        files.save,
        files.load,
        resuming.resume,
        files.record,
        files.source,
        help.show_help,
        help.rules,
        help.history,
        help.clear,
        help.leave,
        checking.check,
        grading.grade,
    ]
    by_name = {name: each for each in commands for name in (each.name, *each.aliases)}
    games = {game.name: game for game in GAMES}
    return catalog.Catalog(games, by_name, partial(saves.encode, games=games))
