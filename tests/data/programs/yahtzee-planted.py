"""yahtzee.c in Python, with the same planted mistakes. Usage: yahtzee-planted.py BUG"""

import random
import sys
import time

bug = int(sys.argv[1])
HANDS = {"5": "Five of a kind!", "41": "Four of a kind.", "32": "Full house."}
HANDS |= {"311": "Three of a kind.", "221": "Two pair.", "2111": "One pair.", "11111": "Nothing!"}
MISNAMED = {5: {"41": HANDS["311"]}, 6: {"5": HANDS["11111"]}, 8: {"32": HANDS["311"]}}
HANDS |= MISNAMED.get(bug, {})


def die():
    if bug == 11:
        random.seed(time.time())
    return random.randint(1, 5 if bug == 3 else 6)


def reroll(old, shared):
    face = shared if bug == 9 else die()
    while bug == 10 and face == old:
        face = die()
    return old if bug == 1 else face


random.seed(1 if bug == 4 else time.time())
print("WELCOME TO Yahtzee!")
dice = {letter: die() for letter in "abcde"}
for roll in (1, 2, 3):
    print("Dice:", *(f"({letter}) {face}" for letter, face in dice.items()), sep="\n  ")
    faces = list(dice.values())
    print(HANDS["".join(sorted((str(faces.count(face)) for face in set(faces)), reverse=True))])
    if roll == 3:
        break
    answer = input("Which to roll again? ")
    shared = die() if bug == 9 else 0
    for letter in answer[:1] if bug == 2 else answer:
        if letter in dice or bug == 7:
            dice[letter] = reroll(dice[letter], shared)
print("GAME OVER")
