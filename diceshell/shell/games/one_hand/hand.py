"""A game of one-hand Yahtzee, and where the shell's state keeps it."""

from typing import NamedTuple

from diceshell.shell.core.state import State
from diceshell.yahtzee.hands import (
    Hand,
    best_hand,
)
from diceshell.yahtzee.rolls import Rolls

NAME = "yahtzee"
SUMMARY = "one hand: five dice, three rolls"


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


def was_dealt(state: State) -> bool:
    """Whether there is a hand, open or finished."""
    return isinstance(state.side_game, OneHand)


def latest_hand(state: State) -> OneHand:
    """Return the open hand, or the last. One must have been dealt."""
    assert isinstance(state.side_game, OneHand)
    return state.side_game


def is_open(state: State) -> bool:
    """Whether a hand still has a roll to make."""
    return state.is_playing(NAME)


def final_hands(state: State) -> tuple[int, ...]:
    """Return how many games have ended with each hand, by rank."""
    return state.side_results or (0,) * len(Hand)


def recounted(state: State, hand: OneHand, change: int) -> tuple[int, ...]:
    """Return the counts of final hands, with a finished game added (+1) or taken out (-1)."""
    counts = list(final_hands(state))
    if hand.over:
        counts[best_hand(hand.rolls.dice)] += change
    return tuple(counts) if any(counts) else ()
