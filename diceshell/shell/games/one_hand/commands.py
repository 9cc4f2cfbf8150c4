"""The commands for playing one-hand Yahtzee."""

from functools import partial

from diceshell import yahtzee
from diceshell.common.errors import DiceError
from diceshell.dice import seeded_hand
from diceshell.render.advice import coach_line, in_ranks, typed_move
from diceshell.render.games import GAME_OVER, REROLL_QUESTION, WELCOME, dice_text, hand_line
from diceshell.shell.core.arguments import Arguments, Choices
from diceshell.shell.core.command import form
from diceshell.shell.core.context import Context, Question
from diceshell.shell.core.questions import ask
from diceshell.shell.core.session import Move, Throw
from diceshell.shell.core.state import State
from diceshell.shell.games.five_dice import (
    is_letters,
    letters_to_roll,
    named_letters,
    only_new_faces,
)
from diceshell.shell.games.one_hand.hand import (
    NAME,
    SUMMARY,
    OneHand,
    is_open,
    latest_hand,
    recounted,
    was_dealt,
)
from diceshell.shell.tables.throwing import read_faces, throw_dice
from diceshell.yahtzee.hands import LETTERS, best_hand
from diceshell.yahtzee.rolls import Choice, Rolls

_WHICH_DICE = Question(
    f"{REROLL_QUESTION} ",
    "LETTERS, keep FACES or none",
    {"keep": "keep the faces that follow", "all": "roll all five again", "none": "keep all five"},
    is_in_dialogue=True,
)


def _move(letters: str) -> Move:
    return Move(letters, dice=len(letters), question=f"Faces of {' '.join(letters)}: ")


def _read_throw(rolls: Rolls, move: Move, rigged: bytes, line: str) -> Throw:
    """Parse the line typed when the shell asks for the faces of real dice.

    Args:
        rolls: The hand's earlier rolls.
        move: The roll that needs faces. Its `text` is the letters of the dice to roll.
        rigged: The roll's first faces, if they were rigged. The line gives only the others.
        line: What was typed: the new faces or, after a reroll, optionally all five dice.
    """
    if rolls.made and not rigged:
        line = only_new_faces(rolls.dice, move.text, line)
    return read_faces(line, move, rigged)


def _show_roll(context: Context, hand: OneHand) -> None:
    """Make `hand` the current one, count it if it is finished, and print its dice."""
    context.state = recounted(context.state, hand, +1).with_side_game(hand)
    context.checkpoint()
    dice = hand.rolls.dice
    ending = f"{GAME_OVER}\n" if hand.over else ""
    context.out.write(f"{dice_text(dice)}{hand_line(best_hand(dice))}\n{ending}")


def _roll(context: Context, hand: OneHand, number: int, letters: str) -> None:
    """Roll some dice, store the updated hand, and print it.

    Args:
        context: The running shell.
        hand: The hand before this roll. It has no rolls yet if this is the first.
        number: The hand's number since the seed was set, which decides its seeded dice.
        letters: The letters of the dice to roll.
    """
    seeded = seeded_hand(context.state.dice.seed, number)
    is_reroll = bool(hand.rolls.made)
    read = partial(_read_throw, hand.rolls)
    throw = throw_dice(context, _move(letters), seeded, hand.rolls.thrown, is_reroll, read)
    dice = context.state.dice
    dice = dice._replace(side_games=number, rigged=dice.rigged[len(throw.rigged) :])
    context.state = context.state._replace(dice=dice)
    rigged = (*hand.rigged, throw.rigged) if is_reroll else ()
    _show_roll(context, OneHand(hand.rolls.roll(letters, iter(throw.faces)), rigged))


def _first_roll(context: Context) -> None:
    context.out.write(f"{WELCOME}\n")
    _roll(context, OneHand(), context.state.dice.side_games + 1, LETTERS)


def _coach(context: Context, rolls: Rolls, letters: str) -> None:
    """Print what rerolling the dice in `letters` costs, unless that is a best move."""
    from diceshell.yahtzee.solver.keeps import usual_letters  # NumPy would slow the start.

    options = yahtzee.hand_hint(rolls.dice, rerolls=rolls.left).options
    best = options[0]
    played = Choice(letters=usual_letters(rolls.dice, letters))
    cost = best.value - dict(options)[str(played)]
    if cost:
        context.out.remark(coach_line(in_ranks(cost), typed_move(best.action, rolls.dice)))


def _next_roll(context: Context, letters: str) -> None:
    hand = latest_hand(context.state)
    if context.coaching:
        _coach(context, hand.rolls, letters)
    _roll(context, hand, context.state.dice.side_games, letters)


def _invite_reroll(context: Context) -> None:
    """Print the question about which dice to reroll, unless the hand is over.

    This does not wait for an answer. The user's next command at the prompt is the answer.
    """
    if is_open(context.state):
        context.out.write(f"{REROLL_QUESTION}\n")


def deal(context: Context) -> None:
    """Start a hand by rolling all five dice."""
    _first_roll(context)
    _invite_reroll(context)


def roll_again(context: Context, letters: str) -> None:
    """Roll some dice of the open hand again."""
    _next_roll(context, letters)
    _invite_reroll(context)


def roll(context: Context, arguments: Arguments) -> None:
    """Roll the named dice again, or all five if none are named."""
    dice = latest_hand(context.state).rolls.dice
    roll_again(context, named_letters(dice, arguments.words) or LETTERS)


def moves(state: State) -> Choices:
    """Return the moves for Tab completion while a hand is being played."""
    return dict.fromkeys(("keep", "reroll", "roll", "hint", "undo"), "")


def shortcut(context: Context, line: str) -> str:
    """Return "reroll" if a line is only dice letters, such as `ace`, and otherwise ""."""
    return "reroll" if is_letters(line) else ""


@form(word=NAME, summary=SUMMARY)
def new(context: Context, arguments: Arguments) -> None:
    """Deal a hand, as `yahtzee` does."""
    deal(context)


@form(word=NAME, summary=SUMMARY)
def play(context: Context, arguments: Arguments) -> None:
    """Deal a hand, and ask for its rerolls."""
    _first_roll(context)
    while is_open(context.state):
        dice = latest_hand(context.state).rolls.dice
        letters = ask(context, _WHICH_DICE, partial(letters_to_roll, dice))
        _next_roll(context, letters)


@form(when=lambda state: was_dealt(state) and state.settings.dice == "manual")
def fix(context: Context, arguments: Arguments) -> None:
    """Replace the faces of the latest roll of real dice."""
    hand = latest_hand(context.state)
    before = Rolls(hand.rolls.made[:-1])
    latest = hand.rolls.made[-1]
    throw = _read_throw(before, _move(latest.letters), b"", " ".join(arguments.words))
    context.state = recounted(context.state, hand, -1)
    context.out.note("Corrected the faces.")
    rolls = before.roll(latest.letters, iter(throw.faces))
    _show_roll(context, hand._replace(rolls=rolls))
    _invite_reroll(context)


@form(when=was_dealt)
def undo(context: Context, arguments: Arguments) -> None:
    """Take back the latest reroll, even of a finished hand."""
    state = context.state
    hand = latest_hand(state)
    if not hand.rigged:
        raise DiceError("there is no reroll to undo in this hand; yahtzee deals afresh")
    dice = state.dice._replace(rigged=hand.rigged[-1] + state.dice.rigged)
    context.state = recounted(state, hand, -1)._replace(dice=dice)
    context.out.note("Took back the last move.")
    _show_roll(context, OneHand(Rolls(hand.rolls.made[:-1]), hand.rigged[:-1]))
    _invite_reroll(context)
