"""The commands that set up a table, play its games and report on them."""

from collections.abc import Sequence
from dataclasses import replace

from diceshell.common.errors import DiceError, join_words, quoted
from diceshell.common.names import check_room
from diceshell.render.layout import columns, shown_names
from diceshell.shell.core.arguments import (
    FORCE,
    Arguments,
    Choices,
    CommandOption,
    file_names,
    read_destination,
)
from diceshell.shell.core.command import command
from diceshell.shell.core.context import Context, Question
from diceshell.shell.core.engine import HUMAN
from diceshell.shell.core.questions import ask
from diceshell.shell.core.session import Session
from diceshell.shell.games import GAMES
from diceshell.shell.games.gutsy import commands as gutsy
from diceshell.shell.games.one_hand import statistics as one_hand_statistics
from diceshell.shell.games.scorecard import commands as scorecard
from diceshell.shell.tables import runs, seating, stepwise
from diceshell.shell.tables.new_players import PlayerReader

_EMPTY_TABLES = [game.empty_table for game in GAMES if game.empty_table]
_MOST_GAMES_SHOWN = 100


@command(
    name="new",
    group="First steps",
    syntax="GAME",
    summary=f"open an empty {join_words(table.name for table in _EMPTY_TABLES)} table",
    details="It replaces the current table. new yahtzee is the same as yahtzee.",
    example="new gutsy",
    max_words=1,
    forms=[game.new for game in GAMES],
)
def new(context: Context, arguments: Arguments) -> None:
    """Raise an error, because no game was named."""
    ways = join_words(sorted(f"new {game.name}" for game in GAMES))
    raise DiceError(f"too few words; type {ways}")


def _strategies(context: Context, words: Sequence[str]) -> Choices:
    """Complete the table's strategies, once a name has been typed."""
    session = context.state.session or _EMPTY_TABLES[0]
    strategies = session.opponent_choices(context.state.strategies)
    return strategies if words and words[-1].lower() not in strategies else {}


def _strategy_help(table: Session) -> str:
    """Return the list of one game's strategies for `help addplayer`."""
    rows = (f"\n    {word:9}{meaning}" for word, meaning in table.strategies.items())
    return f"\n\n  {table.name.capitalize()}{''.join(rows)}"


def _ask_name(context: Context, session: Session) -> str:
    """Ask for a new player's name. A command, such as `run 10`, is not taken for one."""

    def read(answer: str) -> str:
        command = context.catalog.commands.get(answer.partition(" ")[0])
        if command and answer.startswith(command.name):
            raise DiceError(f"{command.name} is a command; if it is a name, give it a capital")
        return seating.unused_name(answer, session.table.names)

    return ask(context, seating.NAME_QUESTION, read)


def _with_player(context: Context, session: Session, name: str, strategy: str) -> Session:
    """Return `session` with one more player. If `strategy` is empty, the game may ask for one."""
    defined = context.state.strategies
    name = seating.unused_name(name, session.table.names)

    def seat_with(word: str) -> Session:
        return session.with_players([*session.players, (name, word)], defined)

    if strategy or not session.strategy_question:
        return seat_with(strategy or HUMAN)
    choices = session.opponent_choices(defined)
    question = Question(session.strategy_question, "a strategy, such as 20", choices)
    return ask(context, question, seat_with)


@command(
    name="addplayer",
    group="First steps",
    syntax="[NAME] [STRATEGY]",
    summary="seat a player",
    details="With no table, it opens a Gutsy one. What is missing is asked for; at a scorecard "
    "table the default is human." + "".join(map(_strategy_help, _EMPTY_TABLES)),
    example="addplayer Mary Ann 20",
    max_words=None,
    completer=_strategies,
)
def addplayer(context: Context, arguments: Arguments) -> None:
    """Seat one or more players, asking for what is missing. If any is refused, none is seated."""
    session = context.state.session or _EMPTY_TABLES[0]
    defined = context.state.strategies
    check_room(len(session.players) + 1)
    examples = [word for table in _EMPTY_TABLES for word in table.strategies]
    reader = PlayerReader(examples, defined, session.levels)
    newcomers = reader.players(arguments) or [(_ask_name(context, session), "")]
    confirmations = []
    notes = []
    for name, strategy in newcomers:
        if len(newcomers) > 1 and not strategy and session.strategy_question:
            raise DiceError(
                f"{quoted(name)} has no strategy; give each player one, as in addplayer Amy 20 "
                "Ben 25, or put one whole name in quotes"
            )
        session = _with_player(context, session, name, strategy)
        name, strategy = session.players[-1]
        confirmations.append(f"Added {name} ({strategy}) in seat {len(session.players)}.")
        notes.append(session.seating_note)
    seating.replace_session(context, session, *confirmations)
    for note in dict.fromkeys(filter(None, notes)):
        context.out.note(note)


@command(
    name="removeplayer",
    group="Tables",
    syntax="NAME",
    summary="take a player off the table",
    details="Changing the players restarts the statistics.",
    example="removeplayer Amy",
    max_words=None,
    completer=seating.complete_player_name,
)
def removeplayer(context: Context, arguments: Arguments) -> None:
    """Take a player off the table."""
    seated = context.session.players
    name, _ = seated.pop(seating.find_seat(context.session, arguments.words))
    seating.replace_session(
        context, context.session.with_players(seated, context.state.strategies), f"Removed {name}."
    )


@command(
    name="players", group="Tables", summary="list the players in seat order", example="players"
)
def players(context: Context, arguments: Arguments) -> None:
    """List the seats."""
    session = context.session
    if not session.players:
        context.out.write("No players yet.\n")
        return
    names = shown_names(session.table.names, context.state.settings.style)
    rows = zip(range(1, len(names) + 1), names, session.table.strategies, strict=True)
    context.out.write(columns([("Seat", "Player", session.strategy_heading), *rows], left=2))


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
    stepwise.carry_on(context)


@command(
    name="run",
    group="First steps",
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
    """Play a number of games at the table, or continue a game that is waiting for real dice."""
    games = runs.parse_games(arguments.words[0]) if arguments.words else 1
    if not (context.state.session and context.session.players):
        raise DiceError("there are no players yet; seat one with addplayer, as in addplayer Amy 20")
    if context.session.game is not None:
        _continue_game(context, arguments)
        return
    too_many = games > _MOST_GAMES_SHOWN and not runs.needs_a_person(context)
    usual_show = "final" if too_many else "turns"
    show = runs.show_level(arguments, "none" if arguments.prints_csv else usual_show)
    if arguments.has("--csv") and runs.needs_a_person(context):
        raise DiceError("--csv needs automatic players and automatic dice; leave it out")
    runs.run_games(context, games, show, read_destination(context, arguments, "--csv"))
    if show == "final" and not arguments.has("--show"):
        context.out.note("Only the final results are shown; --show turns prints every turn.")


@command(
    name="stats",
    group="First steps",
    syntax="[yahtzee]",
    summary="report on the games so far",
    details="In Gutsy, P(6) is the share of throws that showed a 6. A(20) is a player's throws for "
    "each turn that they bank, lost turns included. A(101) is the winner's own throws in a game, "
    "on average.",
    example="stats --detail",
    max_words=1,
    forms=[gutsy.stats, one_hand_statistics.stats, scorecard.stats],
)
def stats(context: Context, arguments: Arguments) -> None:
    """Print the final results again. This runs only if the game has no form of `stats`."""
    statistics = context.session.statistics
    arguments.allow_only([], f"a {context.session.name} table")
    context.out.write(context.narrator("final").final() if statistics.games else runs.NO_GAMES_YET)
