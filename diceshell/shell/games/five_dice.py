"""Parses the ways of saying which dice to reroll. Both Yahtzee games use this.

The five dice are lettered a to e, from the left. A player can name the dice to roll again, as in
`reroll de`, or the faces to keep, as in `keep 666`. Both become a string of the letters to roll
again: with the dice 66612, both give "de".
"""

import re
from collections import Counter
from collections.abc import Sequence

from diceshell.common.errors import DiceError, join_words, quoted
from diceshell.dice import parse_faces
from diceshell.render.layout import digits
from diceshell.shell.core.arguments import CommandOption
from diceshell.shell.tables.throwing import split_faces
from diceshell.yahtzee.boxes import UPPER, box_named
from diceshell.yahtzee.hands import LETTERS, Dice, kept_dice, parse_letters

REROLLS = CommandOption("--rerolls", "how many are left (default 2)", "N")
REROLL_FORMS = ("keep FACES", "reroll LETTERS")
# Words that add nothing to "keep all the fives and sixes".
_FILLERS = ("all", "the", "my", "and")


def is_letters(line: str) -> bool:
    """Whether a line contains only the letters a to e, with optional commas and spaces."""
    return bool(line.strip()) and set(line.lower()) <= set(f"{LETTERS}, ")


def _faces_to_keep(dice: Dice, text: str) -> tuple[int, ...]:
    """Parse faces such as `55`, or plurals such as `5s` and `fives`, which mean all such dice."""
    if not any(map(str.isalpha, text)):
        return parse_faces(text)
    words = re.sub("['’]", "", text).replace(",", " ").split()
    plurals = [word for word in words if word not in _FILLERS]
    boxes = [box_named(word) if word.endswith("s") else None for word in plurals]
    if not boxes or not all(box in UPPER for box in boxes):
        raise DiceError(
            f"{quoted(text)} names no dice; type their faces, as in keep 55, or all of one face, "
            "as in keep fives"
        )
    faces = {face for face, box in enumerate(UPPER, 1) if box in boxes}
    if not faces <= set(dice):
        raise DiceError(f"the dice are {digits(dice)}, so you cannot keep {text[:20]}")
    return tuple(die for die in dice if die in faces)


def letters_not_kept(dice: Dice, text: str) -> str:
    """Return the letters of the dice to roll again, given the text after `keep`.

    The text is faces, letters, `all` or `none`. With the dice 66612, `66` gives "cde", `sixes` and
    `abc` give "de", and `all` gives "".
    """
    if not text:
        raise DiceError("name the faces to keep, as in keep 66; roll throws all five again")
    if text in ("all", "none"):
        return LETTERS if text == "none" else ""
    if is_letters(text):
        return "".join(letter for letter in LETTERS if letter not in parse_letters(text))
    still_to_keep = Counter(_faces_to_keep(dice, text))
    if not still_to_keep <= Counter(dice):
        raise DiceError(f"the dice are {digits(dice)}, so you cannot keep {text[:20]}")
    rolled = ""
    for letter, die in zip(LETTERS, dice, strict=True):
        if still_to_keep[die]:
            still_to_keep[die] -= 1
        else:
            rolled += letter
    return rolled


def example_rerolls(dice: Dice) -> list[str]:
    """Return one legal reroll written in both ways, as an example in error messages.

    It keeps the commonest face, so 11666 gives `keep 666` and `reroll ab`.
    """
    face = max(dice, key=lambda die: (dice.count(die), die))
    kept = str(face) * min(dice.count(face), len(LETTERS) - 1)
    return [f"keep {kept}", f"reroll {letters_not_kept(dice, kept)}"]


def letters_to_roll(dice: Dice, line: str) -> str:
    """Return the letters of the dice that a typed line asks to roll again.

    With the dice 66612:

        de, reroll de, keep 666          "de"
        all, roll                        "abcde"
        none, keep all, an empty line    ""
    """
    line = line.lower().strip()
    word, _, rest = line.partition(" ")
    if word == "keep":
        return letters_not_kept(dice, rest.strip())
    if line in ("roll", "all"):
        return LETTERS
    letters = rest if word in ("reroll", "roll") else line
    if letters in ("", "none"):
        return ""
    if not is_letters(letters):
        ways = join_words([*example_rerolls(dice), "keep all"])
        raise DiceError(f"{quoted(line)} names no dice; type something like {ways}")
    return parse_letters(letters)


def named_letters(dice: Dice, words: Sequence[str]) -> str:
    """Return the letters of the dice named by the words after `reroll` or `roll`.

    `all` gives all five. No words, or just `again`, gives "", and the caller decides what that
    means. Words that explicitly name no dice, such as `none`, raise DiceError.
    """
    text = " ".join(words)
    if text.lower() in ("", "again"):
        return ""
    letters = letters_to_roll(dice, text)
    if not letters:
        raise DiceError("that rolls no dice; keep all uses up a roll without changing them")
    return letters


def only_new_faces(dice: Dice, letters: str, line: str) -> str:
    """Rewrite a line that gives all five dice after a reroll so that it gives only the new faces.

    After a reroll, players may type either the new faces or all five dice, in any order. Any line
    that does not give all five, or that follows a reroll of all five, is returned unchanged.

    Args:
        dice: The dice before the reroll.
        letters: The letters of the dice that were rolled again.
        line: What was typed. For the dice 66612 and the letters `de`, `55666 fh` becomes `55 fh`.

    Raises:
        DiceError: If the five faces do not include the dice that were kept.
    """
    leading, rest = split_faces(line)
    typed = parse_faces(leading)
    if len(typed) != len(LETTERS) or len(letters) == len(LETTERS):
        return line
    kept = kept_dice(dice, letters)
    if not Counter(kept) <= Counter(typed):
        raise DiceError(f"you kept {digits(kept)}, and those are not all among {digits(typed)}")
    places = zip(LETTERS, dice, typed, strict=True)
    if all(letter in letters or was == now for letter, was, now in places):
        new = [typed[LETTERS.index(letter)] for letter in letters]
        return f"{digits(new)} {rest}"
    new = list(typed)
    for face in kept:
        new.remove(face)
    if is_letters(rest.lower().removeprefix("reroll").removeprefix("keep")):
        # The letters refer to the order in which the dice were typed, which differs from the
        # shell's order. So name the faces to keep instead.
        rest = f"keep {digits(kept_dice(typed, letters_to_roll(typed, rest))) or 'none'}"
    return f"{digits(new)} {rest}"
