"""The commands that set up a table, play its games and report on them."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from diceshell.common.errors import DiceError, closest_match, join_words, quoted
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
from diceshell.shell.core.words import as_typed
from diceshell.shell.games import GAMES
from diceshell.shell.games.gutsy import commands as gutsy
from diceshell.shell.games.one_hand import commands as one_hand
from diceshell.shell.games.one_hand import statistics as one_hand_statistics
from diceshell.shell.games.scorecard import commands as scorecard
from diceshell.shell.tables import runs, seating, stepwise

_EMPTY_TABLES = [game.empty_table for game in GAMES if game.empty_table]
_MOST_GAMES_SHOWN = 100
_NUMBER = r"[-+.]?\d.*"


@command(
    name="new",
    group="First steps",
    syntax="GAME",
    summary=f"open an empty {join_words(table.name for table in _EMPTY_TABLES)} table",
    details="It replaces the current table. new yahtzee is the same as yahtzee.",
    example="new gutsy",
    max_words=1,
    forms=[gutsy.new, one_hand.new, scorecard.new],
)
def new(context: Context, arguments: Arguments) -> None:
    """Raise an error, because no game was named."""
    ways = join_words(sorted(f"new {game.name}" for game in GAMES))
    raise DiceError(f"too few words; type {ways}")


def _name_and_strategy(
    words: list[str], examples: Collection[str], defined: Collection[str], levels: Collection[str]
) -> tuple[str, str]:
    """Split the words of `addplayer` into a name and a strategy, which is "" if none is given.

    A name may have several words, so the last word is a strategy only if it looks like one:

        Mary Ann 20    gives ("Mary Ann", "20")
        Mary Ann       gives ("Mary Ann", "")
        Amy hold 20    gives ("Amy", "hold20")
        Amy optimul    raises DiceError, which suggests optimal
        Amy Hard       raises DiceError, since Hard could be a surname or a level

    Args:
        words: The plain words after `addplayer`.
        examples: An example of each built-in strategy, such as `20`, `hold20` and `optimal`.
        defined: The names of the user's own strategies.
        levels: The difficulty levels, such as `easy`.
    """
    if len(words) < 2:
        return " ".join(words), ""
    *name, last = words
    # The example hold20 has the stem hold, and the example 20 has an empty one.
    by_stem = {example.rstrip("0123456789"): example for example in examples}
    numbered = [stem for stem, example in by_stem.items() if stem != example]
    if len(name) > 1 and name[-1].lower() in numbered and re.fullmatch(_NUMBER, last):
        return " ".join(name[:-1]), name[-1] + last
    if last.istitle() and last.lower() in levels:
        raise DiceError(
            f"{last} could be a level or part of the name; type addplayer {' '.join(name)} "
            f"{last.lower()} for a computer, or else addplayer {as_typed(' '.join(words))}"
        )
    is_numbered = re.fullmatch(f"(?i)({'|'.join(numbered)}){_NUMBER}", last)
    if is_numbered or last.lower() in (*examples, *defined, *levels):
        return " ".join(name), last
    by_stem |= {word: word for word in defined}
    if guess := closest_match(last.rstrip("0123456789"), by_stem, cutoff=0.75):
        raise DiceError(
            f"{quoted(last)} is not a strategy; did you mean {by_stem[guess]}? "
            "If it is part of the name, put the whole name in quotes"
        )
    return " ".join(words), ""


def _strategies(context: Context, words: Sequence[str]) -> Choices:
    """Complete the table's strategies, once a name has been typed."""
    session = context.state.session or _EMPTY_TABLES[0]
    strategies = session.opponent_choices(context.state.strategies)
    return strategies if words and words[-1].lower() not in strategies else {}


def _strategy_help(table: Session) -> str:
    """Return the list of one game's strategies for `help addplayer`."""
    rows = (f"\n    {word:9}{meaning}" for word, meaning in table.strategies.items())
    return f"\n\n  {table.name.capitalize()}{''.join(rows)}"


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
    """Seat a player, asking for what is missing."""
    session = context.state.session or _EMPTY_TABLES[0]
    taken = session.table.names
    check_room(len(taken) + 1)
    defined = context.state.strategies
    examples = [word for table in _EMPTY_TABLES for word in table.strategies]
    name, strategy = _name_and_strategy(arguments.words, examples, defined, session.levels)
    name = seating.unused_name(name, taken) if arguments.words else seating.ask_name(context, taken)

    def seat_with(word: str) -> Session:
        return session.with_players([*session.players, (name, word)], defined)

    if strategy or not session.strategy_question:
        joined = seat_with(strategy or HUMAN)
    else:
        choices = session.opponent_choices(defined)
        question = Question(session.strategy_question, "a strategy, such as 20", choices)
        joined = ask(context, question, seat_with)
    _, word = joined.players[-1]
    seating.replace_session(context, joined, f"Added {name} ({word}) in seat {len(taken) + 1}.")
    if joined.seating_note:
        context.out.note(joined.seating_note)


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
