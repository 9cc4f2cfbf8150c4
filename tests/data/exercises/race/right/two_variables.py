import random

p1 = 0
p2 = 0
print("Race to 20!")
if random.randint(0, 1) == 0:
    turn = 1
    print("Heads! Player 1 goes first")
else:
    turn = 2
    print("Tails! Player 2 goes first")

while p1 < 20 and p2 < 20:
    roll = random.randint(1, 6)
    if turn == 1:
        p1 += roll
        print("Player 1 rolled a", roll, "and is now on", p1)
        if p1 == p2:
            p2 = 0
            print("Player 2 goes back to 0!")
    else:
        p2 += roll
        print("Player 2 rolled a", roll, "and is now on", p2)
        if p2 == p1:
            p1 = 0
            print("Player 1 goes back to 0!")
    if roll == 6:
        if p1 < 20 and p2 < 20:
            print("Rolled a 6, roll again")
    elif turn == 1:
        turn = 2
    else:
        turn = 1

if p1 >= 20:
    print("Player 1 is the winner!")
else:
    print("Player 2 is the winner!")
