import random

print("Welcome to 21!")
total = random.randint(1, 6)
print("You rolled a", total, "- total:", total)
while total <= 21 and input("Roll again? ") == "y":
    roll = random.randint(1, 6)
    total = total + roll
    print("You rolled a", roll, "- total:", total)

if total > 21:
    print("Bust! You went over 21. Computer wins!")
else:
    comp = 0
    while comp < 17:
        roll = random.randint(1, 6)
        comp = comp + roll
        print("Computer rolled a", roll, "- total:", comp)
    if comp > 21:
        print("Computer went bust! You win!")
    else:
        print("Your score:", total)
        print("Computer score:", comp)
        if total == comp:
            print("Tie game!")
        elif total > comp:
            print("You win!")
        else:
            print("Computer wins!")
