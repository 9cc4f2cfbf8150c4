"""Small model solutions, for `pretend.Exercise`."""

CLIMB = """\
print("Climb to 12, and never roll a 1.")
height = 0
while True:
    die = randint(1, 6)
    print("Rolled", die)
    if die == 1:
        print("You lose")
        break
    height += die
    print("Height", height)
    if height >= 12:
        print("You win")
        break
    if input("More? ") != "y":
        print("You rest")
        break
pass
"""
CRAPS = """\
def roll():
    a, b = randint(1, 6), randint(1, 6)
    print("Dice", a, b)
    return a + b
point = roll()
if point in (7, 11):
    print("A natural. You win!")
elif point in (2, 3, 12):
    print("Craps. You lose.")
else:
    while (total := roll()) not in (7, point):
        pass
    print("Seven out, you lose." if total == 7 else "Point made, you win!")
"""
DUEL = """\
names = ["Ann", "Bob"]
scores = [0, 0]
turn = randint(0, 1)
print(names[turn], "starts")
while True:
    die = randint(1, 6)
    print(names[turn], "rolls", die)
    scores[turn] = 0 if die == 1 else scores[turn] + die
    print("Scores", scores[0], scores[1])
    if scores[turn] >= 9:
        break
    turn = 1 - turn
    input("Next? ")
print(names[turn], "wins")
"""
HANDS = """\
while True:
    dice = [randint(1, 6) for _ in range(4)]
    print("Dice:", *dice)
    pairs = sum(dice.count(face) == 2 for face in set(dice))
    print(["Nothing", "Pair", "Two pair"][pairs])
    if input("Again? ") != "y":
        break
print("Bye")
"""
