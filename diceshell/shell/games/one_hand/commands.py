"""The commands for playing one-hand Yahtzee."""

from diceshell.render.phrases import REROLL_QUESTION
from diceshell.shell.core.answers import Answer, prints_answer
from diceshell.shell.core.arguments import JSON, Arguments
from diceshell.shell.core.command import command, form
from diceshell.shell.core.context import Context
from diceshell.shell.core.state import State
from diceshell.shell.games.five_dice import is_letters, letter_choices
from diceshell.shell.games.one_hand import session, text
from diceshell.shell.games.one_hand.session import NAME
from diceshell.yahtzee.hands import HANDS, parse_letters


def shortcut(state: State, line: str) -> str:
    """Take bare letters for a reroll."""
    return "reroll" if is_letters(line) else ""


@command(
    name="yahtzee",
    group="Playing",
    syntax="[full]",
    summary="deal one hand of Yahtzee, or start the full game",
    details="One hand leaves the table alone; answer it with reroll. yahtzee full replaces the "
    "table with a scorecard game for you alone.",
    example="yahtzee",
    max_words=1,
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


@form(
    of="reroll",
    when=session.is_open,
    completer=lambda context, words: letter_choices(context.state.side_game.rolls.dice, words),
)
def reroll(context: Context, arguments: Arguments) -> None:
    """Roll some dice again."""
    session.reroll(context, parse_letters(" ".join(arguments.words)))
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
    options=[JSON],
)
@prints_answer
def stats(context: Context, arguments: Arguments) -> Answer:
    """Count the final hands."""
    counts = session.final_hands(context.state)
    hands = {word: counts[hand] for word, hand in HANDS.items()}
    document = {"game": NAME, "games": sum(counts), "hands": hands}
    if not any(counts):
        return Answer("No hands finished yet; yahtzee deals one.\n", document)
    return Answer(text.statistics_text(counts, context.out.screen), document)
