from random import choice, randint

places = {"1": 0, "2": 0}


def take_turn(me, you):
    print("Player " + me + "'s turn")
    number = randint(1, 6)
    places[me] = places[me] + number
    print("  threw:", number)
    print("  square:", places[me])
    if places[me] > 19:
        return True
    if places[me] == places[you]:
        places[you] = 0
        print("  caught player " + you + ", who returns to the beginning")
    if number == 6:
        print("  six! extra throw")
        return take_turn(me, you)
    return False


print("Flipping a coin...")
a = choice(["1", "2"])
b = "2" if a == "1" else "1"
print("Starting player: " + a)
while not take_turn(a, b):
    a, b = b, a
print("Winner: player " + a)
print("Game over")
