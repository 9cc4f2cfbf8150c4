"""Recognises single lines of a Gutsy log with regular expressions.

Students word their output in many ways, so most kinds of line have two patterns: a strict, fast one
for the shell's own format, and a tolerant one for variations and misspellings. In the functions,
`number` is the line's number in the log, which is copied into the event.

Every repetition is either bounded or possessive (`*+` and `++` never give characters back) wherever
it could backtrack, so that no line takes long to match.
"""

import re
from functools import lru_cache

from diceshell.checker.judging.gutsy.events import (
    Average,
    Banner,
    Figure,
    GameHeading,
    Share,
    StatisticsHeading,
    TurnLine,
)
from diceshell.render.games import OPENING

_LARGEST = 10**30
_MOST_DECIMALS = 15  # A float keeps no more.
# For example, `AMY's turn: 6 5 =11. Accumulated total=40. Throws=2`.
_EXACT_TURN = re.compile(
    r"(.{1,100}?)['’]s turn: ((?:\d )++)=(\d{1,9})\. Accumulated total=(\d{1,9})\. Throws=(\d{1,9})"
)
# The 's after a name. The apostrophe may have been garbled by a wrong text encoding.
_OWNS = r"(?: ?(?:['’‘`´?Æ\ufffd]|â€™|ΓÇÖ|\ufffd{3}) ?s?)"
_TURN_WORD = r"(?:t[ur]{2,3}n|tun|rolls?|throws|go|move)"
# In order: `Amy's turn:`, `Turn for Amy:`, `Amy rolls 6 5 for a total of 11`, `Amy rolled:` and
# `Amy: 6 5 =11`.
_TURN_STARTS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?:it(?: is|'s) )?(.{{1,100}}?){_OWNS} {_TURN_WORD}\b[ :=>.!-]*+",
        r"turn (?:of|for) (.{1,100}?) ?[:=][ >]*+",
        r"([^:]{1,100}?) (?:rolls|rolled|throws|threw) (?=\d[\d ,+]*+(?:and|for) .*total)",
        rf"(.{{1,100}}?) (?:{_TURN_WORD}|rolled|threw) ?: ?",
        r"(.{1,100}?)(?::| rolls| rolled| throws| threw) (?=[\d ,+]++=)",
    )
]
# The start of `Round 3: Amy`.
_NAME_PREFIX = re.compile(r"(?:round|turn) ?\d+ ?[:.)-] ?(?=.)", re.IGNORECASE)
# A turn's faces, as in `6 5 2` or `dice: [6, 5, 2]`.
_DICE = re.compile(
    r"(?:(?:dice|rolls|rolled):? ?)?[\[(]? ?(-?\d++(?:(?:[ ,+|]++-?| ?- ?)\d++)*+)",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"(?<!\d)-?\d+")
# Part of a label such as `throws` or `rolls`.
_THROWS_LABEL = re.compile(r"th?r|roll|toss|count")
# Part of a label such as `accumulated` or `total`.
_TOTAL_LABEL = re.compile(r"ac+um|cumul|to+t|overall|bank")
# The second line of a turn, such as `6 5 =11` or `Total: 40`.
CONTINUES_TURN = re.compile(
    r"[\d ,+]++(?:=.*)?|(?:=|(?:sum|points|turn|dice|ac+um|total|thr|rolls)\D{0,24}+)\s?\d.*",
    re.IGNORECASE,
)

