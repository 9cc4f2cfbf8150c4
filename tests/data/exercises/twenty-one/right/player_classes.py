import random


class Die:
    def __init__(self, sides=6):
        self.sides = sides
        self.face = random.randint(1, sides)

    def roll(self):
        self.face = random.randint(1, self.sides)
        return self.face


class Player:
    name = "Player"

    def __init__(self):
        self.die = Die()
        self.score = 0

    def wants_more(self):
        return input("Another (y/n)? ") == "y"

    def turn(self):
        while True:
            self.score += self.die.roll()
            print(f"{self.name} gets {self.die.face} -> {self.score}")
            if self.score > 21:
                print(f"{self.name} is bust")
                return False
            if not self.wants_more():
                return True


class Computer(Player):
    name = "CPU"

    def wants_more(self):
        return self.score < 17


human, cpu = Player(), Computer()
if not human.turn():
    winner = cpu
elif not cpu.turn():
    winner = human
else:
    print(f"Final: {human.score}-{cpu.score}")
    winner = None if human.score == cpu.score else max(human, cpu, key=lambda p: p.score)
print(f"Winner: {winner.name}" if winner else "Draw")
