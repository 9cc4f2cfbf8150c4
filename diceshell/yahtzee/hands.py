"""The rules of one-hand Yahtzee: rolling five dice, and ranking them."""

from collections.abc import Iterable, Sequence
from enum import IntEnum

from diceshell.common.errors import (
    DiceError,
    check_iterable,
    check_type,
    quoted,
    unknown_word_error,
)
from diceshell.common.limits import MAX_RIGGED
from diceshell.common.numbers import check_count
from diceshell.dice import FACES, check_face

LETTERS = "abcde"
ROLLS = 3
"""The most rolls in a turn."""

Dice = tuple[int, ...]


class Hand(IntEnum):
    """The hands by rank. There are no straights, and a full house beats four of a kind."""

    NOTHING = 0
    ONE_PAIR = 1
    TWO_PAIR = 2
    THREE_OF_A_KIND = 3
    FOUR_OF_A_KIND = 4
    FULL_HOUSE = 5
    YAHTZEE = 6

    @property
    def word(self) -> str:
        """The name that users type, such as `full-house`."""
        return self.name.lower().replace("_", "-")


HANDS = {hand.word: hand for hand in reversed(Hand)}


def parse_hand(text: str) -> Hand:
    """Read a hand's name, written with hyphens or spaces."""
    word = "-".join(text.lower().split())
    if word not in HANDS:
        raise unknown_word_error("hand", text, HANDS)
    return HANDS[word]


def parse_letters(text: str) -> str:
    """Return the dice that `text` names as letters in order, each once."""
    for char in text:
        if char.lower() not in (*LETTERS, " ", ","):
            raise DiceError(f"{quoted(char)} is not a die; use the letters a to e, such as ace")
    return "".join(letter for letter in LETTERS if letter in text.lower())


def _check_faces(dice: Iterable[int]) -> Dice:
    """Return any number of dice as a tuple, if they all show possible faces."""
    return tuple(map(check_face, check_iterable(dice, "the dice")))


def check_dice(dice: Iterable[int]) -> Dice:
    """Return `dice` as a tuple if they are five faces."""
    faces = _check_faces(dice)
    if len(faces) != len(LETTERS):
        raise DiceError(f"a roll is five faces, such as 11623, not {len(faces):,}")
    return faces


def check_hand(hand: Hand | int | str) -> Hand:
    """Return the hand that is given as itself, as its rank or as its word."""
    if isinstance(hand, str):
        return parse_hand(hand)
    return Hand(check_count(hand, "a hand's rank", 0, max(Hand)))


def roll_one_die(faces: Iterable[int]) -> int:
    """Roll one die.

    Args:
        faces: Where new faces come from, such as a list or `dice.seeded_hand(0)`.

    Returns:
        The next face.

    Raises:
        DiceError: If the faces run out, or one is not from 1 to 6.
    """
    face = next(check_iterable(faces, "the faces"), None)
    if face is None:
        raise DiceError("the dice ran out before the roll ended")
    return check_face(face)


def roll_all_dice(faces: Iterable[int]) -> Dice:
    """Roll five dice.

    Args:
        faces: Where new faces come from, such as a list or `dice.seeded_hand(0)`.

    Returns:
        The faces of dice a to e.

    Raises:
        DiceError: If the faces run out, or one is not from 1 to 6.
    """
    faces = check_iterable(faces, "the faces")
    return tuple(roll_one_die(faces) for _ in LETTERS)


def roll_these_again(dice: Sequence[int], letters: Iterable[str], faces: Iterable[int]) -> Dice:
    """Roll some of five dice again.

    Args:
        dice: Five faces from 1 to 6.
        letters: The dice to roll, such as "ace".
        faces: Where new faces come from, such as a list or `dice.seeded_hand(0)`.

    Returns:
        All five dice. The new faces fill in from a to e.

    Raises:
        DiceError: If a letter is not from a to e, a face is impossible, or the faces run out.
    """
    if not isinstance(letters, str):
        each = check_iterable(letters, "the letters")
        letters = "".join(check_type(letter, str, "a letter") for letter in each)
    chosen = parse_letters(letters)
    faces = check_iterable(faces, "the faces")
    return tuple(
        roll_one_die(faces) if letter in chosen else die
        for letter, die in zip(LETTERS, check_dice(dice), strict=True)
    )


def kept_dice(dice: Sequence[int], letters: str) -> Dice:
    """Return, in rising order, the faces that stay when `letters` are rolled again."""
    pairs = zip(LETTERS, dice, strict=True)
    return tuple(sorted(die for letter, die in pairs if letter not in letters))


def tally(dice: Sequence[int]) -> tuple[int, ...]:
    """Count how many dice show each face.

    Args:
        dice: Faces from 1 to 6.

    Returns:
        Six counts, from the ones to the sixes.

    Raises:
        DiceError: If a face is not from 1 to 6.
    """
    dice = _check_faces(dice)
    return tuple(dice.count(face) for face in FACES)


def n_of_a_kind(dice: Sequence[int], n: int) -> bool:
    """Look for a face that shows on exactly `n` dice.

    Args:
        dice: Faces from 1 to 6.
        n: How many must be alike.

    Returns:
        Whether there is such a face.

    Raises:
        DiceError: If a face is not from 1 to 6.
    """
    return check_count(n, "n", 0, MAX_RIGGED) in tally(dice)


def num_pairs(dice: Sequence[int]) -> int:
    """Count the pairs.

    Args:
        dice: Faces from 1 to 6.

    Returns:
        How many faces show on exactly two dice.

    Raises:
        DiceError: If a face is not from 1 to 6.
    """
    return tally(dice).count(2)


def best_hand(dice: Sequence[int]) -> Hand:
    """Name the highest hand that five dice make.

    Args:
        dice: Five faces from 1 to 6.

    Returns:
        The hand, whose value is its rank.

    Raises:
        DiceError: If `dice` is not five faces.

    Example:
        >>> best_hand([4, 4, 4, 5, 5]).word
        'full-house'
    """
    dice = check_dice(dice)
    if n_of_a_kind(dice, 5):
        return Hand.YAHTZEE
    if n_of_a_kind(dice, 3) and num_pairs(dice) == 1:
        return Hand.FULL_HOUSE
    if n_of_a_kind(dice, 4):
        return Hand.FOUR_OF_A_KIND
    if n_of_a_kind(dice, 3):
        return Hand.THREE_OF_A_KIND
    pairs = num_pairs(dice)
    if pairs == 2:
        return Hand.TWO_PAIR
    if pairs == 1:
        return Hand.ONE_PAIR
    return Hand.NOTHING
