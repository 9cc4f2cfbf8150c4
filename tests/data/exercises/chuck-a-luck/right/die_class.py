from random import randint


class Die:
    def __init__(self):
        self.roll()

    def roll(self):
        self.value = randint(1, 6)


class Game:
    def __init__(self):
        self.dice = [Die(), Die(), Die()]
        self.chips = 20

    def round(self):
        guess = 0
        while not 1 <= guess <= 6:
            guess = int(input("Guess: "))
        wager = 0
        while not 1 <= wager <= self.chips:
            wager = int(input("Wager: "))
        for die in self.dice:
            die.roll()
        values = [d.value for d in self.dice]
        print("Rolled", values)
        if guess in values:
            prize = wager * values.count(guess)
            self.chips += prize
            print("Won:", prize)
        else:
            self.chips -= wager
            print("Lost:", wager)
        print("Balance:", self.chips)

    def play(self):
        print("Balance:", self.chips)
        while True:
            self.round()
            if self.chips == 0:
                print("Bankrupt! Game over.")
                return
            if input("Continue? ") == "n":
                print("Game over. Goodbye.")
                return


if __name__ == "__main__":
    Game().play()
