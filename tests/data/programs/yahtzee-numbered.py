"""A right program for a neighbouring exercise: it asks for dice by number, not by letter."""

import random

dice = [random.randint(1, 6) for _ in range(5)]
for _ in range(2):
    print("You rolled", *dice)
    for _ in range(int(input("How many dice do you want to roll again? "))):
        dice[int(input("Which one (1-5)? ")) - 1] = random.randint(1, 6)
print("You rolled", *dice)
