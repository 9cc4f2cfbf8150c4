"""Commands that play a table's games and report on them: run and stats."""

from dataclasses import replace
from pathlib import Path

from diceshell import gutsy
from diceshell.common.errors import DiceError, choose
from diceshell.common.limits import MAX_GAME_NUMBER, MAX_GAMES
from diceshell.common.numbers import parse_count
from diceshell.render import gutsy_answers
from diceshell.render import one_hand as one_hand_text
from diceshell.shell.command import FORCE, JSON, Call, Command, Option, first_word, paths
from diceshell.shell.commands.options import SHOW_OPTION, show_level
from diceshell.shell.commands.rulebook import GAMES
from diceshell.shell.context import Context
from diceshell.shell.tables import stepwise
from diceshell.shell.tables.automatic import run_automatic
from diceshell.shell.tables.gutsy import GutsySitting
from diceshell.yahtzee.hands import HANDS

_MOST_GAMES_SHOWN = 100


def parse_games(text: str) -> int:
    """Read a typed number of games."""
    return parse_count(text, "the number of games", 1, MAX_GAMES)


def _goes_stepwise(context: Context) -> bool:
    """Whether the games need someone to decide or to throw."""
    return context.state.table.has_human or context.state.settings.dice == "manual"


def run_games(context: Context, games: int, show: str, csv_path: Path | None = None) -> None:
    """Play games at the current table."""
    if context.state.dice.games + games > MAX_GAME_NUMBER:
        raise DiceError("this seed's games are used up; choose another with seed N")
    stepwise.prepare(context)
    if _goes_stepwise(context):
        stepwise.start_run(context, games, show)
    else:
        run_automatic(context, games, show, csv_path)


def _resume(context: Context, call: Call) -> None:
    """Carry on with a game that was left waiting for real dice."""
    sitting = context.state.table
    if sitting.game is not None and sitting.game.awaits_human:
        _, moves = sitting.situation(sitting.game, context.state.settings.style)
        raise DiceError(f"a game is in progress; type {moves}, or open a new table")
    call.only("a game in progress", "--show")
    call.needs(0, "a game is in progress, and run alone carries on with it")
    sitting = replace(sitting, show=show_level(call, sitting.show))
    context.state = context.state._replace(sitting=sitting)
    stepwise.prepare(context)
    stepwise.carry_on(context)


def _run(context: Context, call: Call) -> None:
    """Play games."""
    games = parse_games(call.words[0]) if call.words else 1
    if not (context.state.sitting and context.state.sitting.players):
        raise DiceError("there are no players yet; seat one with addplayer, as in addplayer Amy 20")
    if context.state.table.game is not None:
        _resume(context, call)
        return
    too_many = games > _MOST_GAMES_SHOWN and not _goes_stepwise(context)
    show, csv_path = show_level(call, "final" if too_many else "turns"), None
    if call.has("--csv"):
        if _goes_stepwise(context):
            raise DiceError("--csv needs automatic players and automatic dice; leave it out")
        csv_path = context.files.to_write(call.value("--csv"), call.has("--force"))
    run_games(context, games, show, csv_path)
    if too_many and not call.has("--show"):
        context.out.note("Only the final results are shown; --show turns prints every turn.")


def _hand_statistics(context: Context, call: Call) -> None:
    """Count the final hands of the one-hand game."""
    call.only("stats yahtzee", "--json")
    counts = context.state.hands
    if call.has("--json"):
        hands = {word: counts[hand] for word, hand in HANDS.items()}
        context.out.write_json({"game": "yahtzee", "games": sum(counts), "hands": hands})
    elif any(counts):
        context.out.write(one_hand_text.statistics_text(counts, context.out.screen))
    else:
        context.out.write("No hands finished yet; yahtzee deals one.\n")


def _detail(context: Context, sitting: GutsySitting, as_json: bool) -> None:
    """Set Gutsy's figures beside their intervals and exact values."""
    try:
        with context.progress("Solving") as progress:
            odds = gutsy.odds(sitting.table, progress=progress)
    except DiceError:
        odds = None
    if as_json:
        detail = gutsy_answers.detail_json(sitting.statistics, odds)
        context.out.write_json(sitting.statistics_json() | {"detail": detail})
        return
    style, screen = context.state.settings.style, context.out.screen
    context.out.write(
        gutsy_answers.detail_text(sitting.table, sitting.statistics, odds, style, screen)
    )


def _stats(context: Context, call: Call) -> None:
    """Report on the games so far."""
    state = context.state
    game = choose("game", call.words[0], GAMES) if call.words else ""
    if game == "yahtzee" or (not game and state.sitting is None and state.dice.hands):
        _hand_statistics(context, call)
        return
    sitting = state.table
    if game and game != sitting.name:
        raise DiceError(f"the current table plays {sitting.name}; type stats alone")
    if not isinstance(sitting, GutsySitting):
        call.only("a scorecard table", "--json")
    elif call.has("--detail") and sitting.statistics.games:
        _detail(context, sitting, call.has("--json"))
        return
    if call.has("--json"):
        context.out.write_json(sitting.statistics_json())
    elif sitting.statistics.games:
        context.out.write(sitting.statistics_text(state.settings.style, context.out.screen))
    else:
        context.out.write("No games finished yet; run plays one.\n")


COMMANDS = (
    Command(
        "run",
        "[GAMES]",
        "play games at the table",
        "run 1e6",
        _run,
        most=1,
        options=(SHOW_OPTION, Option("--csv", "write a row for each game", "FILE", paths), FORCE),
        details="The default is one game. Runs add up, and Ctrl-C keeps every finished game. "
        f"Up to {_MOST_GAMES_SHOWN} games show every turn, and more only the final results.",
    ),
    Command(
        "stats",
        "[yahtzee]",
        "report on the games so far",
        "stats --detail",
        _stats,
        most=1,
        options=(Option("--detail", "Gutsy: add intervals, exact values and a die test"), JSON),
        offer=first_word({"yahtzee": "the final hands of the one-hand game"}),
    ),
)
