"""Colours finished text by patterns, so that no other code needs to know about colour.

Only the terminal's own basic colours are used, since its theme keeps those readable. Each marks
words that already say the same thing.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

_CODES = {"good": "1;32", "bad": "31", "added": "32", "name": "36", "doubt": "35", "quiet": "2"}
_PATTERNS = {
    "good": r"^\*{5} (?:Winner|Tie|Final score):.*|^(?:Winner|Tie|Final score):.*|^Best\b.*",
    "bad": r"\b1 =0\b|\blost \d+ points?\b|^  not met\b|^FAIL\b|^-.*",
    "added": r"^  met\b|^ok\b|^\+.*",
    "doubt": r"^  not checked\b|^@@.*|^updated\b",
}


def paint(text: str, role: str) -> str:
    """Return `text` in the colour of a role such as `bad`."""
    return f"\x1b[{_CODES[role]}m{text}\x1b[0m"


@lru_cache(maxsize=4)
def _pattern(names: tuple[str, ...]) -> re.Pattern[str]:
    """Return one pattern with a group for each role."""
    patterns = {}
    if names:
        any_name = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
        # A name starts a word. The lookahead keeps a player called A apart from A(20).
        patterns["name"] = rf"(?<!\S)(?:{any_name})(?=['’:,]| [-–\d ]| throws| lost|$)"
    patterns.update(_PATTERNS)
    groups = (f"(?P<{role}>{pattern})" for role, pattern in patterns.items())
    return re.compile("|".join(groups), re.MULTILINE)


def _paint_match(match: re.Match[str]) -> str:
    """Return the matched text in the colour of the role whose group it fits."""
    return paint(match[0], match.lastgroup or "")


def highlight(text: str, names: Sequence[str]) -> str:
    """Colour the players' names, busts, winners, best moves, checklists and diffs in `text`."""
    return _pattern(tuple(names)).sub(_paint_match, text)
