"""Recognises the lines of a one-hand Yahtzee log: dice, hands, questions and answers.

The patterns are deliberately tolerant, since students vary the wording and misspell it.
"""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from diceshell.checker.running.lines import contains_words
from diceshell.common.errors import closest_match
from diceshell.yahtzee.hands import LETTERS, Hand

STRAIGHT = "straight"
# For example, `*** Welcome`.
WELCOME = re.compile(r"\W*+wel+com", re.IGNORECASE)
# For example, `GAME OVER` or `Game over!`.
GAME_OVER = re.compile(r"\W*+game ?ov\w*+\W*+", re.IGNORECASE)

# For example, `(a) 4` or `Die B: 4`.
_DIE = re.compile(
    r"(?<![a-z])(?:die )?[(\[]?([a-e])(?: ?[)\]:=.-]{1,2}| (?=\d)) ?[:=]? ?(-?\d{1,9})\b", re.I
)
# For example, `Your dice: 4 2 2 6 1` or `[4, 2, 2, 6, 1]`.
_ROW_OF_DICE = re.compile(
    r"(?:[^\d]{0,30}?(?:dice|roll\w*|hand)(?: ?\([^)\d]*+\))?\W*+|\W*+)"
    r"((?:\d{1,9}\W{1,5}){4}\d{1,9})\W*+",
    re.IGNORECASE,
)
# For example, `Which dice do you want to roll again?` or `Reroll:`.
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
# The words that do not name the hand in `you have a pair`.
_FILLERS = re.compile(r"\b(?:an?|your?|have|got|rolled|best|current|final|is|result)\b")
# "Chance" and "none" are everyday words, so they name a hand only when they stand alone.
_HAND_WITHIN = re.compile(
    rf"\b(?:{'|'.join(sorted(set(_HAND_NAMES) - {'chance', 'none'}, key=len, reverse=True))})\b"
)
# A sign that a hand is only mentioned, as in `Almost a full house` or `Try for a pair`.
_NOT_A_RESULT = re.compile(
    r"\b(?:no|not|for|need\w*|try|almost|nearly|away|play\w*|welcome)\b", re.I
)
# The place where a line end is missing in `One pair.Which dice?`.
_NEXT_TEXT = re.compile(r"(?<=[.!]) ?(?=[A-Z])|(?<=[a-z]) ?(?=Which|GAME OVER)")
# For example, `How many dice?`, `Roll again (y/n)?` or `Which dice to keep?`.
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
    """Return the matches for dice a to e if a line shows all five, or else an empty list."""
    if len(text) < len("a1b2c3d4e5"):
        return []
    dice = list(_DIE.finditer(text))[-len(LETTERS) :]
    return dice if "".join(die[1] for die in dice).lower() == LETTERS else []


def lettered_dice(text: str) -> list[tuple[str, int]]:
    """Return the letter and face of each die in a line: "(a) 4" gives [("a", 4)].

    Other words, such as "Roll 1:", are allowed only on a line with all five dice. Otherwise an
    ordinary sentence with "a 4" in it would be read as a die.
    """
    dice = _five_in_a_line(text)
    if not dice:
        rest = re.sub(r"dice|die|\W", "", _DIE.sub("", text), flags=re.IGNORECASE)
        dice = [] if rest else list(_DIE.finditer(text))
    return [(die[1].lower(), int(die[2])) for die in dice]


def split_after_dice(text: str) -> list[str]:
    """Split a line after its fifth die if more text follows, such as the name of the hand."""
    dice = _five_in_a_line(text)
    rest = re.sub(r"^\W+", "", text[dice[-1].end() :]) if dice else ""
    return [text[: dice[-1].end()], rest] if rest else [text]


@lru_cache(maxsize=1024)
def dice_of(text: str) -> Sequence[tuple[str, int]]:
    """Return the letter and face of each die in a line, or an empty list if it shows no dice.

    Unlike `lettered_dice`, this accepts five faces without letters, as in "Dice: 4 2 2 6 1".
    """
    if dice := lettered_dice(text):
        return dice
    row = _ROW_OF_DICE.fullmatch(text)
    return list(zip(LETTERS, map(int, re.findall(r"\d+", row[1])), strict=True)) if row else []


