import random
from time import sleep

print("*" * 36)
print("          DICE BLACKJACK")
print("*" * 36)
print(
    "Get as near to 21 as you dare.\nThe dealer stands on 17.\nBust and you lose; a tie is a draw.\n"
)


def throw(hand, who):
    hand.append(random.randrange(6) + 1)
    print(f"{who} throw #{len(hand)}: {hand[-1]}  (running total {sum(hand)})")


mine, dealer = [], []
throw(mine, "Your")
while sum(mine) < 22:
    reply = input("Hit? [y/n] ").strip().lower()
    if reply == "n":
        break
    if reply == "y":
        throw(mine, "Your")
if sum(mine) > 21:
    print("BUSTED. The dealer takes it.")
else:
    print(f"You stand on {sum(mine)}. Dealer's turn...")
    while sum(dealer) <= 16:
        sleep(0.5)
        throw(dealer, "Dealer")
    print(f"Dealer {sum(dealer)}, you {sum(mine)}")
    if sum(dealer) > 21:
        print("Dealer busts, so you take it!")
    elif sum(dealer) > sum(mine):
        print("The dealer takes it.")
    elif sum(dealer) < sum(mine):
        print("You take it!")
    else:
        print("Push. Nobody wins.")
print("Thanks for playing!")
