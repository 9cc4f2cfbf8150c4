"""The commands for playing scorecard Yahtzee."""

from collections.abc import Sequence

from diceshell.common.errors import DiceError
from diceshell.shell.core.answers import JSON_AND_PLOT, Answer, prints_answer
from diceshell.shell.core.arguments import JSON, Arguments, Choices, CommandOption, one_of
from diceshell.shell.core.command import command, form
from diceshell.shell.core.context import Context
from diceshell.shell.core.session import HUMAN, Move
from diceshell.shell.core.state import State
from diceshell.shell.games.five_dice import (
    is_letters,
    keep_choices,
    letter_choices,
    letters_not_kept,
)
from diceshell.shell.games.scorecard import statistics_text, text
from diceshell.shell.games.scorecard.session import NAME, ScorecardSession, current_session
from diceshell.shell.tables import runs, seating, stepwise
from diceshell.yahtzee.boxes import SHORT_NAMES, box_named, parse_box
from diceshell.yahtzee.card import JOKER_RULES
from diceshell.yahtzee.game import GameInProgress
from diceshell.yahtzee.hands import LETTERS, parse_letters

JOKER = CommandOption("--joker", "scorecard: forced (default) or free", "RULE", one_of(JOKER_RULES))


def joker_rule(arguments: Arguments) -> str:
    """Return the value of `--joker`."""
    return arguments.choice("--joker", "joker rule", JOKER_RULES, "forced")


def _awaited_game(state: State) -> GameInProgress | None:
    """Return the scorecard game, if a human is to move in one."""
    game = state.session.game if state.session and state.table_plays(NAME) else None
    return game if game is not None and game.awaits_human else None


def shortcut(state: State, line: str) -> str:
    """Take bare letters for a reroll, and the bare name of a box for scoring it."""
    if not _awaited_game(state):
        return ""
    return "reroll" if is_letters(line) else "score" if box_named(line) else ""


def shortcut_choices(state: State) -> Choices:
    """Offer the boxes that may be scored now, with their points and their short names."""
    game, choices = _awaited_game(state), {}
    for option in game.scores if game else []:
        if option.box == "yahtzee" and not option.points:
            continue  # Typed alone, that word would deal a hand.
        choices[option.box] = f"scores {text.score_text(option)}"
        if short := SHORT_NAMES.get(option.box):
            choices[short] = f"{option.box}: {choices[option.box]}"
    return choices


@form(of="new", word=NAME, summary=text.SUMMARY, options=[JOKER])
def new(context: Context, arguments: Arguments) -> None:
    """Open an empty table."""
    seating.open_table(context, ScorecardSession.open(joker_rule(arguments)))


@form(
    of="yahtzee", word="full", summary="the scorecard game, for you or for NAME...", options=[JOKER]
)
def full_game(context: Context, arguments: Arguments) -> None:
    """Start a game for the people named, or for a lone player."""
    players = [(name.strip(","), HUMAN) for name in arguments.words or ["Player"]]
    runs.start_game(context, ScorecardSession.open(joker_rule(arguments), players))


@form(of="yahtzee", when=lambda state: state.is_playing(NAME), title="the one-hand game")
def box_or_hand(context: Context, arguments: Arguments) -> None:
    """Score five alike in the box of this name. With other dice, deal a hand as usual."""
    game = _awaited_game(context.state)
    offers = {score.box: score.points for score in game.scores} if game else {}
    if offers.get("yahtzee"):
        stepwise.human_move(context, Move("yahtzee"))
        return
    to_fill = "score yahtzee fills that box with 0, and " if "yahtzee" in offers else ""
    context.out.tip(
        f"This deals a separate hand. Your scorecard game waits: {to_fill}"
        "reroll; reroll ends the hand and takes you back."
    )
    context.catalog.commands["yahtzee"].handler(context, arguments)


def _letters(context: Context, words: Sequence[str]) -> Choices:
    """Offer the dice that are not named yet."""
    game = _awaited_game(context.state)
    return letter_choices(game.rolls.dice, words) if game else {}


def _roll_again(context: Context, letters: str) -> None:
    session = current_session(context, "reroll")
    game = session.awaited_game()
    if not game.rolls.left:
        raise DiceError("no roll is left in this turn; type score BOX, or card to see the boxes")
    stepwise.human_move(context, session.roll_move(game, letters))


@form(of="reroll", when=lambda state: state.is_playing(NAME), completer=_letters)
def reroll(context: Context, arguments: Arguments) -> None:
    """Roll some dice again."""
    _roll_again(context, parse_letters(" ".join(arguments.words)))


@form(of="roll", when=lambda state: state.awaits_human(NAME), completer=_letters)
def roll(context: Context, arguments: Arguments) -> None:
    """Roll some dice again, or all."""
    _roll_again(context, parse_letters(" ".join(arguments.words)) or LETTERS)


def _groups(context: Context, words: Sequence[str]) -> Choices:
    """Offer the groups of like faces."""
    game = _awaited_game(context.state)
    return keep_choices(game.rolls.dice, words) if game else {}


@form(of="keep", when=lambda state: state.is_playing(NAME), completer=_groups)
def keep(context: Context, arguments: Arguments) -> None:
    """Roll the other dice again."""
    dice = current_session(context, "keep").awaited_game().rolls.dice
    _roll_again(context, letters_not_kept(dice, arguments.words))


def _legal_boxes(context: Context, words: Sequence[str]) -> Choices:
    """Offer the boxes that may be scored now, with their points."""
    game = _awaited_game(context.state)
    scores = game.scores if game and not words else []
    return {score.box: f"scores {text.score_text(score)}" for score in scores}


@command(
    name="score",
    group="Playing",
    syntax="BOX",
    summary="scorecard: end the turn by filling a box",
    details="The start of a box's name is enough, and usual names such as aces, 3k or fh work. "
    "A whole name works without the word score.",
    example="score full house",
    max_words=None,
    completer=_legal_boxes,
)
def score(context: Context, arguments: Arguments) -> None:
    """End the turn."""
    current_session(context, "score")
    if not arguments.words:
        raise DiceError("name a box, as in score chance; card shows what each would score")
    stepwise.human_move(context, Move(parse_box(" ".join(arguments.words))))


@command(
    name="card",
    group="Playing",
    summary="scorecard: show the cards",
    details="A number in brackets is what that box would score now.",
    example="card",
    options=[JSON],
)
@prints_answer
def card(context: Context, arguments: Arguments) -> Answer:
    """Show the cards of the current game, or of the last."""
    session = current_session(context, "card")
    session.check_seated()
    game = session.game or session.finished or session.new_game()
    cards = text.ScorecardText(session.table, context.state.settings.style).cards(game)
    return Answer(cards, text.cards_json(game))


@form(
    of="stats",
    word=NAME,
    when=lambda state: state.table_plays(NAME),
    summary="the games at a scorecard table",
    title="a scorecard table",
    options=JSON_AND_PLOT,
)
@prints_answer
def stats(context: Context, arguments: Arguments) -> Answer:
    """Report on the games so far."""
    session, style = seating.reported_session(context, NAME), context.state.settings.style
    table, counts = session.table, session.statistics
    document = statistics_text.statistics_json(table, counts)
    if not counts.games:
        return Answer(runs.NO_GAMES_YET, document)
    return Answer(
        statistics_text.statistics_text(table, counts, style, context.out.screen),
        document,
        runs.wins_plot(context),
        statistics_text.scores_plot(context.player_names(), counts),
    )
