"""The commands for playing Gutsy."""

from collections.abc import Sequence
from contextlib import suppress

from diceshell import gutsy
from diceshell.common.errors import DiceError, closest_match
from diceshell.common.limits import MAX_GOAL, MAX_PLAYERS
from diceshell.common.names import split_off_name
from diceshell.common.numbers import parse_count, pluralize
from diceshell.gutsy.game import HOLD
from diceshell.gutsy.strategies.kinds import OPTIMAL, parse_risk
from diceshell.gutsy.table import GOAL
from diceshell.render.layout import wrap_paragraphs
from diceshell.shell.core.answers import JSON_AND_PLOT, Answer, prints_answer
from diceshell.shell.core.arguments import Arguments, Choices, CommandOption
from diceshell.shell.core.command import command, form
from diceshell.shell.core.context import Context, Question
from diceshell.shell.core.questions import ask, confirm_discard
from diceshell.shell.core.session import Move
from diceshell.shell.core.state import State
from diceshell.shell.games.gutsy import advice_text, text
from diceshell.shell.games.gutsy.real_dice import HOLD_WORDS, THROW_WORDS, is_turn
from diceshell.shell.games.gutsy.session import (
    NAME,
    GutsySession,
    current_session,
)
from diceshell.shell.tables import going_back, runs, seating, stepwise

GOAL_OPTION = CommandOption("--goal", "Gutsy: the total that wins (default 101)", "N")
# The questions of `play gutsy`.
_HOW_MANY_PLAYERS = Question(
    "Please type in the number of players: ", "a number", is_in_dialogue=True
)
_HOW_MANY_GAMES = Question("Please type in the number of games: ", "a number", is_in_dialogue=True)
_WHICH_NAME = seating.NAME_QUESTION._replace(is_in_dialogue=True)
_WHICH_RISK = Question(GutsySession.strategy_question, "a number, such as 20", is_in_dialogue=True)


@form(word=NAME, summary=text.SUMMARY, options=[GOAL_OPTION])
def new(context: Context, arguments: Arguments) -> None:
    """Open an empty table."""
    seating.open_table(context, GutsySession.open(arguments.number("--goal", 1, MAX_GOAL, GOAL)))


def _opponents(context: Context, words: Sequence[str]) -> Choices:
    """Return the Tab completions for the first word after `gutsy`: the possible opponents."""
    return {} if words else GutsySession.open().opponent_choices(context.state.strategies)


def _is_one_strategy(words: Sequence[str]) -> bool:
    """Whether the words could be a single strategy, such as `pace` or `hold 20`.

    Zero words or one word always could be. Otherwise the words are the names of several people.
    """
    if len(words) == 2:
        return words[0].lower() == HOLD and not words[1][:1].isalpha()
    return len(words) < 2


def _is_persons_name(context: Context, word: str) -> bool:
    """Whether a single word after `gutsy` should be taken as a person's name.

    It is a name unless it contains a digit, is a command, or is spelt like a strategy.
    """
    tables = context.catalog.empty_tables.values()
    strategies = [each for table in tables for each in (*table.strategies, *table.levels)]
    if closest_match(word, [*strategies, seating.MEDIUM, *context.state.strategies], cutoff=0.75):
        return False
    has_digit = any(character.isdigit() for character in word)
    return not has_digit and word.lower() not in context.catalog.commands


def _names_and_opponents(context: Context, arguments: Arguments) -> tuple[list[str], list[str]]:
    """Split the arguments of `gutsy` into people's names and computers' strategies.

    For example:

        gutsy                    [], ["optimal"]
        gutsy easy               [], ["easy"]
        gutsy Amy                ["Amy"], ["optimal"]
        gutsy Amy Ben            ["Amy", "Ben"], []
        gutsy Amy --vs pace      ["Amy"], ["pace"]
    """
    words = arguments.words
    opponents = arguments.options.get("--vs", [])
    if opponents or not _is_one_strategy(words):
        return words, opponents
    if not words or (len(words) == 1 and _is_persons_name(context, words[0])):
        return words, [str(OPTIMAL)]
    return [], [" ".join(words)]


@command(
    name=NAME,
    group="Playing the computer",
    syntax="[STRATEGY | NAME...]",
    summary="play Gutsy against the computer or each other",
    details="help gutsy lists the opponents. One name plays the computer; more play each other.",
    example="gutsy easy",
    max_words=None,
    options=[GOAL_OPTION, seating.versus_option(GutsySession.open())],
    completer=_opponents,
)
def quick_game(context: Context, arguments: Arguments) -> None:
    """Start a game with the people in the first seats."""
    names, opponents = _names_and_opponents(context, arguments)
    empty = GutsySession.open(arguments.number("--goal", 1, MAX_GOAL, GOAL))
    runs.start_quick_game(context, empty, names, opponents, NAME)


