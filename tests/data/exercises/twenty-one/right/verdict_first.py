from random import choice

FACES = [1, 2, 3, 4, 5, 6]


def user_turn():
    points = 0
    go = "y"
    while go == "y":
        face = choice(FACES)
        points += face
        print("You now have {} after throwing a {}.".format(points, face))
        if points > 21:
            break
        go = input("Type y to throw or n to stick: ")
    return points


def machine_turn():
    points = 0
    while points < 17:
        face = choice(FACES)
        points += face
        print("I now have {} after throwing a {}.".format(points, face))
    return points


def main():
    u = user_turn()
    if u > 21:
        print("You lose, because you are bust.")
        return
    m = machine_turn()
    if m > 21:
        print("I am bust, so you beat me.")
    elif u > m:
        print("You beat me, {} to {}.".format(u, m))
    elif m > u:
        print("I beat you, {} to {}.".format(m, u))
    else:
        print("We drew with {} each.".format(u))


main()
