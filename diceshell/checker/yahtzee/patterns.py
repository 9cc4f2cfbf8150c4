"""Generous patterns for the lines of a one-hand Yahtzee log."""

import re

from diceshell.common.errors import closest_match
from diceshell.yahtzee.hands import LETTERS, Hand

STRAIGHT = "straight"
WELCOME = re.compile(r"\W*+wel+com", re.IGNORECASE)
GAME_OVER = re.compile(r"\W*+game ?ov\w*+\W*+", re.IGNORECASE)

_DIE = re.compile(
    r"(?<![a-z])(?:die )?[(\[]?([a-e])(?: ?[)\]:=.-]{1,2}| (?=\d)) ?[:=]? ?(-?\d{1,9})\b", re.I
)
_ROW_OF_DICE = re.compile(
    r"(?:[^\d]{0,30}?(?:dice|roll\w*|hand)\W*+|\W*+)((?:\d{1,9}\W{1,5}){4}\d{1,9})\W*+", re.I
)
_QUESTION = re.compile(
    r"[^?:]{0,50}?(?:again|re-?roll|ro+l+ ag\w+)[^?:]{0,40}+(?:\? ?(?:\([^)]*+\) ?:?)?|:) ?", re.I
)
_HAND_NAMES: dict[str, Hand | str] = {
    name: hand
    for hand, names in (
        (Hand.YAHTZEE, "yahtzee, five of kind, yatzy, yacht"),
        (Hand.FULL_HOUSE, "full house, fullhouse"),
        (Hand.FOUR_OF_A_KIND, "four of kind, quads, four alike"),
        (Hand.THREE_OF_A_KIND, "three of kind, triple, trips, three alike"),
        (Hand.TWO_PAIR, "two pair, two pairs, double pair"),
        (Hand.ONE_PAIR, "one pair, pair, two of kind, single pair"),
        (Hand.NOTHING, "nothing, none, no hand, no pair, high card, high die, no match, chance"),
        (STRAIGHT, "straight, small straight, large straight"),
    )
    for name in names.split(", ")
}
_FILLERS = re.compile(r"\b(?:an?|your?|have|got|rolled|best|current|final|is|result)\b")
_DIGITS = {"1": "one", "2": "two", "3": "three", "4": "four", "5": "five"}


def lettered_dice(text: str) -> list[tuple[str, int]]:
    """Return the letters and faces of a line that holds only dice, such as `(a) 4`."""
    rest = re.sub(r"dice|die|\W", "", _DIE.sub("", text), flags=re.IGNORECASE)
    return [] if rest else [(letter.lower(), int(face)) for letter, face in _DIE.findall(text)]


def dice_of(text: str) -> list[tuple[str, int]]:
    """Return the letters and faces of a line of dice. Five in a row need no letters."""
    if dice := lettered_dice(text):
        return dice
    row = _ROW_OF_DICE.fullmatch(text)
    return list(zip(LETTERS, map(int, re.findall(r"\d+", row[1])), strict=True)) if row else []


def typed_letters(text: str) -> str | None:
    """Return the letters of a line that is an answer to the question, or None."""
    typed = re.fullmatch(r"(?:dice> ?)?(?:reroll)?([a-e, ]*)", text, re.IGNORECASE)
    return typed[1].lower() if typed else None


def split_question(text: str) -> tuple[str, str] | None:
    """Split a line into the question about rerolling and whatever follows it."""
    match = _QUESTION.match(text)
    if not match or re.search(r"play|game|another", match[0], re.IGNORECASE):
        return None
    return match[0].strip(), text[match.end() :]


def _phrase(text: str) -> str:
    """Boil a line down to the words that could name a hand."""
    words = [_DIGITS.get(word, word) for word in re.findall(r"[a-z]+|\d", text.lower()[:80])]
    phrase = " ".join(word for word in words if not _FILLERS.fullmatch(word)).removeprefix("hand ")
    return re.sub(r" (?:of|with|in) (?:one|two|three|four|five|six|6).*", "", phrase)


def is_synonym(text: str, usual: str) -> bool:
    """Whether a line gives a hand another name, well spelt, than the `usual` line does."""
    return _phrase(text) in _HAND_NAMES and _phrase(text) != _phrase(usual)


def named_hand(text: str) -> Hand | str | None:
    """Return the hand that a line names, even by a synonym or with a slip of spelling."""
    phrase = _phrase(text)
    if phrase not in _HAND_NAMES and len(phrase) < 20:
        phrase = closest_match(phrase, _HAND_NAMES, cutoff=0.8) or ""
    return _HAND_NAMES.get(phrase)
