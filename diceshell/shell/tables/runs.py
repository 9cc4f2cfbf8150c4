"""Starts a run of games, choosing between automatic.py and stepwise.py to play it."""

from collections.abc import Sequence
from dataclasses import replace

from diceshell.common.errors import DiceError
from diceshell.common.limits import MAX_GAME_NUMBER, MAX_GAMES
from diceshell.common.numbers import parse_count
from diceshell.common.writing import Destination
from diceshell.render.layout import SHOW_LEVELS
from diceshell.render.plots import Plot, shares_plot
from diceshell.shell.core.arguments import Arguments, CommandOption, one_of
from diceshell.shell.core.context import Context
from diceshell.shell.core.questions import confirm_discard
from diceshell.shell.core.session import Session
from diceshell.shell.tables import seating, stepwise
from diceshell.shell.tables.automatic import run_automatic

SHOW = CommandOption("--show", ", ".join(SHOW_LEVELS), "LEVEL", one_of(SHOW_LEVELS))
NO_GAMES_YET = "No games finished yet; run plays one.\n"


def show_level(arguments: Arguments, default: str) -> str:
    """Return the value of `--show`."""
    return arguments.choice("--show", "level", SHOW_LEVELS, default)


def parse_games(text: str) -> int:
    """Parse a number of games that the user typed."""
    return parse_count(text, "the number of games", 1, MAX_GAMES)


def needs_a_person(context: Context) -> bool:
    """Whether a run needs input from the user, because a human is seated or the dice are real."""
    return context.session.has_human or context.state.settings.dice == "manual"


def run_games(context: Context, games: int, show: str, csv_file: Destination | None = None) -> None:
    """Start a run at the current table. If a human is seated, return at their first choice.

    Args:
        context: The running shell.
        games: How many games to play.
        show: The `--show` level, which says how much to print.
        csv_file: Where to write a row for each game. Only a fully automatic run uses it.
    """
    if context.state.dice.games + games > MAX_GAME_NUMBER:
        raise DiceError("this seed's games are used up; choose another with seed N")
    stepwise.prepare(context)
    if needs_a_person(context):
        stepwise.start_run(context, games, show)
    else:
        run_automatic(context, games, show, csv_file)


def start_quick_game(
    context: Context, empty: Session, names: Sequence[str], opponents: Sequence[str], command: str
) -> None:
    """Seat a table and start one game, as `gutsy Amy` and `yahtzee full Amy` do.

    If the players and rules are the same as at the current table, its statistics are kept.

    Args:
        context: The running shell.
        empty: A table with the right rules and no players.
        names: The names of the people to seat.
        opponents: The strategy of each computer player to seat.
        command: The words typed before the names, such as `yahtzee full`. They are used to suggest
            a corrected command if a name looks like a mistake.
    """
    session = seating.quick_table(context, empty, names, opponents)
    seating.refuse_mistaken_names(context, session, command)
    confirm_discard(context)
    old = context.state.session
    if old is not None and old.table == session.table:
        session = replace(session, statistics=old.statistics)
    elif old is not None and old.players:
        context.out.note("This replaces the earlier table and its statistics.")
    seating.introduce_players(context, session)
    context.state = context.state._replace(session=session)
    run_games(context, 1, "turns")


def wins_plot(context: Context) -> Plot:
    """Return a plot of each seat's share of the wins at the current table."""
    session = context.session
    seats = zip(context.player_names(), session.table.strategies, session.wins, strict=True)
    counts = {f"{name} ({strategy})": won for name, strategy, won in seats}
    return shares_plot("Wins", "Player (strategy), in seat order", counts, session.statistics.games)
