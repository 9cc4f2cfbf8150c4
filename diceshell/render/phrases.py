"""The fixed lines of the two classic games. The shell prints them and the checker expects them."""

from diceshell.yahtzee.hands import Hand

OPENING = "***** GAME STARTING *****"
WELCOME = "WELCOME TO Yahtzee!"
REROLL_QUESTION = "Which to roll again?"
GAME_OVER = "GAME OVER"


def hand_name(hand: Hand) -> str:
    """Write a hand as `Full house`."""
    return hand.word.replace("-", " ").capitalize()


def hand_line(hand: Hand) -> str:
    """Write a hand as the game announces it."""
    return hand_name(hand) + ("!" if hand in (Hand.YAHTZEE, Hand.NOTHING) else ".")
