"""The thirteen boxes: what they are called, and what five dice score in each."""

import re
from collections.abc import Mapping, Sequence
from functools import cache

from diceshell.common.errors import DiceError, check_type, join_words, quoted, unknown_word_error
from diceshell.yahtzee.hands import Dice, check_dice, tally

UPPER = ("ones", "twos", "threes", "fours", "fives", "sixes")
LOWER = (
    "three-of-a-kind",
    "four-of-a-kind",
    "full-house",
    "small-straight",
    "large-straight",
    "yahtzee",
    "chance",
)
BOXES = UPPER + LOWER
FIXED_POINTS = {"full-house": 25, "small-straight": 30, "large-straight": 40, "yahtzee": 50}

SHORT_NAMES = {
    "three-of-a-kind": "3k",
    "four-of-a-kind": "4k",
    "full-house": "fh",
    "small-straight": "ss",
    "large-straight": "ls",
}
_OTHER_NAMES = {
    "ones": "1 1s aces ace",
    "twos": "2 2s deuces",
    "threes": "3 3s treys",
    "fours": "4 4s",
    "fives": "5 5s",
    "sixes": "6 6s",
    "three-of-a-kind": "3k 3x 3kind 3oak 3ofakind threekind trips",
    "four-of-a-kind": "4k 4x 4kind 4oak 4ofakind fourkind quads",
    "full-house": "fh house",
    "small-straight": "ss sm sms smstraight lowstraight shortstraight",
    "large-straight": "ls lg lgs lgstraight highstraight longstraight bigstraight",
    "yahtzee": "5k 5ofakind fiveofakind yatzy",
}


def _squeezed(text: str) -> str:
    """Drop the case and the separators that do not matter in a box's name."""
    return re.sub(r"[-_.\s]", "", text.lower())


def box_named(text: str) -> str | None:
    """Return the box whose name, or usual other name, is exactly `text`."""
    word = _squeezed(text)
    for box in BOXES:
        if word == _squeezed(box) or word in _OTHER_NAMES.get(box, "").split():
            return box
    return None


def parse_box(text: str) -> str:
    """Read a box from its name, a usual other name, or the start of just one name."""
    word = _squeezed(check_type(text, str, "a box"))
    if named := box_named(text):
        return named
    matches = [box for box in BOXES if word and _squeezed(box).startswith(word)]
    if len(matches) > 1:
        raise DiceError(f"{quoted(text)} could be {join_words(matches)}; type more of it")
    if not matches:
        raise unknown_word_error("box", text, BOXES)
    return matches[0]


def _longest_run(counts: Sequence[int]) -> int:
    """Return the length of the longest run of faces that all show."""
    longest = 0
    run = 0
    for count in counts:
        run = run + 1 if count else 0
        longest = max(longest, run)
    return longest


@cache
def points_of_roll(roll: Dice) -> Mapping[str, int]:
    """Return what five faces score in each box, jokers aside.

    The faces must be in rising order, so that there are only 252 answers to remember.
    """
    counts = tally(roll)
    upper = {box: face * counts[face - 1] for face, box in enumerate(UPPER, 1)}
    fits = {
        "three-of-a-kind": max(counts) >= 3,
        "four-of-a-kind": max(counts) >= 4,
        "full-house": 3 in counts and 2 in counts,
        "small-straight": _longest_run(counts) >= 4,
        "large-straight": _longest_run(counts) == 5,
        "yahtzee": 5 in counts,
        "chance": True,
    }
    lower = {box: FIXED_POINTS.get(box, sum(roll)) if fits[box] else 0 for box in LOWER}
    return upper | lower


def box_points(box: str, dice: Sequence[int]) -> int:
    """Score five dice in a box, jokers aside.

    Args:
        box: One of `BOXES`, or a usual short name such as "fh".
        dice: Five faces from 1 to 6.

    Returns:
        The points, which are 0 if the dice do not fit the box.

    Raises:
        DiceError: If the box is unknown, or `dice` is not five faces.
    """
    if check_type(box, str, "a box") not in BOXES:
        box = parse_box(box)
    return points_of_roll(tuple(sorted(check_dice(dice))))[box]
