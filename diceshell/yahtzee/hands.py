"""The rules of one-hand Yahtzee: rolling five dice, and ranking them."""

from collections.abc import Collection, Sequence
from enum import IntEnum

from diceshell.common.errors import DiceError, quoted, unknown_word_error
from diceshell.dice import FACES, Faces, check_face

LETTERS = "abcde"
ROLLS = 3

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


def check_dice(dice: Collection[int]) -> Dice:
    """Return `dice` as a tuple if they are five faces."""
    if len(dice) != len(LETTERS):
        raise DiceError(f"a roll is five faces, such as 11623, not {len(dice):,}")
    return tuple(map(check_face, dice))


def roll_one_die(faces: Faces) -> int:
    """Roll one die.

    Args:
        faces: Where new faces come from, such as `dice.seeded_hand(0)`.

    Returns:
        The next face.

    Raises:
        DiceError: If the faces run out, or one is not from 1 to 6.
    """
    face = next(faces, None)
    if face is None:
        raise DiceError("the dice ran out before the roll ended")
    return check_face(face)


def roll_all_dice(faces: Faces) -> Dice:
    """Roll five dice.

    Args:
        faces: Where new faces come from, such as `dice.seeded_hand(0)`.

    Returns:
        The faces of dice a to e.

    Raises:
        DiceError: If the faces run out, or one is not from 1 to 6.
    """
    return tuple(roll_one_die(faces) for _ in LETTERS)


def roll_these_again(dice: Sequence[int], letters: str, faces: Faces) -> Dice:
    """Roll some of five dice again.

    Args:
        dice: Five faces from 1 to 6.
        letters: The dice to roll, such as "ace".
        faces: Where new faces come from, such as `dice.seeded_hand(0)`.

    Returns:
        All five dice. The new faces fill in from a to e.

    Raises:
        DiceError: If a letter is not from a to e, a face is impossible, or the faces run out.
    """
    chosen = parse_letters(letters)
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
    """
    return tuple(dice.count(face) for face in FACES)


def n_of_a_kind(dice: Sequence[int], n: int) -> bool:
    """Look for a face that shows on exactly `n` dice.

    Args:
        dice: Faces from 1 to 6.
        n: How many must be alike.

    Returns:
        Whether there is such a face.
    """
    return n in tally(dice)


def num_pairs(dice: Sequence[int]) -> int:
    """Count the pairs.

    Args:
        dice: Faces from 1 to 6.

    Returns:
        How many faces show on exactly two dice.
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
    return (Hand.NOTHING, Hand.ONE_PAIR, Hand.TWO_PAIR)[num_pairs(dice)]
