# Fault: a 6 announces another throw, but the turn still passes to the other player.
import random

position = {1: 0, 2: 0}
mover = random.choice([1, 2])
print(f"The coin says player {mover} opens the game.")
winner = None
while winner is None:
    rival = mover % 2 + 1
    result = random.randint(1, 6)
    position[mover] += result
    print(f"[Player {mover}] rolled {result}; new position {position[mover]}")
    if position[mover] == position[rival]:
        print(f"[Player {rival}] was hit and returns to 0")
        position[rival] = 0
    if position[mover] >= 20:
        winner = mover
    elif result == 6:
        print(f"[Player {mover}] has another throw")
    mover = rival
print(f"And the winner is... player {winner}!")
