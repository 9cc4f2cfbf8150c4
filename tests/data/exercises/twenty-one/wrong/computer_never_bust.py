# Fault: the computer is never checked for a bust, so its 22 wins.
import random as rnd

totals = {"Human": 0, "Computer": 0}


def step(who):
    value = rnd.randint(1, 6)
    totals[who] += value
    print(who + " throws a " + str(value) + " (total " + str(totals[who]) + ")")


step("Human")
while totals["Human"] <= 21 and input("Throw? y/n ") == "y":
    step("Human")
if totals["Human"] > 21:
    print("Human is bust. Result: Computer wins")
else:
    while totals["Computer"] < 17:
        step("Computer")
    for who in totals:
        print(who, "ends with", totals[who])
    if totals["Human"] == totals["Computer"]:
        print("Result: draw")
    else:
        print("Result:", max(totals, key=totals.get), "wins")
