"""The commands that play a table's games and report on them: run and stats."""

from dataclasses import replace

from diceshell.common.errors import DiceError
from diceshell.shell.core.arguments import FORCE, Arguments, CommandOption, file_names
from diceshell.shell.core.command import command
from diceshell.shell.core.context import Context
from diceshell.shell.tables import runs, stepwise

_MOST_GAMES_SHOWN = 100


def _continue_game(context: Context, arguments: Arguments) -> None:
    """Carry on with a game that was left waiting for real dice."""
    session = context.session
    if session.game is not None and session.game.awaits_human:
        moves = context.statuses[-1].moves
        raise DiceError(f"a game is in progress; type {moves}, or open a new table")
    arguments.allow_only(["--show"], "a game in progress")
    arguments.require_words(0, "a game is in progress, and run alone carries on with it")
    session = replace(session, show=runs.show_level(arguments, session.show))
    context.state = context.state._replace(session=session)
    stepwise.prepare(context)
    stepwise.play_on(context)


@command(
    name="run",
    group="Tables",
    syntax="[GAMES]",
    summary="play games at the table",
    details="The default is one game. Runs add up, and Ctrl-C keeps every finished game. "
    f"Up to {_MOST_GAMES_SHOWN} games show every turn, and more only the final results.",
    example="run 1e6",
    max_words=1,
    options=[
        runs.SHOW,
        CommandOption("--csv", "write a row for each game", "FILE", file_names, writes=True),
        FORCE,
    ],
)
def run(context: Context, arguments: Arguments) -> None:
    """Play games."""
    games = runs.parse_games(arguments.words[0]) if arguments.words else 1
    if not (context.state.session and context.session.players):
        raise DiceError("there are no players yet; seat one with addplayer, as in addplayer Amy 20")
    if context.session.game is not None:
        _continue_game(context, arguments)
        return
    too_many = games > _MOST_GAMES_SHOWN and not runs.needs_a_person(context)
    show, csv_path = runs.show_level(arguments, "final" if too_many else "turns"), None
    if arguments.has("--csv"):
        if runs.needs_a_person(context):
            raise DiceError("--csv needs automatic players and automatic dice; leave it out")
        csv_path = context.files.to_write(arguments.value("--csv"), arguments.has("--force"))
    runs.run_games(context, games, show, csv_path)
    if too_many and not arguments.has("--show"):
        context.out.note("Only the final results are shown; --show turns prints every turn.")


@command(
    name="stats",
    group="Tables",
    syntax="[yahtzee]",
    summary="report on the games so far",
    example="stats --detail",
    max_words=1,
)
def stats(context: Context, arguments: Arguments) -> None:
    """Print the final results again, for a game that has no form of this command."""
    statistics = context.session.statistics
    arguments.allow_only([], f"a {context.session.name} table")
    final = context.narrator("final").final(statistics) if statistics.games else runs.NO_GAMES_YET
    context.out.write(final)
