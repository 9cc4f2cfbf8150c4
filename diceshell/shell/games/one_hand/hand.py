"""The state of a game of one-hand Yahtzee.

The shell keeps the latest hand in `State.side_games`, and the counts of final hands in
`State.side_results`. A hand is *open* until its third roll has been made.
"""

from typing import NamedTuple

from diceshell.shell.core.state import State
from diceshell.yahtzee.hands import Hand, best_hand
from diceshell.yahtzee.rolls import Rolls

NAME = "yahtzee"
SUMMARY = "one hand: five dice, three rolls"


class OneHand(NamedTuple):
    """One game of one-hand Yahtzee.

    Attributes:
        rolls: The rolls made so far.
        rigged: For each reroll, the rigged faces that it used, so that `undo` can put them back.
            There is an entry for every reroll, even if it is empty, but none for the first roll.
    """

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
    return NAME in state.side_games


def latest_hand(state: State) -> OneHand:
    """Return the latest hand, open or finished. Call this only if `was_dealt` is true."""
    hand = state.side_games[NAME]
    assert isinstance(hand, OneHand)
    return hand


def is_open(state: State) -> bool:
    """Whether a hand still has a roll to make."""
    return state.is_playing(NAME)


def final_hands(state: State) -> tuple[int, ...]:
    """Return how many games have ended with each hand, by rank."""
    return state.side_results.get(NAME, (0,) * len(Hand))


def recounted(state: State, hand: OneHand, change: int) -> State:
    """Return the state with `hand` added to the final hands (`change` is +1) or removed (-1).

    An unfinished hand changes nothing.
    """
    counts = list(final_hands(state))
    if hand.over:
        counts[best_hand(hand.rolls.dice)] += change
    return state.with_side_results(NAME, tuple(counts))
