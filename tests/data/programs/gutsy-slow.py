"""Right turns, with a pause after each, so 50 games take minutes. It prints no statistics."""

import itertools
import random
import time

count = int(input("Please type in the number of players: "))
games = int(input("Please type in the number of games: "))
if count < 1 or games < 1:
    raise SystemExit("Both must be positive.")
players = [
    (input("Name: ").upper(), int(input("Minimum number to stop in a turn: ")))
    for _ in range(count)
]
for game in range(1, games + 1):
    print(f"Game {game}")
    totals = dict.fromkeys(players, 0)
    for player in itertools.cycle(players):
        name, risk = player
        faces = []
        while sum(faces) < risk and 1 not in faces:
            faces.append(random.randint(1, 6))
        points = 0 if 1 in faces else sum(faces)
        totals[player] += points
        print(
            f"{name}'s turn:",
            *faces,
            f"={points}. Accumulated total={totals[player]}. Throws={len(faces)}",
        )
        time.sleep(0.1)
        if totals[player] >= 101:
            print(f"***** Winner: {name} *****")
            break
