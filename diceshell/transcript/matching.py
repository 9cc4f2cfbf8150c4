"""Compares expected lines, which may contain wildcards, with real ones.

Each fixed piece between two wildcards is taken at its first fit. That never loses a match, and
there is no backtracking.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher, get_close_matches
from itertools import islice

from diceshell.transcript.format import ANY_LINES, ANY_TEXT, LITERAL

# difflib's time grows with the square of the lines, so longer stretches are not aligned.
MOST_ALIGNED = 2_000
_MOST_DIFF_LINES = 200
_CONTEXT_LINES = 3
# Two words in a row, each of at least two letters, make a line look like a sentence.
_TWO_WORDS = re.compile(r"[^\W\d]{2,}\W? [^\W\d]{2,}")


def trimmed(lines: Sequence[str]) -> list[str]:
    """Drop what never counts: spaces at line ends, and blank lines before the next prompt."""
    kept = [line.rstrip() for line in lines]
    while kept and not kept[-1]:
        kept.pop()
    return kept


def line_matches(pattern: str, line: str) -> bool:
    """Whether `line` is `pattern`, with `[..]` standing for any text."""
    # An editor may write an accent as a character of its own, which looks no different.
    pattern = unicodedata.normalize("NFC", pattern)
    line = unicodedata.normalize("NFC", line)
    if pattern.endswith(LITERAL):
        return line in (pattern, pattern.removesuffix(LITERAL))
    if ANY_TEXT not in pattern:
        return pattern == line
    first, *middle, last = pattern.split(ANY_TEXT)
    if not last:
        # "a [..]" must match "a", whose spaces at the end were trimmed, so give some back.
        line += " " * len(pattern)
    at = len(first)
    for piece in middle:
        at = line.find(piece, at)
        if at < 0:
            return False
        at += len(piece)
    return line.startswith(first) and line.endswith(last) and at <= len(line) - len(last)


def fits(piece: Sequence[str], lines: Sequence[str], at: int) -> bool:
    """Whether these patterns match the lines from `at` on."""
    return 0 <= at <= len(lines) - len(piece) and all(
        line_matches(pattern, lines[at + offset]) for offset, pattern in enumerate(piece)
    )


def pieces_of(patterns: Sequence[str]) -> list[list[str]]:
    """Split patterns at each `...`."""
    pieces: list[list[str]] = [[]]
    for pattern in patterns:
        if pattern == ANY_LINES:
            pieces.append([])
        else:
            pieces[-1].append(pattern)
    return pieces


def matches(expected: Sequence[str], actual: Sequence[str]) -> bool:
    """Whether the output is as expected, with `...` standing for any number of lines."""
    lines = trimmed(actual)
    pieces = pieces_of(trimmed(expected))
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


def _first_difference(old: list[str], new: list[str]) -> int:
    """Return how many lines are the same at the start of both."""
    for at, (old_line, new_line) in enumerate(zip(old, new, strict=False)):
        if old_line != new_line:
            return at
    return min(len(old), len(new))


def _unified_diff(old: list[str], new: list[str], old_line: int, new_line: int) -> list[str]:
    """Return the lines of a diff. difflib's own would number both stretches from 1."""
    diff = []
    matcher = SequenceMatcher(None, old, new, autojunk=False)
    for group in matcher.get_grouped_opcodes(_CONTEXT_LINES):
        _, old_start, _, new_start, _ = group[0]
        _, _, old_end, _, new_end = group[-1]
        old_range = f"{old_line + old_start},{old_end - old_start}"
        new_range = f"{new_line + new_start},{new_end - new_start}"
        diff.append(f"@@ -{old_range} +{new_range} @@")
        for tag, old_start, old_end, new_start, new_end in group:
            if tag == "equal":
                diff += [f" {line}" for line in old[old_start:old_end]]
            else:
                diff += [f"-{line}" for line in old[old_start:old_end]]
                diff += [f"+{line}" for line in new[new_start:new_end]]
    return diff


def hunks(old: Sequence[str], new: Sequence[str], old_line: int, new_line: int) -> Iterator[str]:
    """Yield the unified diff of two stretches that start at these line numbers."""
    old = [line.rstrip() for line in old]
    new = [line.rstrip() for line in new]
    start = max(0, _first_difference(old, new) - _CONTEXT_LINES)
    compared = slice(start, start + MOST_ALIGNED)
    diff = _unified_diff(old[compared], new[compared], old_line + start, new_line + start)
    yield from diff[:_MOST_DIFF_LINES]
    if len(diff) > _MOST_DIFF_LINES:
        yield "(the rest of this command's differences are left out)"


def dropped_prose(old: Sequence[str], new: Sequence[str]) -> Iterator[int]:
    """Yield the places of old lines that are gone, and that look like comments or sentences."""
    kept = set(new)
    known = set(old)
    added = [line for line in new if line not in known][:_MOST_DIFF_LINES]
    gone = ((at, line) for at, line in enumerate(old) if line not in kept)
    for at, line in islice(gone, _MOST_DIFF_LINES):
        is_comment = line.lstrip().startswith(("#", "//"))
        # A sentence that is much like an added line is only output that has been reworded.
        if is_comment or (_TWO_WORDS.search(line) and not get_close_matches(line, added, n=1)):
            yield at
