"""Pig: you against a computer that holds at 20. The first to bank 100 wins.

Throw the die as often as you like, and hold to bank the sum. A 1 loses the turn's points.
"""

import random

GOAL = 100
COMPUTER_HOLDS_AT = 20


def wants_to_roll(player, turn):
    """Ask the person, or follow the computer's rule."""
    if player == "Computer":
        return turn < COMPUTER_HOLDS_AT
    return input("Roll or hold? (r/h) ") == "r"


def play_turn(player):
    """Return the points that the player banks."""
    turn = 0
    while wants_to_roll(player, turn):
        face = random.randint(1, 6)
        if face == 1:
            print(f"{player} rolled 1 and lost the turn.")
            return 0
        turn += face
        print(f"{player} rolled {face}. Turn total: {turn}")
    print(f"{player} banked {turn}.")
    return turn


def main():
    """Play one game."""
    totals = {"You": 0, "Computer": 0}
    print(f"Pig: the first to {GOAL} wins.")
    while True:
        for player in totals:
            totals[player] += play_turn(player)
            print(f"Score: you {totals['You']}, computer {totals['Computer']}")
            if totals[player] >= GOAL:
                print(f"{player} won!")
                return


main()
