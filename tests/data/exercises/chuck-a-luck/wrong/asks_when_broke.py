# Fault: the game does not end with no chips left; it still asks to play again.
from random import *

chips = 20
print("Hi! You start off with", chips, "chips.")
answer = "y"
while answer == "y":
    choice = -1
    while choice < 1 or choice > 6:
        choice = int(input("What number do you think will come up? "))
    amount = -1
    while amount < 1 or amount > chips:
        amount = int(input("How many chips will you risk? "))
    same = 0
    for i in range(3):
        r = randint(1, 6)
        print("A die lands on", r)
        if r == choice:
            same = same + 1
    if same >= 1:
        print("You get", amount * same, "chips!")
        chips = chips + amount * same
    else:
        print("You give up", amount, "chips.")
        chips = chips - amount
    print("That leaves you with", chips)
    answer = input("Do you want to play again? ")
print("The game has ended. Bye!")
