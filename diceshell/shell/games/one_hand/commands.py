"""The commands for playing one-hand Yahtzee."""

from collections.abc import Sequence

from diceshell.render.games import REROLL_QUESTION
from diceshell.render.plots import shares_plot
from diceshell.shell.core.answers import JSON_AND_PLOT, Answer, prints_answer
from diceshell.shell.core.arguments import Arguments, Choices
from diceshell.shell.core.command import command, form
from diceshell.shell.core.context import Context
from diceshell.shell.core.state import State
from diceshell.shell.games.five_dice import (
    is_letters,
    keep_choices,
    letter_choices,
    letters_not_kept,
)
from diceshell.shell.games.one_hand import session, text
from diceshell.shell.games.one_hand.session import NAME
from diceshell.yahtzee.hands import HANDS, LETTERS, Dice, parse_letters


def shortcut(state: State, line: str) -> str:
    """Take bare letters for a reroll."""
    return "reroll" if is_letters(line) else ""


@command(
    name="yahtzee",
    group="Playing",
    syntax="[full [NAME...]]",
    summary="deal one hand of Yahtzee, or start the full game",
    details="One hand leaves the table alone; answer it with reroll. yahtzee full replaces the "
    "table with a scorecard game for you, or for the people that you name.",
    example="yahtzee",
    max_words=None,
    form_noun="form of yahtzee",
)
def yahtzee(context: Context, arguments: Arguments) -> None:
    """Deal a hand."""
    arguments.allow_only([], "the one-hand game")
    session.deal(context)
    session.invite_reroll(context)


@form(of="new", word=NAME, summary=text.SUMMARY)
def new(context: Context, arguments: Arguments) -> None:
    """Deal a hand, as `yahtzee` does."""
    yahtzee.handler(context, arguments)


def _dice(context: Context) -> Dice:
    dice: Dice = context.state.side_game.rolls.dice
    return dice


def _letters(context: Context, words: Sequence[str]) -> Choices:
    """Offer the dice that are not named yet."""
    return letter_choices(_dice(context), words)


def _roll_again(context: Context, letters: str) -> None:
    session.reroll(context, letters)
    session.invite_reroll(context)


@form(of="reroll", when=session.is_open, completer=_letters)
def reroll(context: Context, arguments: Arguments) -> None:
    """Roll some dice again."""
    _roll_again(context, parse_letters(" ".join(arguments.words)))


@form(of="roll", when=session.is_open, completer=_letters)
def roll(context: Context, arguments: Arguments) -> None:
    """Roll some dice again, or all."""
    _roll_again(context, parse_letters(" ".join(arguments.words)) or LETTERS)


@form(
    of="keep",
    when=session.is_open,
    completer=lambda context, words: keep_choices(_dice(context), words),
)
def keep(context: Context, arguments: Arguments) -> None:
    """Roll the other dice again."""
    _roll_again(context, letters_not_kept(_dice(context), arguments.words))


@form(of="fix", when=lambda state: state.side_game is not None and state.settings.dice == "manual")
def fix(context: Context, arguments: Arguments) -> None:
    """Correct the latest roll."""
    session.fix_roll(context, " ".join(arguments.words))
    session.invite_reroll(context)


@form(of="undo", when=lambda state: state.side_game is not None)
def undo(context: Context, arguments: Arguments) -> None:
    """Take back the latest reroll, even of a finished hand."""
    session.undo_reroll(context)
    session.invite_reroll(context)


@form(of="play", word=NAME, summary=text.SUMMARY)
def play(context: Context, arguments: Arguments) -> None:
    """Deal a hand, and ask for its rerolls."""
    session.deal(context)
    while session.is_open(context.state):
        session.reroll(context, context.ask(f"{REROLL_QUESTION} ", parse_letters))


@form(
    of="stats",
    word=NAME,
    when=lambda state: state.session is None and state.dice.side_games > 0,
    summary="the final hands of the one-hand game",
    options=JSON_AND_PLOT,
)
@prints_answer
def stats(context: Context, arguments: Arguments) -> Answer:
    """Count the final hands."""
    counts = session.final_hands(context.state)
    hands = {word: counts[hand] for word, hand in HANDS.items()}
    document = {"game": NAME, "games": sum(counts), "hands": hands}
    if not any(counts):
        return Answer("No hands finished yet; yahtzee deals one.\n", document)
    plot = shares_plot("Final hands", "Hand", hands, sum(counts))
    return Answer(text.statistics_text(counts, context.out.screen), document, plot)
