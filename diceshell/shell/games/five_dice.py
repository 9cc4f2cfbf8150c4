"""Choosing among five lettered dice, as both Yahtzee games do."""

from collections import Counter
from collections.abc import Sequence

from diceshell.common.errors import DiceError
from diceshell.dice import parse_faces
from diceshell.render.layout import digits
from diceshell.shell.core.arguments import Choices, CommandOption
from diceshell.yahtzee.hands import LETTERS, Dice, parse_letters

REROLLS = CommandOption("--rerolls", "how many are left (default 2)", "N")


def is_letters(line: str) -> bool:
    """Whether a line holds only the letters of dice, and so stands for a reroll."""
    return bool(line.strip()) and set(line.lower()) <= set(f"{LETTERS}, ")


def letter_choices(dice: Dice, words: Sequence[str]) -> Choices:
    """Offer the dice that `words` do not name yet."""
    named = "".join(words).lower()
    pairs = zip(LETTERS, dice, strict=False)
    return {letter: f"shows {die}" for letter, die in pairs if letter not in named}


def keep_choices(dice: Dice, words: Sequence[str]) -> Choices:
    """Offer each group of like faces, the largest first."""
    groups = Counter(dice).most_common()
    offers = {str(face) * count: f"keep the {face}s" for face, count in groups}
    return {faces: meaning for faces, meaning in offers.items() if faces not in words}


def letters_not_kept(dice: Dice, words: Sequence[str]) -> str:
    """Return the dice to roll again, given the faces or the letters to keep."""
    text = " ".join(words).lower()
    if not text:
        raise DiceError("name the faces to keep, as in keep 66; roll throws all five again")
    if text in ("all", "none"):
        return LETTERS if text == "none" else ""
    if is_letters(text):
        return "".join(letter for letter in LETTERS if letter not in parse_letters(text))
    kept, rolled = Counter(parse_faces(text)), ""
    if not kept <= Counter(dice):
        raise DiceError(f"the dice are {digits(dice)}, so you cannot keep {text[:20]}")
    for letter, die in zip(LETTERS, dice, strict=True):
        kept[die] -= 1
        if kept[die] < 0:
            rolled += letter
    return rolled
