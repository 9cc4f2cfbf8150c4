import random


def play():
    player = 0
    while True:
        die = random.randint(1, 6)
        player += die
        print(f"You throw {die}. Your total is {player}.")
        if player > 21:
            return "You are bust. The computer wins."
        if input("Throw again? (y/n) ") != "y":
            break
    computer = 0
    while computer < 17:
        die = random.randint(1, 6)
        computer += die
        print(f"The computer throws {die}. Its total is {computer}.")
    if computer > 21:
        return "The computer is bust. You win."
    print(f"You have {player} and the computer has {computer}.")
    if player > computer:
        return "You win."
    if computer > player:
        return "The computer wins."
    return "It is a draw."


print(play())
