"""The yahtzee command, and the moves of the one-hand game."""

from diceshell.common.errors import DiceError, choose
from diceshell.dice import seeded_hand
from diceshell.render import one_hand as text
from diceshell.shell.command import Call, Command, first_word
from diceshell.shell.commands.options import JOKER_OPTION, joker_rule
from diceshell.shell.context import Context
from diceshell.shell.state import OneHand
from diceshell.shell.tables import stepwise
from diceshell.shell.tables.scorecard import ScorecardSitting
from diceshell.shell.throwing import Thrower
from diceshell.yahtzee.hands import LETTERS, best_hand
from diceshell.yahtzee.rolls import Rolls

_FORMS = {"full": "the scorecard game, for you alone"}


def _recount(counts: tuple[int, ...], rolls: Rolls, change: int) -> tuple[int, ...]:
    """Count a finished game's hand in, or out again."""
    final = None if rolls.left else best_hand(rolls.dice)
    return tuple(count + change * (hand == final) for hand, count in enumerate(counts))


def _roll(context: Context, hand: OneHand, number: int, letters: str) -> None:
    """Roll these dice of hand `number`, and print the result."""
    state, thrower = context.state, Thrower(context)
    seeded, question = seeded_hand(state.dice.seed, number), f"Faces of {' '.join(letters)}: "
    faces = thrower.throw(seeded, hand.rolls.thrown, len(letters), question)
    rolls = hand.rolls.roll(letters, iter(faces))
    context.state = state._replace(
        dice=thrower.position._replace(hands=number),
        hand=OneHand(rolls, (*hand.rigged, thrower.used) if hand.rolls.made else ()),
        hands=_recount(state.hands, rolls, +1),
    )
    context.out.write(text.roll_text(rolls.dice) + text.GAME_OVER * (not rolls.left))


def deal(context: Context) -> None:
    """Start a one-hand game."""
    context.out.write(text.WELCOME)
    _roll(context, OneHand(Rolls()), context.state.dice.hands + 1, LETTERS)


def reroll(context: Context, hand: OneHand, letters: str) -> None:
    """Roll some dice of the open hand again."""
    _roll(context, hand, context.state.dice.hands, letters)


def invite(context: Context) -> None:
    """Ask for the next reroll, which a command answers, unless the game is over."""
    if context.state.open_hand:
        context.out.write(f"{text.QUESTION}\n")


def undo(context: Context, hand: OneHand) -> None:
    """Take back the latest reroll."""
    if not hand.rigged:
        raise DiceError("there is no reroll to undo in this hand; yahtzee deals afresh")
    state, rolls = context.state, Rolls(hand.rolls.made[:-1])
    context.state = state._replace(
        dice=state.dice._replace(rigged=hand.rigged[-1] + state.dice.rigged),
        hand=OneHand(rolls, hand.rigged[:-1]),
        hands=_recount(state.hands, hand.rolls, -1),
    )
    context.out.note("Took back the last move.")
    context.out.write(text.roll_text(rolls.dice))
    invite(context)


def _start_full_game(context: Context, joker: str) -> None:
    """Start a scorecard game for a lone human, keeping the statistics of earlier ones."""
    context.confirm_discard()
    sitting, old = ScorecardSitting.opened(joker, [("Player", "human")]), context.state.sitting
    if old is not None and old.table == sitting.table:
        sitting = ScorecardSitting(sitting.table, old.statistics)
    elif old is not None and old.players:
        context.out.note("This replaces the earlier table and its statistics.")
    context.state = context.state._replace(sitting=sitting)
    stepwise.start_run(context, 1, "turns")


def _yahtzee(context: Context, call: Call) -> None:
    """Deal a hand, or start the full game."""
    if call.words:
        choose("form of yahtzee", call.words[0], _FORMS)
        _start_full_game(context, joker_rule(call))
        return
    call.only("the one-hand game")
    deal(context)
    invite(context)


COMMANDS = (
    Command(
        "yahtzee",
        "[full]",
        "deal one hand of Yahtzee, or start the full game",
        "yahtzee",
        _yahtzee,
        most=1,
        options=(JOKER_OPTION,),
        offer=first_word(_FORMS),
        details="One hand leaves the table alone; answer it with reroll. yahtzee full replaces the "
        "table with a scorecard game for you alone.",
    ),
)