# A figure, such as `0.17` or `17 %`, or what stands for a missing one, such as `nan` or `--`.
_VALUE = r"(-?(?:\d++(?:[.,]\d++)?|\.\d++)(?: ?%)?|n/?a|-?nan|-?inf\w*|undefined|none|-++(?!\d))"
# For example, `P(3) = 0.17` or `Probability of rolling a 3: 17%`.
_SHARE = re.compile(
    r"\b(?:p|pr|prob\w*+)(?: of)?(?: \w{3,6}ing)?(?: a)?"
    rf" ?[(\[]? ?(\d++) ?[)\]]?(?: ?[:=]++| is)? ?(?<=\D){_VALUE}",
    re.I,
)
# For example, `P(3): 0.1667`.
_EXACT_SHARE = re.compile(r"P\(([1-6])\): (\d\.\d{1,9})")
# For example, `Amy: avg(20) is 9.98` or `Average(20) for Amy: 9.98 throws`.
_AVERAGE = re.compile(
    rf"(?:(.{{1,110}}?)\s?)??\b(?:a|avg|average) ?[(\[] ?(\w++) ?[)\]]"
    rf"(?: (?:for|of) (.{{1,100}}?))?(?: ?[:=]++| is)? ?{_VALUE}[a-z. ]*+",
    re.IGNORECASE,
)
# A quick test for a label such as `A(20)` or `avg [20]`.
_AVERAGE_LABEL = re.compile(r"[age] ?[(\[]", re.IGNORECASE)
# For example, `AMY - A(20) = 9.9804` or `A(101) = 44.3443`.
_EXACT_AVERAGE = re.compile(r"(?:(.{1,100}) [-–] )?A\((\w+)\) = (\S+)")
# What follows the name in `Amy's:` or `Amy -`.
_NAME_END = re.compile(rf"(?:{_OWNS}|[ :=–—?û\ufffd-]|â€“|ΓÇô){{0,9}}$")
# For example, `Game 3` or `--- Starting game 3 of 10 ---`.
_GAME = re.compile(
    r"\W*+(?:now |start\w*+ |begin\w*+ |playing |of |new ){0,3}game\W*+(?:no|number)?\W*+(\d++)"
    r"(?: of \d++|/\d++)?(?:\W*+(?:is |has |now )?(?:start|begin|beg[au]n)\w*+(?: now)?)?\W*+",
    re.I,
)
# For example, `Stats`, `Statistics` or `Statstics`.
_STATISTICS = re.compile(r"\b(?:stats?\b|s\w{0,3}t\w{0,2}ti[ck]s?\b|stati\w*)", re.IGNORECASE)
# For example, `Final`, `Overall` or `10 games`.
_FINAL = re.compile(r"\bfi\w{1,3}l\b|overall|total|all games|\d games?\b", re.IGNORECASE)
# For example, `Game 3 - Statistics` or `Final Statistics for 10 Games`.
_EXACT_STATISTICS = re.compile(r"Game \d+ [-–] Statistics|Final Statistics for \d+ Games")


@lru_cache(maxsize=1024)
def whole_number(text: str) -> int | None:
    """Parse `text` as an integer, or return None. The value is capped at 10**30 either way."""
    return max(-_LARGEST, min(int(text), _LARGEST)) if _NUMBER.fullmatch(text) else None


def _numbers(text: str) -> list[int]:
    """Return every whole number in `text`."""
    return [whole_number(number) or 0 for number in _NUMBER.findall(text)]


@lru_cache(maxsize=2**14)
def _spaced_faces(text: str) -> tuple[int, ...]:
    """Parse faces that are separated by spaces."""
    return tuple(map(int, text.split()))


def exact_turn(number: int, text: str) -> TurnLine | None:
    """Parse a turn in exactly the shell's format, or return None. This is the fast path."""
    match = _EXACT_TURN.fullmatch(text)
    if not match or _NAME_PREFIX.match(text):
        return None
    name, faces, points, total, throws = match.groups()
    return TurnLine(number, True, name, _spaced_faces(faces), int(points), int(total), int(throws))


def _turn_figures(text: str) -> dict[str, int]:
    """Work out which numbers after a turn's faces are its sum, its total and its throws.

    A number is identified by its label if possible, and otherwise by its position. Both
    `=11. Total 40 (2 throws)` and `11 40 2` give `{"points": 11, "total": 40, "throws": 2}`.
    """
    *labels, trailer = _NUMBER.split(text.lower())
    # In "total 11 (2 throws)", the last number's label comes after it.
    if labels and _THROWS_LABEL.search(trailer) and not _THROWS_LABEL.search("".join(labels)):
        labels[-1] = trailer
    total_labels = sum(bool(_TOTAL_LABEL.search(label)) for label in labels)
    figures: dict[str, int] = {}
    for label, value in zip(labels, _numbers(text), strict=True):
        if _TOTAL_LABEL.search(label) and not re.search("thro|roll", label):
            # In "turn total 11, game total 40", the first total is the turn's sum.
            of_turn = "points" not in figures and (total_labels > 1 or "turn" in label)
            field = "points" if of_turn else "total"
        elif _THROWS_LABEL.search(label):
            field = "throws"
        else:
            unfilled = (name for name in ("points", "total", "throws") if name not in figures)
            field = next(unfilled, "points")
        figures.setdefault(field, value)
    return figures


def _is_only_a_sum(dice: str, figures: dict[str, int]) -> bool:
    """Whether the number where the faces should be is really the turn's sum.

    `23` could be the faces 2 and 3, or a sum of 23. It is taken as the sum if the line has other
    figures but no sum, unless it is made of the digits 1 to 6 and there is one for each throw.
    """
    if not dice.isdecimal() or "points" in figures or not figures:
        return False
    return not re.fullmatch("[1-6]+", dice) or figures.get("throws", 1) != len(dice)


