"""Builds the catalog of the shell's commands and games. A new command must be listed here."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from diceshell.shell.core.catalog import Catalog
    from diceshell.shell.core.command import Command, Form


def load_catalog(
    more_commands: "Sequence[Command]" = (), more_forms: "Mapping[str, Form] | None" = None
) -> "Catalog":
    """Import every command and game, and return them as a Catalog.

    Args:
        more_commands: Commands from outside the shell, which come after its own.
        more_forms: A further form for some of the shell's own commands, by the command's name.
    """
    # These imports are slow (a third of prompt_toolkit's time). Doing them here, on first use,
    # lets the first prompt appear sooner.
    from diceshell.shell.commands import (
        advice,
        dice,
        files,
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
        *more_commands,
    ]
    by_name: dict[str, Command] = {}
    for command in commands:
        if more_forms and command.name in more_forms:
            command = command.with_form(more_forms[command.name])
        by_name |= dict.fromkeys((command.name, *command.aliases), command)
    games = {game.name: game for game in GAMES}
    return catalog.Catalog(games, by_name, partial(saves.encode, games=games))