def typed_letters(text: str) -> str | None:
    """Return the lower-case letters of a line that looks like an answer, such as "ACE", or None."""
    typed = re.fullmatch(r"(?:dice> ?)?(?:reroll)?([a-e, ]*)", text, re.IGNORECASE)
    return typed[1].lower() if typed else None


def split_question(text: str) -> tuple[str, str] | None:
    """Split a line into the question about rerolling and the text after it, or return None.

    "Which dice do you want to roll again? ace" gives the question and "ace". A question about
    playing again does not count.
    """
    match = _QUESTION.match(text)
    if not match or re.search(r"play|game|another", match[0], re.IGNORECASE):
        return None
    return match[0].strip(), text[match.end() :]


def is_surely_yahtzee(text: str) -> bool:
    """Whether a line could only be from Yahtzee: dice with letters, or the question about them."""
    return bool(lettered_dice(text) or split_question(text))


@lru_cache(maxsize=1024)
def _phrase(text: str) -> str:
    """Normalise a line for looking up a hand: "You have 3 of a kind!" becomes "three of kind"."""
    words = [_DIGITS.get(word, word) for word in re.findall(r"[a-z]+|\d", text.lower()[:80])]
    phrase = " ".join(word for word in words if not _FILLERS.fullmatch(word)).removeprefix("hand ")
    return re.sub(r" (?:of|with|in) (?:one|two|three|four|five|six|6).*", "", phrase)


def is_synonym(text: str, usual: str) -> bool:
    """Whether a line names a hand by a correctly spelt name other than the one in `usual`.

    "Five of a kind!" is a synonym when `usual` is "Yahtzee!".
    """
    return _phrase(text) in _HAND_NAMES and _phrase(text) != _phrase(usual)


def _hand_of_phrase(text: str) -> Hand | str | None:
    """Return the hand if `text` is just a hand's name, allowing for a typo such as "Ful house"."""
    phrase = _phrase(text)
    if phrase not in _HAND_NAMES and len(phrase) < 20:
        phrase = closest_match(phrase, _HAND_NAMES, cutoff=0.8) or ""
    return _HAND_NAMES.get(phrase)


@lru_cache(maxsize=1024)
def named_hand(text: str) -> Hand | str | None:
    """Return the hand that a line names, even by a synonym or inside a longer sentence.

    "What a lovely full house" names a full house, but "Almost a full house" gives None. A straight
    gives the string STRAIGHT, since this game has no such hand.
    """
    for clause in (text, *re.split(r"[.,!:;]| - ", text[:200])):
        if (hand := _hand_of_phrase(clause)) is not None:
            return hand
    if _NOT_A_RESULT.search(text):
        return None
    within = {_HAND_NAMES[name] for name in _HAND_WITHIN.findall(_phrase(text))}
    return within.pop() if len(within) == 1 else None


def plainly_named_hand(text: str) -> Hand | None:
    """Return the hand if a line, or one clause of it, is just that hand's name.

    This is stricter than `named_hand`. "Two pair." counts, but a misspelt name does not, and nor
    does "What a lovely full house".
    """
    for clause in re.split(r"[.,!]", text[:200]):
        phrase = _phrase(clause)
        hand = _HAND_NAMES.get(phrase)
        # These may be remarks on any hand, and Python prints None for a missing result.
        if isinstance(hand, Hand) and phrase not in ("none", "chance", "high card", "high die"):
            return hand
    return None


def renamed_hand(text: str, hand_names: Mapping[str, Hand]) -> Hand | None:
    """Return the hand that a line names with a name from the assignment's `[hands]`, or None.

    If the line has several of those names, the longest wins.
    """
    found = [name for name in hand_names if contains_words(text, name)]
    return hand_names[max(found, key=len)] if found else None


def split_after_hand(text: str, hand_names: Mapping[str, Hand]) -> list[str]:
    """Split a line in which the question or GAME OVER follows a hand without a newline.

    "One pair.Which dice do you want to roll again?" is split after the full stop.
    """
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
