# Fault: the stake is taken before the throw and not given back on a win.
import random


def prompt(text, top):
    n = int(input(text))
    if 1 <= n <= top:
        return n
    print("Nope, must be 1 to", top)
    return prompt(text, top)


print("=== CHUCK-A-LUCK ===")
stack = 20
print(f"Stack: {stack}")
turn = 1
while stack > 0:
    print(f"\nRound {turn}")
    target = prompt("Target number: ", 6)
    bet = prompt("Chips to bet: ", stack)
    stack -= bet
    throws = [random.choice(range(1, 7)) for i in range(3)]
    print(f"Throws: {throws}")
    payout = throws.count(target) * bet
    stack += payout
    print(f"Payout of {payout}!" if payout else f"Bet of {bet} lost.")
    print(f"Stack: {stack}")
    if stack > 0 and input("More? (y/n): ") != "y":
        break
    turn += 1
print("Finished. See you next time.")
