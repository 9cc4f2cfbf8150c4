import random
import time

RULES = """
$$$$$$$$$$$$$$$$$$$$$$$$$$$$$$$$
     LUCKY CAGE CASINO
$$$$$$$$$$$$$$$$$$$$$$$$$$$$$$$$
1 match pays 1:1, 2 pay 2:1, 3 pay 3:1.
No match and the house takes your bet.
"""


def get_int(msg, lo, hi):
    while True:
        try:
            n = int(input(f"{msg} [{lo}-{hi}] > "))
            if n in range(lo, hi + 1):
                return n
        except ValueError:
            pass
        print("The dealer frowns. Try again.")


def main():
    print(RULES)
    purse, rounds, best = 20, 0, 20
    while purse:
        rounds += 1
        print(f"--- Round {rounds} | purse: {purse} ---")
        pick = get_int("Lucky number", 1, 6)
        stake = get_int("Stake", 1, purse)
        print("Spinning the cage...")
        time.sleep(1)
        roll = [random.randrange(1, 7) for _ in range(3)]
        print(" ".join(f"[{d}]" for d in roll))
        change = stake * roll.count(pick) or -stake
        purse += change
        best = max(best, purse)
        print(
            f"{'Winner! You collect' if change > 0 else 'The house takes'} {abs(change)}. Purse: {purse}"
        )
        if purse and not input("Stay at the table (y/n)? ").lower().startswith("y"):
            break
    print(f"Game over after {rounds} round(s). You leave with {purse}; your peak was {best}.")


main()