def _turn_start(text: str) -> re.Match[str] | None:
    """Match the words with which a turn opens. The first group is the player's name."""
    for pattern in _TURN_STARTS:
        if start := pattern.match(text):
            return start
    return None


def loose_turn(number: int, text: str) -> TurnLine | None:
    """Parse a turn in any common layout, or return None if the line does not start like a turn.

    The result has no faces if they are not shown, or only the start of the line was understood.
    """
    start = _turn_start(text)
    if start is None:
        return None
    prefix = _NAME_PREFIX.match(start[1])
    name = start[1].removeprefix(prefix[0]) if prefix else start[1]
    dice = _DICE.match(text, start.end())
    if dice is None:
        return TurnLine(number, False, name, ())
    figures = _turn_figures(text[dice.end() :])
    if _is_only_a_sum(dice[1], figures):
        return TurnLine(number, False, name, (), whole_number(dice[1]), **figures)
    # Faces may be printed with nothing between them: 652 is a 6, a 5 and a 2.
    faces = list(dice[1]) if re.fullmatch("[1-6]+", dice[1]) else _NUMBER.findall(dice[1])
    thrown = tuple(whole_number(face) or 0 for face in faces)
    return TurnLine(number, False, name, thrown, **figures)


@lru_cache(maxsize=2**14)
def _figure(text: str) -> Figure:
    """Parse a printed number, which may have a decimal point, a decimal comma or a percent sign."""
    digits = text.replace(",", ".").rstrip(" %")
    if not re.fullmatch(r"-?\d*\.?\d+", digits):
        return Figure(text, None, 0)
    value = max(-1e30, min(float(digits), 1e30))
    decimals = len(digits.partition(".")[2])
    if text.endswith("%"):
        # 16.67% is 0.1667, which has two more decimals.
        value /= 100
        decimals += 2
    return Figure(text, value, min(decimals, _MOST_DECIMALS))


def exact_share(number: int, text: str) -> Share | None:
    """Parse a P figure in exactly the shell's format, or return None. This is the fast path."""
    match = _EXACT_SHARE.fullmatch(text)
    return Share(number, True, int(match[1]), _figure(match[2])) if match else None


def shares(number: int, text: str) -> list[Share]:
    """Return all the P figures on a line, as in `P(1)=0.2 P(2)=0.1`."""
    found = []
    for face, value in _SHARE.findall(text):
        exact = text == f"P({face}): {value}" and "," not in value
        found.append(Share(number, exact, whole_number(face) or 0, _figure(value)))
    return found


def average(number: int, text: str) -> Average | None:
    """Parse an A figure, such as `AMY - A(20) = 9.5` or `Average(20) for Amy: 9.5`."""
    if not _AVERAGE_LABEL.search(text):
        return None
    if match := _EXACT_AVERAGE.fullmatch(text):
        name, label, value = match.groups("")
        return Average(number, "," not in value, name, whole_number(label), _figure(value))
    if match := _AVERAGE.fullmatch(text):
        before, label, after, value = match.groups("")
        name = after or _NAME_END.sub("", before)
        return Average(number, False, name, whole_number(label), _figure(value))
    return None


def heading(number: int, text: str) -> Banner | GameHeading | StatisticsHeading | None:
    """Parse the banner, a game's heading or a statistics heading, or return None."""
    if match := _GAME.fullmatch(text):
        return GameHeading(number, text == f"Game {match[1]}", whole_number(match[1]) or 0)
    words = re.findall(r"[^\W\d_]+", text)
    final = bool(_FINAL.search(text))
    # A longer line is a sentence that only mentions statistics.
    if len(words) <= 7 and _STATISTICS.search(text) and (final or len(words) <= 4):
        exact = bool(_EXACT_STATISTICS.fullmatch(text))
        numbers = re.findall(r"\d+", text)
        games = whole_number(numbers[0]) if numbers else None
        return StatisticsHeading(number, exact, final, games)
    if len(words) <= 3 and re.search(r"games? st\w*t|starting", text, re.IGNORECASE):
        return Banner(number, text == OPENING)
    return None


def is_surely_a_turn(text: str) -> bool:
    """Whether a line is certainly a Gutsy turn, and could not be a roll of five Yahtzee dice."""
    turn = loose_turn(0, text)
    if turn is None:
        return False
    return turn.total is not None or (len(turn.faces) not in (0, 5) and "turn" in text)
