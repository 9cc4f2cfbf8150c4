"""The commands for playing scorecard Yahtzee."""

import re
from collections.abc import Sequence

from diceshell.common.errors import DiceError, join_words
from diceshell.shell.core.answers import JSON_AND_PLOT, Answer, prints_answer
from diceshell.shell.core.arguments import (
    ALL,
    JSON,
    Arguments,
    Choices,
    CommandOption,
    one_of,
    screen_for,
)
from diceshell.shell.core.command import command, form
from diceshell.shell.core.context import Context
from diceshell.shell.core.state import State
from diceshell.shell.games.five_dice import example_rerolls, is_letters, named_letters
from diceshell.shell.games.scorecard import statistics_text, text
from diceshell.shell.games.scorecard.real_dice import box_move, parse_call, roll_move
from diceshell.shell.games.scorecard.session import NAME, ScorecardSession, current_session
from diceshell.shell.tables import runs, seating, stepwise
from diceshell.yahtzee.boxes import SHORT_NAMES, box_named
from diceshell.yahtzee.card import JOKER_RULES, Score
from diceshell.yahtzee.game import GameInProgress
from diceshell.yahtzee.hands import LETTERS

JOKER = CommandOption("--joker", "scorecard: forced (default) or free", "RULE", one_of(JOKER_RULES))


def joker_rule(arguments: Arguments) -> str:
    """Return the value of `--joker`."""
    return arguments.choice("--joker", "joker rule", JOKER_RULES, "forced")


def awaited_game(state: State) -> GameInProgress | None:
    """Return the scorecard game in progress if it is waiting for a human's move, or else None."""
    session = state.session_of(ScorecardSession)
    if session and session.game and session.game.awaits_human:
        return session.game
    return None


def may_reroll(state: State) -> bool:
    """Whether the active game is a scorecard game in which a human has a reroll left."""
    game = awaited_game(state)
    return state.is_playing(NAME) and game is not None and game.rolls.left > 0


def shortcut(context: Context, line: str) -> str:
    """Return the command that a line with no command word stands for, or "" if there is none.

    Letters such as `ace` stand for `reroll`, and a box such as `fh` stands for `score`.

    Raises:
        DiceError: If the line is ambiguous, as `6` is while a reroll is left, or gives real dice
            for a roll that already has its faces.
    """
    game = awaited_game(context.state)
    if game is None:
        return ""
    if is_letters(line):
        return "reroll"
    if context.session.typed and re.match(r"[1-6]{5}\b", line):
        keep, _ = example_rerolls(game.rolls.dice)
        or_reroll = f", or first say what you kept, as in {keep}" if game.rolls.left else ""
        raise DiceError(f"this roll has its faces; type fix {line} to correct them{or_reroll}")
    box = box_named(line)
    if box and line.isdigit() and game.rolls.left:
        raise DiceError(
            f"{line} could be a box or a die; type {box} to fill that box, or to roll again "
            f"something like {join_words(example_rerolls(game.rolls.dice))}"
        )
    return "score" if box or parse_call(line) else ""


def means_yahtzee_box(context: Context) -> bool:
    """Whether typing just `yahtzee` means scoring that box, rather than dealing a separate hand.

    Raises:
        DiceError: If the box would score 0, since the player may not have meant to give it up.
    """
    game = awaited_game(context.state)
    if game is None:
        return False
    offers = {score.box: score.points for score in game.scores}
    if offers.get("yahtzee") == 0:
        raise DiceError(
            "you do not have five alike; type score yahtzee to take a 0 there, "
            "or new yahtzee to deal a separate hand"
        )
    # With a joker, the box is already filled. Trying to score it gives a useful error, which
    # lists the boxes where the joker may go.
    return "yahtzee" in offers or game.cards[game.seat].position.is_joker(game.rolls.dice)


def _boxes_by_points(state: State) -> list[Score]:
    """Return the score of each legal box, the most points first."""
    game = awaited_game(state)
    return sorted(game.scores, key=lambda score: -score.gain) if game else []


