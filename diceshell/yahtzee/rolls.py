"""The up to three rolls of a one-hand game or of a scorecard turn."""

import re
from collections import Counter
from typing import NamedTuple

from diceshell.common.errors import DiceError, quoted
from diceshell.dice import Faces
from diceshell.yahtzee.hands import LETTERS, ROLLS, Dice, roll_all_dice, roll_these_again


class Choice(NamedTuple):
    """What a player chooses: to score `box`, or, with no box, to roll `letters` again."""

    box: str | None = None
    letters: str = ""

    def __str__(self) -> str:
        """Return the command to type."""
        return f"score {self.box}" if self.box else f"reroll {self.letters}".strip()


class Roll(NamedTuple):
    """The dice that were thrown, and all five as they then lay."""

    letters: str
    dice: Dice

    @property
    def new_faces(self) -> Dice:
        """The faces of the dice that were thrown."""
        return tuple(self.dice[LETTERS.index(letter)] for letter in self.letters)


class Rolls(NamedTuple):
    """The rolls made so far."""

    made: tuple[Roll, ...] = ()

    @property
    def dice(self) -> Dice:
        """The dice as they lie now."""
        return self.made[-1].dice

    @property
    def left(self) -> int:
        """How many rolls may still be made."""
        return ROLLS - len(self.made)

    @property
    def thrown(self) -> int:
        """How many dice have been thrown."""
        return sum(len(roll.letters) for roll in self.made)

    def roll(self, letters: str, faces: Faces) -> "Rolls":
        """Return the rolls with one more. The first throws all five dice."""
        dice = roll_these_again(self.dice, letters, faces) if self.made else roll_all_dice(faces)
        return Rolls((*self.made, Roll(letters, dice)))

    def ending_with(self, dice: Dice) -> "Rolls":
        """Return the same rolls, with as few faces changed as make them end in `dice`.

        A wrong die is changed in the roll that last threw it, so every keep stays as it was.
        """
        if len(self.made) <= 1:
            return Rolls().roll(LETTERS, iter(dice))
        wrong_faces = Counter(self.dice) - Counter(dice)
        right_faces = (Counter(dice) - Counter(self.dice)).elements()
        thrown = [dict(zip(roll.letters, roll.new_faces, strict=True)) for roll in self.made]
        seen = set()
        for faces in reversed(thrown):
            for letter, face in faces.items():
                if letter not in seen and wrong_faces[face]:
                    wrong_faces[face] -= 1
                    faces[letter] = next(right_faces)
                seen.add(letter)
        rolls = Rolls()
        for faces in thrown:
            rolls = rolls.roll("".join(faces), iter(faces.values()))
        return rolls

    def moves(self) -> list[str]:
        """Write each roll down as the letters thrown and their new faces: `cde=454`."""
        return [f"{roll.letters}={''.join(map(str, roll.new_faces))}" for roll in self.made]

    def after(self, move: str) -> "Rolls":
        """Return the rolls after one written by `moves`."""
        match = re.fullmatch(r"(a?b?c?d?e?)=([1-6]*)", move)
        if match and self.left:
            letters, faces = match.groups()
            may_be_thrown = bool(self.made) or letters == LETTERS
            if may_be_thrown and len(letters) == len(faces):
                return self.roll(letters, map(int, faces))
        raise DiceError(f"{quoted(move)} is not a legal roll at its place in the game")
