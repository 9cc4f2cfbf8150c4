"""What the toolbar and the board show of a hand."""

from diceshell.common.numbers import pluralize
from diceshell.render.games import drawn_dice, hand_name
from diceshell.render.layout import Screen, digits
from diceshell.shell.core.catalog import Status
from diceshell.shell.core.state import State
from diceshell.shell.games.five_dice import REROLL_FORMS, example_rerolls
from diceshell.shell.games.one_hand.hand import latest_hand
from diceshell.yahtzee.hands import best_hand


def status(state: State) -> Status:
    """Return the hand's one-line status, and the moves that the toolbar should offer."""
    rolls = latest_hand(state).rolls
    return Status(
        position=f"Yahtzee: {digits(rolls.dice)}, {pluralize(rolls.left, 'reroll')} left",
        moves="reroll, hint",
        announcement=f"A hand is open: {digits(rolls.dice)}.",
        legal_moves=[*example_rerolls(rolls.dice), "keep all"],
        tips=[*REROLL_FORMS, "keep all", "hint"],
        reminder="Type reroll to keep all five dice, or letters such as ace.",
    )


def board(state: State, screen: Screen) -> list[str]:
    """Draw the dice, with the hand and the rolls left beside them."""
    rolls = latest_hand(state).rolls
    hand = hand_name(best_hand(rolls.dice))
    if rolls.left:
        return drawn_dice(rolls.dice, ["", hand, f"{pluralize(rolls.left, 'reroll')} left"], screen)
    return drawn_dice(rolls.dice, ["", f"Final hand: {hand}", "yahtzee deals again"], screen)
