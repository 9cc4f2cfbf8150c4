"""Compares expected lines, which may contain wildcards, with actual output.

A *pattern* is one expected line, and a *piece* is the fixed part between two wildcards. Each piece
is matched at the earliest position where it fits. That leaves the most room for the later pieces,
so there is never any need to backtrack.

Every space in the output counts. Spaces at the end of a pattern do not, because nobody can see them
in a file, and editors remove them.
"""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from functools import lru_cache

from diceshell.transcript.format import ANY_LINES, ANY_TEXT, LITERAL, REGEX

Comparison = Callable[[Sequence[str], Sequence[str]], bool]
"""A function `fits(expected, printed)` that returns whether the printed lines match."""

MOST_ALIGNED = 2_000
"""The most lines that difflib is asked to align, since it takes quadratic time."""
ALIKE = 0.6
"""Two lines are alike if their `likeness` is at least this."""
# Fuzzy comparison is slow, so only the start of a long line is compared.
_CHARACTERS_COMPARED = 120


def without_last_blanks(lines: Sequence[str]) -> list[str]:
    """Drop the empty lines at the end. A line of spaces is not empty."""
    kept = list(lines)
    while kept and not kept[-1]:
        kept.pop()
    return kept


def trimmed(expected: Sequence[str]) -> list[str]:
    """Return expected lines as patterns: without spaces at their ends, or last blank lines."""
    return without_last_blanks([line.rstrip() for line in expected])


def is_plain(pattern: str) -> bool:
    """Whether a pattern stands only for its own text."""
    return ANY_TEXT not in pattern and not pattern.endswith((LITERAL, REGEX))


def line_matches(pattern: str, line: str) -> bool:
    """Whether `line` is `pattern`, with `[..]` standing for any text, or fits its ` (re)`."""
    # An editor may store "é" as one character or as "e" plus an accent. Both must match.
    pattern = unicodedata.normalize("NFC", pattern)
    line = unicodedata.normalize("NFC", line)
    if pattern == line:
        return True
    if pattern.endswith(LITERAL):
        return line == pattern.removesuffix(LITERAL)
    if pattern.endswith(REGEX):
        return re.fullmatch(pattern.removesuffix(REGEX), line) is not None
    if ANY_TEXT not in pattern:
        return False
    first, *middle, last = pattern.split(ANY_TEXT)
    if not last:
        # "a [..]" also matches just "a", so pad the line with spaces.
        line += " " * len(pattern)
    at = len(first)
    for piece in middle:
        at = line.find(piece, at)
        if at < 0:
            return False
        at += len(piece)
    return line.startswith(first) and line.endswith(last) and at <= len(line) - len(last)


def fits(piece: Sequence[str], lines: Sequence[str], at: int) -> bool:
    """Whether the patterns in `piece` match consecutive lines, starting at index `at`."""
    return 0 <= at <= len(lines) - len(piece) and all(
        line_matches(pattern, lines[at + offset]) for offset, pattern in enumerate(piece)
    )


def pieces_of(patterns: Sequence[str]) -> list[list[str]]:
    """Split patterns at each `...` line. A `...` at either end gives an empty piece there.

    For example, ["a", "...", "b", "c"] gives [["a"], ["b", "c"]].
    """
    pieces: list[list[str]] = [[]]
    for pattern in patterns:
        if pattern == ANY_LINES:
            pieces.append([])
        else:
            pieces[-1].append(pattern)
    return pieces


def matches(expected: Sequence[str], actual: Sequence[str]) -> bool:
    """Whether the output is as expected. Blank lines at the end of either do not count."""
    return matches_with_blanks(trimmed(expected), without_last_blanks(actual))


def matches_with_blanks(expected: Sequence[str], lines: Sequence[str]) -> bool:
    """Whether every line is as expected, with `...` standing for any number of lines."""
    pieces = pieces_of([line.rstrip() for line in expected])
    if len(pieces) == 1:
        return len(pieces[0]) == len(lines) and fits(pieces[0], lines, 0)
    first, *middle, last = pieces
    at = len(first)
    end = len(lines) - len(last)
    for piece in middle:
        while at <= end and not fits(piece, lines, at):
            at += 1
        at += len(piece)
    return at <= end and fits(first, lines, 0) and fits(last, lines, end)


def lines_found(fits: Comparison, expected: Sequence[str], printed: Sequence[str]) -> int:
    """Return how many of the expected lines match the start of the output.

    For the expected lines a, b, c and the printed lines a, b, x, the result is 2.
    """

    def is_too_many(count: int) -> bool:
        return not fits([*expected[:count], ANY_LINES], printed)

    return bisect_left(range(1, len(expected) + 1), True, key=is_too_many)


def lines_used(fits: Comparison, found: Sequence[str], printed: Sequence[str]) -> int:
    """Return how many printed lines it takes to match the expected lines in `found`.

    The counts can differ. Under `words`, the one expected line "a b" matches the two printed lines
    "a" and "b".
    """

    def is_enough(count: int) -> bool:
        return fits([*found, ANY_LINES], printed[:count])

    return bisect_left(range(len(printed)), True, key=is_enough)


def _similarity(one: str, other: str) -> float:
    return SequenceMatcher(None, one, other, autojunk=False).ratio()


@lru_cache(maxsize=2**16)
def likeness(pattern: str, line: str) -> float:
    """Return how much a line resembles an expected one, from 0 up to 1 for a match.

    Case and spacing do not count, and a difference in the numbers counts only half.
    """
    if line_matches(pattern, line):
        return 1
    texts = [
        " ".join(text.replace(ANY_TEXT, "").lower().split())[:_CHARACTERS_COMPARED]
        for text in (pattern, line)
    ]
    without_numbers = [re.sub(r"\d+", "0", text) for text in texts]
    return (_similarity(*texts) + _similarity(*without_numbers)) / 2
