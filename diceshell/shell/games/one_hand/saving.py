"""Writes the latest hand and the counts of final hands into a save, and reads them back."""

from functools import reduce

from diceshell.render.layout import digits
from diceshell.shell.core.json_fields import Field
from diceshell.shell.core.state import State
from diceshell.shell.games.one_hand.hand import NAME, OneHand, final_hands, latest_hand, was_dealt
from diceshell.yahtzee.hands import Hand, best_hand
from diceshell.yahtzee.rolls import Rolls


def encode(state: State) -> dict[str, object]:
    """Return the JSON keys for a save file: the counts of final hands, and the latest hand."""
    saved = None
    if was_dealt(state):
        hand = latest_hand(state)
        saved = {"moves": " ".join(hand.rolls.moves()), "rigged": list(map(digits, hand.rigged))}
    return {"hands": final_hands(state), "hand": saved}


def decode(saved: Field, state: State) -> State:
    """Return `state` with the keys that `encode` saved, refusing values that are inconsistent."""
    counts = saved.at("hands").numbers(len(Hand))
    dealt = state.dice.side_games
    saved.at("hands").require(sum(counts) <= dealt, "counts more hands than were dealt")
    state = state.with_side_results(NAME, counts)
    hand = saved.at("hand")
    if hand.value is None:
        return state
    rolls = reduce(Rolls.after, hand.at("moves").text().split(), Rolls())
    hand.require(rolls.made and (sum(counts) < dealt or not rolls.left), "was never dealt")
    hand.require(rolls.left or counts[best_hand(rolls.dice)], "is finished but not counted")
    rigged = tuple(faces.faces() for faces in hand.at("rigged").items(len(rolls.made) - 1))
    return state.with_side_game(OneHand(rolls, rigged))
