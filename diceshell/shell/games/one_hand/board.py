"""What the prompt shows during a hand of Yahtzee."""

from diceshell.common.numbers import pluralize
from diceshell.render.layout import digits
from diceshell.shell.core.game import Status
from diceshell.shell.core.state import State


def status(state: State) -> Status:
    """Describe the dice and the rolls left."""
    rolls = state.side_game.rolls
    return Status(
        position=f"Yahtzee: {digits(rolls.dice)}, {pluralize(rolls.left, 'reroll')} left",
        moves="reroll, hint",
        announcement=f"A hand is open: {digits(rolls.dice)}.",
        reminder="Type reroll to keep all five dice, or letters such as ace.",
    )
