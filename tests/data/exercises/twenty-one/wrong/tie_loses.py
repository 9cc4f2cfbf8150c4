# Fault: there is no draw; a tie goes to the computer.
import random

print("Twenty One Dice Game")
me = 0
pc = 0
playing = True
while playing:
    n = random.randint(1, 6)
    me += n
    print(f"You got {n}, that makes {me}")
    if me > 21:
        playing = False
    elif input("Again? y or n: ") == "n":
        playing = False
if me > 21:
    print("You're bust, the computer is the winner")
else:
    while pc < 17:
        n = random.randint(1, 6)
        pc += n
        print(f"Computer got {n}, that makes {pc}")
    print(f"Totals: you {me}, computer {pc}")
    if pc > 21:
        print("Computer's bust, you are the winner")
    elif me > pc:
        print("You are the winner")
    else:
        print("The computer is the winner")
