"""Gathers the games and the commands."""

from functools import partial

from diceshell.shell.core.context import Catalog


def load_catalog() -> Catalog:
    """Import every command and game, and return them."""
    # These imports take a third as long as prompt_toolkit's, so the first prompt does not wait.
    from diceshell.shell.commands import (
        advice,
        checking,
        dice,
        files,
        help,
        moves,
        players,
        runs,
        terminal,
    )
    from diceshell.shell.core import command, saves
    from diceshell.shell.games import GAMES

    of_games = [module for game in GAMES for module in game.modules]
    modules = [players, runs, *of_games, moves, advice, dice, files, checking, help, terminal]
    games = {game.name: game for game in GAMES}
    return Catalog(games, command.collect_commands(modules), partial(saves.encode, games=games))
