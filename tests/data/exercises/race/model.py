import random

square = {1: 0, 2: 0}
player = random.randint(1, 2)
print(f"Player {player} starts.")
while True:
    other = 3 - player
    die = random.randint(1, 6)
    square[player] += die
    print(f"Player {player} throws {die} and moves to square {square[player]}.")
    if square[player] >= 20:
        break
    if square[player] == square[other]:
        square[other] = 0
        print(f"Player {other} is sent back to the start.")
    if die == 6:
        print("Another throw!")
    else:
        player = other
print(f"Player {player} wins.")
