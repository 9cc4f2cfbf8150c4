# Fault: landing on exactly 20 does not win (> in place of >=).
import random

print("DICE RACE")
spots = [0, 0, 0]
p = random.randint(1, 2)
print("First up is player", p)
done = False
while not done:
    q = 1 if p == 2 else 2
    x = random.randint(1, 6)
    spots[p] += x
    print("Player", p, "got", x, "so is at", spots[p])
    if spots[p] == spots[q]:
        spots[q] = 0
        print("Player", q, "gets sent back")
    if spots[p] > 20:
        print("Player", p, "wins!!!")
        done = True
    elif x == 6:
        print("Go again")
    else:
        p = q
