import random

print("Welcome to Chuck-a-Luck!")
chips = 20
print("Starting chips:", chips)
again = "y"
while again == "y" and chips > 0:
    num = int(input("Choose a number between 1 and 6: "))
    while num < 1 or num > 6:
        num = int(input("Invalid. Choose a number between 1 and 6: "))
    bet = int(input("How much do you want to bet? "))
    while bet < 1 or bet > chips:
        bet = int(input("Invalid. How much do you want to bet? "))
    d1 = random.randint(1, 6)
    d2 = random.randint(1, 6)
    d3 = random.randint(1, 6)
    print("Die 1:", d1)
    print("Die 2:", d2)
    print("Die 3:", d3)
    count = 0
    if d1 == num:
        count += 1
    if d2 == num:
        count += 1
    if d3 == num:
        count += 1
    if count == 0:
        print("Sorry, you lost", bet, "chips")
        chips = chips - bet
    else:
        print("You matched", count, "and won", count * bet, "chips")
        chips = chips + count * bet
    print("Chips:", chips)
    if chips > 0:
        again = input("Another round? y/n: ")
print("The game is over, thanks for playing")
