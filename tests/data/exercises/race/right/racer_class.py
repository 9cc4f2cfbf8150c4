import random
from dataclasses import dataclass


class Dice:
    def throw(self):
        return random.choice((1, 2, 3, 4, 5, 6))


@dataclass
class Racer:
    number: int
    square: int = 0

    def __str__(self):
        return f"Player {self.number}"


dice = Dice()
active, waiting = Racer(1), Racer(2)
if random.random() >= 0.5:
    active, waiting = waiting, active
print(f"{active} won the toss and begins.")

while True:
    pips = dice.throw()
    before = active.square
    active.square += pips
    print(f"{active}: die {pips}, {before} -> {active.square}")
    if active.square >= 20:
        break
    if active.square == waiting.square:
        print(f"{active} knocks {waiting} back to square 0")
        waiting.square = 0
    if pips == 6:
        print(f"{active} may throw again")
    else:
        active, waiting = waiting, active

print(f"{active} has won. {waiting} was left on square {waiting.square}.")
