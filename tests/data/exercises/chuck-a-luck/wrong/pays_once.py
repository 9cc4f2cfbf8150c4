# Fault: an elif chain pays the bet only once, however many dice match.
import random

money = 20
print("Let's play Chuck a Luck. You have", money, "chips")
while True:
    x = int(input("Pick 1-6: "))
    while x > 6 or x < 1:
        x = int(input("Pick 1-6: "))
    bet = int(input("Bet amount: "))
    while bet > money or bet < 1:
        bet = int(input("Bet amount: "))
    a = random.randint(1, 6)
    b = random.randint(1, 6)
    c = random.randint(1, 6)
    print("You rolled", a, b, "and", c)
    won = 0
    if a == x:
        won += bet
    elif b == x:
        won += bet
    elif c == x:
        won += bet
    if won > 0:
        print("Nice, you won", won)
        money += won
    else:
        print("Too bad, you lost", bet)
        money -= bet
    print("Total chips", money)
    if money == 0:
        break
    if input("Keep playing? ") == "n":
        break
print("Game over!")
