"""What the prompt shows during a hand of Yahtzee."""

from diceshell.common.numbers import pluralize
from diceshell.render.games import drawn_dice, hand_name
from diceshell.render.layout import Screen, digits
from diceshell.shell.core.game import Status
from diceshell.shell.core.state import State
from diceshell.yahtzee import best_hand


def status(state: State) -> Status:
    """Describe the dice and the rolls left."""
    rolls = state.side_game.rolls
    return Status(
        position=f"Yahtzee: {digits(rolls.dice)}, {pluralize(rolls.left, 'reroll')} left",
        moves="reroll, hint",
        announcement=f"A hand is open: {digits(rolls.dice)}.",
        short_moves="ace, keep 66",
        reminder="Type reroll to keep all five dice, or letters such as ace.",
    )


def board(state: State, screen: Screen) -> list[str]:
    """Draw the dice, with the hand and the rolls left beside them."""
    if state.side_game is None:
        return []
    rolls = state.side_game.rolls
    hand = hand_name(best_hand(rolls.dice))
    if rolls.left:
        return drawn_dice(rolls.dice, ["", hand, f"{pluralize(rolls.left, 'reroll')} left"], screen)
    return drawn_dice(rolls.dice, ["", f"Final hand: {hand}", "yahtzee deals again"], screen)
