import random
import sys

chips = 20
print("chuck a luck - you get %d chips" % chips)
while True:
    n = int(input("number? "))
    while n not in (1, 2, 3, 4, 5, 6):
        print("not on a die")
        n = int(input("number? "))
    b = int(input("bet? "))
    while b <= 0 or b > chips:
        print("you can bet at most %d and at least one" % chips)
        b = int(input("bet? "))
    dice = random.choices([1, 2, 3, 4, 5, 6], k=3)
    net = -b if n not in dice else b * dice.count(n)
    chips += net
    print("dice: %d, %d, %d" % tuple(dice))
    print("result: %+d  chips: %d" % (net, chips))
    if chips == 0:
        print("nothing left, game over")
        sys.exit()
    if input("again? ").strip() != "y":
        print("game over")
        sys.exit()