def moves(state: State) -> Choices:
    """Return the moves for Tab completion, or none unless a human is to move."""
    return dict.fromkeys(("throw", "hold", "hint", "undo"), "") if state.awaits_human(NAME) else {}


@command(name="pig", group="More for players", summary="tell how to play Pig here", example="pig")
def pig(context: Context, arguments: Arguments) -> None:
    """Explain that Pig is Gutsy with a goal of 100."""
    context.out.write(
        "Pig is Gutsy played to 100. Type gutsy --goal 100, or new gutsy --goal 100.\n"
    )


@command(
    name="throw",
    group="Playing the computer",
    summary="Gutsy: throw the die again (also t, r, or roll)",
    example="throw",
    aliases=THROW_WORDS[1:],
    is_move=True,
)
def throw(context: Context, arguments: Arguments) -> None:
    """Throw the die again."""
    session = current_session(context, "throw")
    stepwise.human_move(context, session.throw_move())


def roll(context: Context, arguments: Arguments) -> None:
    """Handle the command `roll`, which in Gutsy means `throw`."""
    arguments.require_words(0, "Gutsy has only one die, so type just roll")
    throw.handler(context, arguments)


@command(
    name="hold",
    group="Playing the computer",
    summary="Gutsy: stop and bank the turn (also h, bank, or stop)",
    example="hold",
    aliases=HOLD_WORDS[1:],
    is_move=True,
    max_words=None,
)
def hold(context: Context, arguments: Arguments) -> None:
    """Bank the turn."""
    arguments.require_words(
        0, "hold stands alone, and banks the throws so far; in Yahtzee, keep 666 holds those dice"
    )
    current_session(context, "hold")
    stepwise.human_move(context, Move(HOLD))


@form(when=lambda state: state.table_plays(NAME))
def fix(context: Context, arguments: Arguments) -> None:
    """Correct the line that was typed last, which may have its player's name before it."""
    names = context.session.table.names
    game = going_back.game_before_last_line(context)
    words = arguments.words
    if words and not words[0][:1].isdigit() and not is_turn(words[0]):
        seat, words = split_off_name(names, words)
        if seat != game.seat:
            raise DiceError(
                f"in Gutsy, fix corrects only the latest turn, which is {names[game.seat]}'s, "
                "as in fix bank 23 or fix 4 3 hold; undo takes back earlier moves"
            )
    line = " ".join(words)
    # A total stands for the whole turn, so it also replaces the turn's earlier throws.
    going_back.fix_last_line(context, line, earlier_moves=game.thrown if is_turn(line) else 0)


@form(word=NAME, summary=text.SUMMARY, options=[runs.SHOW])
def play(context: Context, arguments: Arguments) -> None:
    """Print the rules, ask for the players and the number of games, and play those games."""
    show = runs.show_level(arguments, "turns")
    confirm_discard(context)
    context.out.write(wrap_paragraphs(text.RULES, context.out.screen) + "\n")
    seats = ask(
        context,
        _HOW_MANY_PLAYERS,
        lambda answer: parse_count(answer, "the number of players", 1, MAX_PLAYERS),
    )
    games = ask(context, _HOW_MANY_GAMES, runs.parse_games)
    players: dict[str, str] = {}
    for seat in range(1, seats + 1):
        context.out.write(f"Player {seat}:\n")
        name = ask(context, _WHICH_NAME, lambda answer: seating.unused_name(answer, list(players)))
        players[name] = str(ask(context, _WHICH_RISK, parse_risk))
    context.state = context.state._replace(session=GutsySession.open(players=players.items()))
    runs.run_games(context, games, show)


@form(
    word=NAME,
    when=lambda state: state.table_plays(NAME),
    summary="the games at a Gutsy table",
    options=[
        CommandOption("--detail", "Gutsy: add intervals, exact values and a die test"),
        *JSON_AND_PLOT,
    ],
)
@prints_answer
def stats(context: Context, arguments: Arguments) -> Answer:
    """Report the statistics so far. `--detail` adds confidence intervals and exact values."""
    session = seating.reported_session(context, GutsySession)
    style = context.state.settings.style
    table = session.table
    counts = session.statistics
    document = text.statistics_json(table, counts)
    if not counts.games:
        return Answer(runs.NO_GAMES_YET, document)
    plot = runs.wins_plot(context)
    note = ""
    if counts.games_without_faces:
        games = pluralize(counts.games_without_faces, "game")
        note = f"The P and A figures leave out {games} in which a turn had no faces."
    if not arguments.has("--detail"):
        return Answer(session.narrator(style, "final").final(), document, plot, note=note)
    odds = None
    # Some tables have no exact answer, and then that column stays empty.
    with suppress(DiceError), context.progress() as progress:
        odds = gutsy.odds(table, progress=progress)
    detail = advice_text.detail_text(table, counts, odds, style, context.out.screen)
    document |= {"detail": advice_text.detail_json(counts, odds)}
    return Answer(detail, document, plot, note=note)
