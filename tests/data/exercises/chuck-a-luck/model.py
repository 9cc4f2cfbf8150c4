import random


def ask(prompt, low, high):
    while True:
        value = int(input(prompt))
        if low <= value <= high:
            return value
        print("That is not allowed.")


chips = 20
print(f"You have {chips} chips.")
while True:
    number = ask("Pick a number (1-6): ", 1, 6)
    bet = ask("Your bet: ", 1, chips)
    dice = [random.randint(1, 6) for _ in range(3)]
    print("The dice show", *dice)
    matches = dice.count(number)
    if matches:
        chips += bet * matches
        print(f"You win {bet * matches}.")
    else:
        chips -= bet
        print(f"You lose {bet}.")
    print(f"You have {chips} chips.")
    if chips == 0 or input("Play again? (y/n) ") != "y":
        break
print("Game over.")