def moves(state: State) -> Choices:
    """Return the moves for Tab completion: legal boxes, other commands, then short box names."""
    game = awaited_game(state)
    if game is None:
        return {}
    scores = _boxes_by_points(state)
    choices = {score.box: f"scores {text.score_text(score)}" for score in scores}
    rerolls = ("keep", "reroll", "roll") if game.rolls.left else ()
    choices |= dict.fromkeys((*rerolls, "score", "hint", "card", "undo"), "")
    for score in scores:
        if score.box in SHORT_NAMES:
            choices[SHORT_NAMES[score.box]] = f"{score.box}: {choices[score.box]}"
    return choices


@form(word=NAME, summary=text.SUMMARY, options=[JOKER])
def new(context: Context, arguments: Arguments) -> None:
    """Open an empty table."""
    seating.open_table(context, ScorecardSession.open(joker_rule(arguments)))


@form(
    word="full",
    summary="the scorecard game, for you or for NAME...",
    options=[seating.versus_option(ScorecardSession.open()), JOKER],
)
def full_game(context: Context, arguments: Arguments) -> None:
    """Start a game for the people named, or for one player, and any computers."""
    empty = ScorecardSession.open(joker_rule(arguments))
    opponents = arguments.options.get("--vs", [])
    runs.start_quick_game(context, empty, arguments.words, opponents, "yahtzee full")


def roll_again(context: Context, letters: str) -> None:
    """Roll some of a human's dice again."""
    session = current_session(context, "reroll")
    session.check_awaits_human()
    if not session.latest_game.rolls.left:
        raise DiceError("no roll is left in this turn; type score BOX, or card to see the boxes")
    stepwise.human_move(context, roll_move(session.latest_game, letters))


def roll(context: Context, arguments: Arguments) -> None:
    """Roll the named dice again, or all five if none are named."""
    dice = current_session(context, "roll").latest_game.rolls.dice
    roll_again(context, named_letters(dice, arguments.words) or LETTERS)


def _legal_boxes(context: Context, words: Sequence[str]) -> Choices:
    """Return the Tab completions for `score`: each legal box, with its points."""
    scores = [] if words else _boxes_by_points(context.state)
    return {score.box: f"scores {text.score_text(score)}" for score in scores}


@command(
    name="score",
    group="Playing the computer",
    syntax="BOX",
    summary="scorecard: end the turn by filling a box",
    details="The start of a box's name is enough, and usual names such as aces, 3k or fh work. "
    "A whole name works without the word score.",
    example="score full house",
    max_words=None,
    completer=_legal_boxes,
    is_move=True,
)
def score(context: Context, arguments: Arguments) -> None:
    """End the turn by filling a box."""
    session = current_session(context, "score")
    if not arguments.words:
        raise DiceError("name a box, as in score chance; card shows what each would score")
    session.check_awaits_human()
    stepwise.human_move(context, box_move(session.latest_game, " ".join(arguments.words)))


@command(
    name="card",
    group="More for players",
    summary="scorecard: show the cards",
    details="A number in brackets is what that box would score now.",
    example="card",
    options=[JSON, ALL],
    at_any_question=True,
)
@prints_answer
def card(context: Context, arguments: Arguments) -> Answer:
    """Show the cards of the current game, or of the last."""
    session = current_session(context, "card")
    session.check_seated()
    narrator = session.narrator(context.state.settings.style, session.show)
    cards = narrator.fitted_cards(screen_for(context, arguments))
    return Answer(cards, text.cards_json(session.latest_game))


@form(
    word=NAME,
    when=lambda state: state.table_plays(NAME),
    summary="the games at a scorecard table",
    title="a scorecard table",
    options=JSON_AND_PLOT,
)
@prints_answer
def stats(context: Context, arguments: Arguments) -> Answer:
    """Report on the games so far."""
    session = seating.reported_session(context, ScorecardSession)
    style = context.state.settings.style
    table = session.table
    counts = session.statistics
    document = statistics_text.statistics_json(table, counts)
    if not counts.games:
        return Answer(runs.NO_GAMES_YET, document)
    return Answer(
        statistics_text.statistics_text(table, counts, style, context.out.screen),
        document,
        runs.wins_plot(context),
        [statistics_text.scores_plot(context.player_names(), counts)],
    )
