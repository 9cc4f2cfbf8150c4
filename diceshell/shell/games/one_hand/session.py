"""How the shell plays one-hand Yahtzee. It is a side game: it leaves the table alone."""

from typing import NamedTuple

from diceshell.common.errors import DiceError
from diceshell.dice import seeded_hand
from diceshell.render.games import GAME_OVER, REROLL_QUESTION, WELCOME
from diceshell.shell.core.context import Context
from diceshell.shell.core.session import Move
from diceshell.shell.core.state import State
from diceshell.shell.games.one_hand.text import roll_text
from diceshell.shell.tables.throwing import read_faces, throw_dice
from diceshell.yahtzee.hands import LETTERS, Hand, best_hand
from diceshell.yahtzee.rolls import Rolls

NAME = "yahtzee"


class OneHand(NamedTuple):
    """A game's rolls, and the rigged faces that each reroll used, which `undo` puts back."""

    rolls: Rolls = Rolls()
    rigged: tuple[bytes, ...] = ()

    @property
    def name(self) -> str:
        """The game's name."""
        return NAME

    @property
    def over(self) -> bool:
        """Whether all three rolls are made."""
        return not self.rolls.left


def is_open(state: State) -> bool:
    """Whether a hand still has a roll to make."""
    return state.is_playing(NAME)


def final_hands(state: State) -> tuple[int, ...]:
    """Return how many games have ended with each hand, by rank."""
    return state.side_results or (0,) * len(Hand)


def _recounted(state: State, hand: OneHand, change: int) -> tuple[int, ...]:
    """Return the counts of final hands, with a finished game added (+1) or taken out (-1)."""
    counts = list(final_hands(state))
    if hand.over:
        counts[best_hand(hand.rolls.dice)] += change
    return tuple(counts) if any(counts) else ()


def _move(letters: str) -> Move:
    return Move(letters, len(letters), f"Faces of {' '.join(letters)}: ")


def _show_roll(context: Context, hand: OneHand) -> None:
    """Make `hand` the current one, count it if it is finished, and print its dice."""
    results = _recounted(context.state, hand, +1)
    context.state = context.state._replace(side_game=hand, side_results=results)
    context.out.write(roll_text(hand.rolls.dice) + (f"{GAME_OVER}\n" if hand.over else ""))


def _roll(context: Context, hand: OneHand, number: int, letters: str) -> None:
    """Roll these dice of hand `number`, and print the result."""
    seeded, is_reroll = seeded_hand(context.state.dice.seed, number), bool(hand.rolls.made)
    throw = throw_dice(context, _move(letters), seeded, hand.rolls.thrown, by_choice=is_reroll)
    dice = context.state.dice
    dice = dice._replace(side_games=number, rigged=dice.rigged[len(throw.rigged) :])
    context.state = context.state._replace(dice=dice)
    rigged = (*hand.rigged, throw.rigged) if is_reroll else ()
    _show_roll(context, OneHand(hand.rolls.roll(letters, iter(throw.faces)), rigged))


def fix_roll(context: Context, answer: str) -> None:
    """Give the dice of the latest roll other faces."""
    hand: OneHand = context.state.side_game
    *earlier, (letters, _) = hand.rolls.made
    faces = read_faces(answer, _move(letters), b"", None).faces
    context.state = context.state._replace(side_results=_recounted(context.state, hand, -1))
    context.out.note("Corrected the faces.")
    _show_roll(context, hand._replace(rolls=Rolls(tuple(earlier)).roll(letters, iter(faces))))


def deal(context: Context) -> None:
    """Start a game."""
    context.out.write(f"{WELCOME}\n")
    _roll(context, OneHand(), context.state.dice.side_games + 1, LETTERS)


def reroll(context: Context, letters: str) -> None:
    """Roll some dice of the open hand again."""
    _roll(context, context.state.side_game, context.state.dice.side_games, letters)


def invite_reroll(context: Context) -> None:
    """Print the question that the next command answers, unless the game is over."""
    if is_open(context.state):
        context.out.write(f"{REROLL_QUESTION}\n")


def undo_reroll(context: Context) -> None:
    """Take back the latest reroll."""
    state = context.state
    hand: OneHand = state.side_game
    if not hand.rigged:
        raise DiceError("there is no reroll to undo in this hand; yahtzee deals afresh")
    rolls = Rolls(hand.rolls.made[:-1])
    context.state = state._replace(
        dice=state.dice._replace(rigged=hand.rigged[-1] + state.dice.rigged),
        side_game=OneHand(rolls, hand.rigged[:-1]),
        side_results=_recounted(state, hand, -1),
    )
    context.out.note("Took back the last move.")
    context.out.write(roll_text(rolls.dice))
