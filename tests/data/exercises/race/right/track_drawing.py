import random
import time

GOAL = 20


def draw(pos):
    for i, p in enumerate(pos):
        p = min(p, GOAL)
        print(f"   P{i + 1} |" + "." * p + ">" + " " * (GOAL - p) + "|")


def main():
    print("#### THE GREAT DICE RACE ####")
    print(f"First to {GOAL} wins. A 6 throws again. Land on your rival and they restart from 0.")
    pos = [0, 0]
    cur = random.randrange(2)
    print(f"The coin picks P{cur + 1} to start.")
    n = 0
    while True:
        n += 1
        d = random.randrange(1, 7)
        pos[cur] += d
        print(f"Throw {n}: P{cur + 1} gets {d}, reaching square {pos[cur]}")
        if pos[0] == pos[1]:
            pos[1 - cur] = 0
            print(f"CRASH! P{2 - cur} has to restart.")
        draw(pos)
        time.sleep(0.2)
        if pos[cur] >= GOAL:
            print(f"P{cur + 1} wins the race after {n} throws!")
            return
        if d == 6:
            print("Bonus throw!")
        else:
            cur = 1 - cur


main()
