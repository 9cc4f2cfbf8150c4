"""The commands that set up a table: new, addplayer, removeplayer and players."""

import re
from collections.abc import Collection, Sequence

from diceshell.common.errors import DiceError, closest_match, join_words, quoted
from diceshell.common.names import check_room
from diceshell.render.layout import columns, shown_names
from diceshell.shell.core.arguments import Arguments, Choices
from diceshell.shell.core.command import command
from diceshell.shell.core.context import Context
from diceshell.shell.core.session import HUMAN, AnySession
from diceshell.shell.games import GAMES
from diceshell.shell.tables import seating

_EMPTY_TABLES = [game.table.empty_session for game in GAMES if game.table]
_NUMBER = r"[-+.]?\d.*"


@command(
    name="new",
    group="Tables",
    syntax="GAME",
    summary=f"open an empty {join_words(table.name for table in _EMPTY_TABLES)} table",
    details="It replaces the current table. new yahtzee is the same as yahtzee.",
    example="new gutsy",
    max_words=1,
)
def new(context: Context, arguments: Arguments) -> None:
    """Refuse, since no game was named. Each game has a form of this command."""
    ways = join_words(sorted(f"new {game.name}" for game in GAMES))
    raise DiceError(f"too few words; type {ways}")


def _name_and_strategy(
    words: list[str], examples: Collection[str], defined: Collection[str]
) -> tuple[str, str]:
    """Split off the last word if it is meant as a strategy, refusing a near miss."""
    if len(words) < 2:
        return " ".join(words), ""
    *name, last = words
    # The example hold20 has the stem hold, and the example 20 has an empty one.
    by_stem = {example.rstrip("0123456789"): example for example in examples}
    numbered = [stem for stem, example in by_stem.items() if stem != example]
    if len(name) > 1 and name[-1].lower() in numbered and re.fullmatch(_NUMBER, last):
        return " ".join(name[:-1]), name[-1] + last
    if last.lower() in (*examples, *defined) or re.fullmatch(
        f"(?i)({'|'.join(numbered)}){_NUMBER}", last
    ):
        return " ".join(name), last
    by_stem |= {word: word for word in defined}
    if guess := closest_match(last.rstrip("0123456789"), by_stem, cutoff=0.75):
        raise DiceError(
            f"{quoted(last)} is not a strategy; did you mean {by_stem[guess]}? "
            "If it is part of the name, put the whole name in quotes"
        )
    return " ".join(words), ""


def _strategies(context: Context, words: Sequence[str]) -> Choices:
    """Offer the table's strategies once there is a name."""
    strategies = (context.state.session or _EMPTY_TABLES[0]).strategy_choices(
        context.state.strategies
    )
    return strategies if words and words[-1].lower() not in strategies else {}


def _strategy_help(table: AnySession) -> str:
    """List one game's strategies."""
    rows = (f"\n    {word:9}{meaning}" for word, meaning in table.strategies.items())
    return f"\n\n  {table.name.capitalize()}{''.join(rows)}"


@command(
    name="addplayer",
    group="Tables",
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
    name, strategy = _name_and_strategy(arguments.words, examples, defined)
    name = seating.unused_name(name, taken) if arguments.words else seating.ask_name(context, taken)

    def seat_with(word: str) -> AnySession:
        return session.with_players([*session.players, (name, word)], defined)

    if strategy or not session.strategy_question:
        joined = seat_with(strategy or HUMAN)
    else:
        joined = context.ask(session.strategy_question, seat_with)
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
    completer=seating.player_names,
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
