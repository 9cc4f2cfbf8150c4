"""One-hand Yahtzee as text."""

from collections.abc import Sequence

from diceshell.common.numbers import pluralize
from diceshell.render.games import dice_text, hand_line, hand_name
from diceshell.render.layout import Screen, chart, decimals
from diceshell.yahtzee.hands import HANDS, Dice, best_hand

SUMMARY = "one hand: five dice, three rolls"
GUIDE = {
    "yahtzee": "deal a hand",
    "ace, or keep 66": "roll dice a, c and e again; or all but two sixes",
    "yahtzee full [NAME...]": "play the scorecard game instead; see help scorecard",
}
RULES = """
One-hand Yahtzee: five dice, lettered a to e, are rolled. Twice, you may roll any of them again.
The aim is the best hand after the third roll. There are no straights. From best to worst:

  Yahtzee           five alike
  Full house        three alike and a pair
  Four of a kind
  Three of a kind
  Two pair
  One pair
  Nothing
"""


def roll_text(dice: Dice) -> str:
    """Write the dice and the best hand in them."""
    return f"{dice_text(dice)}{hand_line(best_hand(dice))}\n"


def statistics_text(counts: Sequence[int], screen: Screen) -> str:
    """Write how often each final hand came."""
    games = sum(counts)
    rows: list[Sequence[object]] = [("Hand", "Times", "Share")]
    rows += [
        (hand_name(hand), counts[hand], decimals(counts[hand] / games)) for hand in HANDS.values()
    ]
    table = chart(rows, [counts[hand] for hand in HANDS.values()], screen)
    return f"Final hands of {pluralize(games, 'game')}\n{table}"
