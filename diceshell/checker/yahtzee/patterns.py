"""Generous patterns for the lines of a one-hand Yahtzee log."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from diceshell.checker.lines import contains_words
from diceshell.common.errors import closest_match
from diceshell.yahtzee.hands import LETTERS, Hand

STRAIGHT = "straight"
WELCOME = re.compile(r"\W*+wel+com", re.IGNORECASE)
GAME_OVER = re.compile(r"\W*+game ?ov\w*+\W*+", re.IGNORECASE)

_DIE = re.compile(
    r"(?<![a-z])(?:die )?[(\[]?([a-e])(?: ?[)\]:=.-]{1,2}| (?=\d)) ?[:=]? ?(-?\d{1,9})\b", re.I
)
_ROW_OF_DICE = re.compile(
    r"(?:[^\d]{0,30}?(?:dice|roll\w*|hand)(?: ?\([^)\d]*+\))?\W*+|\W*+)"
    r"((?:\d{1,9}\W{1,5}){4}\d{1,9})\W*+",
    re.IGNORECASE,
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
# "Chance" and "none" are everyday words, so they name a hand only when they stand alone.
_HAND_WITHIN = re.compile(
    rf"\b(?:{'|'.join(sorted(set(_HAND_NAMES) - {'chance', 'none'}, key=len, reverse=True))})\b"
)
_NOT_A_RESULT = re.compile(
    r"\b(?:no|not|for|need\w*|try|almost|nearly|away|play\w*|welcome)\b", re.I
)
_NEXT_TEXT = re.compile(r"(?<=[.!]) ?(?=[A-Z])|(?<=[a-z]) ?(?=Which|GAME OVER)")
_OTHER_QUESTION = re.compile(
    r"how many|number|\b[01] ?(?:-|to) ?[45]\b|\by(?:es)? ?(?:/|or) ?no?\b|play again|another"
    r"|(?:which|dice|what)[^?:(]{0,30}\b(?:keep|hold|category|box)\b",
    re.IGNORECASE,
)
# A scorecard has thirteen turns, and boxes that one hand does not have.
KEEPS_SCORE = re.compile(
    r"\b(?:turn|round) \d++ ?(?:of|/) ?13\b|\bchance\W{1,40}+\d|\bupper (?:section|bonus|total)"
    r"|\b(?:choose|select|pick|enter|which)\b.{0,20}\b(?:category|box)\b|\bbox to\b",
    re.IGNORECASE,
)
_DIGITS = {"1": "one", "2": "two", "3": "three", "4": "four", "5": "five"}


def _five_in_a_line(text: str) -> list[re.Match[str]]:
    """Return the dice of a line that shows all five, from a to e, whatever else it says."""
    if len(text) < len("a1b2c3d4e5"):
        return []
    dice = list(_DIE.finditer(text))[-len(LETTERS) :]
    return dice if "".join(die[1] for die in dice).lower() == LETTERS else []


def lettered_dice(text: str) -> list[tuple[str, int]]:
    """Return the letters and faces of dice such as `(a) 4`. Only all five may have a label."""
    dice = _five_in_a_line(text)
    if not dice:
        rest = re.sub(r"dice|die|\W", "", _DIE.sub("", text), flags=re.IGNORECASE)
        dice = [] if rest else list(_DIE.finditer(text))
    return [(die[1].lower(), int(die[2])) for die in dice]


def split_after_dice(text: str) -> list[str]:
    """Split a line in which words, such as the hand, follow five dice."""
    dice = _five_in_a_line(text)
    rest = re.sub(r"^\W+", "", text[dice[-1].end() :]) if dice else ""
    return [text[: dice[-1].end()], rest] if rest else [text]


@lru_cache(maxsize=1024)
def dice_of(text: str) -> Sequence[tuple[str, int]]:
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


def is_surely_yahtzee(text: str) -> bool:
    """Whether a line could only be from Yahtzee: dice with letters, or the question about them."""
    return bool(lettered_dice(text) or split_question(text))


@lru_cache(maxsize=1024)
def _phrase(text: str) -> str:
    """Boil a line down to a hand's name: "You have 3 of a kind!" becomes "three of kind"."""
    words = [_DIGITS.get(word, word) for word in re.findall(r"[a-z]+|\d", text.lower()[:80])]
    phrase = " ".join(word for word in words if not _FILLERS.fullmatch(word)).removeprefix("hand ")
    return re.sub(r" (?:of|with|in) (?:one|two|three|four|five|six|6).*", "", phrase)


def is_synonym(text: str, usual: str) -> bool:
    """Whether a line gives a hand another name, well spelt, than the `usual` line does."""
    return _phrase(text) in _HAND_NAMES and _phrase(text) != _phrase(usual)


def _hand_of_phrase(text: str) -> Hand | str | None:
    """Return the hand that is all that `text` says, even with a slip of spelling."""
    phrase = _phrase(text)
    if phrase not in _HAND_NAMES and len(phrase) < 20:
        phrase = closest_match(phrase, _HAND_NAMES, cutoff=0.8) or ""
    return _HAND_NAMES.get(phrase)


@lru_cache(maxsize=1024)
def named_hand(text: str) -> Hand | str | None:
    """Return the hand that a line names, even by a synonym or within a cheer."""
    for clause in (text, *re.split(r"[.,!:;]| - ", text[:200])):
        if (hand := _hand_of_phrase(clause)) is not None:
            return hand
    if _NOT_A_RESULT.search(text):
        return None
    within = {_HAND_NAMES[name] for name in _HAND_WITHIN.findall(_phrase(text))}
    return within.pop() if len(within) == 1 else None


def plainly_named_hand(text: str) -> Hand | None:
    """Return the hand that a line, or a sentence in it, does nothing but name."""
    for clause in re.split(r"[.,!]", text[:200]):
        phrase = _phrase(clause)
        hand = _HAND_NAMES.get(phrase)
        # These may be remarks on any hand, and Python prints None for a missing result.
        if isinstance(hand, Hand) and phrase not in ("none", "chance", "high card", "high die"):
            return hand
    return None


def renamed_hand(text: str, hand_names: Mapping[str, Hand]) -> Hand | None:
    """Return the hand that a line names in the assignment's words. The longest name wins."""
    found = [name for name in hand_names if contains_words(text, name)]
    return hand_names[max(found, key=len)] if found else None


def split_after_hand(text: str, hand_names: Mapping[str, Hand]) -> list[str]:
    """Split a line in which the question, or the end of the game, follows a hand directly."""
    for place in reversed([found.start() for found in _NEXT_TEXT.finditer(text[:200])]):
        hand = text[:place].strip()
        rest = text[place:].strip()
        if split_question(rest) or GAME_OVER.fullmatch(rest):
            is_hand = renamed_hand(hand, hand_names) is not None or named_hand(hand) is not None
            if is_hand:
                return [hand, rest]
    return [text]


def asks_for_letters(text: str) -> bool:
    """Whether a line asks which dice to roll again, and not how many, or which to keep."""
    is_about_dice = re.search(r"again|re-?roll|which|letter", text, re.IGNORECASE)
    return bool(is_about_dice and re.search(r"[:?>]", text) and not _OTHER_QUESTION.search(text))
