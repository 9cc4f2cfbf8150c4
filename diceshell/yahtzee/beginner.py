"""How the strategy `beginner` plays: it collects one face, and takes whichever box pays most."""

from collections.abc import Sequence

from diceshell.yahtzee.card import Score
from diceshell.yahtzee.hands import LETTERS, Dice
from diceshell.yahtzee.rolls import Choice

BEGINNER = "beginner"
ENOUGH = 40
"""A beginner stops rolling early only for this many points, as for a large straight."""


def letters_to_roll(dice: Dice) -> str:
    """Return the dice that do not show the commonest face. Of two pairs, the higher stays."""
    face = max(dice, key=lambda die: (dice.count(die), die))
    return "".join(letter for letter, die in zip(LETTERS, dice, strict=True) if die != face)


def choose_move(dice: Dice, rerolls: int, scores: Sequence[Score]) -> Choice:
    """Return a beginner's move, given what each legal box would bring."""
    richest = max(scores, key=lambda score: score.gain)
    letters = letters_to_roll(dice)
    if rerolls and letters and richest.gain < ENOUGH:
        return Choice(letters=letters)
    return Choice(richest.box)
