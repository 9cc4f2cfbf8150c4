"""Naming dice by their letters, as both Yahtzee games do."""

from collections.abc import Sequence

from diceshell.shell.core.arguments import Choices, Option
from diceshell.yahtzee.hands import LETTERS, Dice

REROLLS = Option("--rerolls", "how many are left (default 2)", "N")


def is_letters(line: str) -> bool:
    """Whether a line holds only the letters of dice, and so stands for a reroll."""
    return bool(line.strip()) and set(line.lower()) <= set(f"{LETTERS}, ")


def letter_choices(dice: Dice, words: Sequence[str]) -> Choices:
    """Offer the dice that `words` do not name yet."""
    named = "".join(words).lower()
    pairs = zip(LETTERS, dice, strict=False)
    return {letter: f"shows {die}" for letter, die in pairs if letter not in named}
