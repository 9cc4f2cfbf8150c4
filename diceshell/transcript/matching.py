"""Compares expected lines, which may hold wildcards, with real ones.

Each fixed piece between two wildcards is taken at its first fit. That never loses a match, and
there is no backtracking.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher, get_close_matches
from itertools import islice

from diceshell.transcript.format import ANY_LINES, ANY_TEXT, LITERAL, as_expected

# difflib's time grows with the square of the lines, so longer stretches are not aligned.
_MOST_ALIGNED = 2_000
_MOST_DIFF_LINES = 200


def trimmed(lines: Sequence[str]) -> list[str]:
    """Drop what never counts: spaces at line ends, and blank lines before the next prompt."""
    kept = [line.rstrip() for line in lines]
    while kept and not kept[-1]:
        kept.pop()
    return kept


def line_matches(pattern: str, line: str) -> bool:
    """Whether `line` is `pattern`, with `[..]` standing for any text."""
    # An editor may write an accent as a character of its own, which looks no different.
    pattern, line = (unicodedata.normalize("NFC", text) for text in (pattern, line))
    if pattern.endswith(LITERAL):
        return line in (pattern, pattern.removesuffix(LITERAL))
    if ANY_TEXT not in pattern:
        return pattern == line
    first, *middle, last = pattern.split(ANY_TEXT)
    # A wildcard that matches nothing leaves the space before it at the line's end.
    line += " " * (0 if last else len(pattern))
    at = len(first)
    for piece in middle:
        if (at := line.find(piece, at)) < 0:
            return False
        at += len(piece)
    return line.startswith(first) and line.endswith(last) and at <= len(line) - len(last)


def _fits(piece: Sequence[str], lines: Sequence[str], at: int) -> bool:
    """Whether these patterns match the lines from `at` on."""
    return 0 <= at <= len(lines) - len(piece) and all(
        line_matches(pattern, lines[at + offset]) for offset, pattern in enumerate(piece)
    )


def matches(expected: Sequence[str], actual: Sequence[str]) -> bool:
    """Whether the output is as expected, with `...` standing for any number of lines."""
    lines = trimmed(actual)
    pieces: list[list[str]] = [[]]
    for pattern in trimmed(expected):
        if pattern == ANY_LINES:
            pieces.append([])
        else:
            pieces[-1].append(pattern)
    if len(pieces) == 1:
        return len(pieces[0]) == len(lines) and _fits(pieces[0], lines, 0)
    first, *middle, last = pieces
    at, end = len(first), len(lines) - len(last)
    for piece in middle:
        while at <= end and not _fits(piece, lines, at):
            at += 1
        at += len(piece)
    return at <= end and _fits(first, lines, 0) and _fits(last, lines, end)


def _rewritten(patterns: Sequence[str], lines: Sequence[str]) -> list[str]:
    """Rewrite one stretch that differs. A `...` keeps its place and swallows the surplus."""
    if ANY_LINES in patterns:
        before, after = patterns.index(ANY_LINES), patterns[::-1].index(ANY_LINES)
        tail = lines[max(before, len(lines) - after) :]
        return [
            *_rewritten(patterns[:before], lines[:before]),
            ANY_LINES,
            *_rewritten(patterns[len(patterns) - len(tail) :], tail),
        ]
    return [
        patterns[at]
        if at < len(patterns) and line_matches(patterns[at], line)
        else as_expected(line)
        for at, line in enumerate(lines)
    ]


def _aligned(patterns: list[str], lines: list[str]) -> list[str]:
    """Rewrite the patterns to fit the lines, stretch by stretch."""
    if len(patterns) > _MOST_ALIGNED:
        return _rewritten(patterns, lines)
    literal = set(patterns)
    wild = [
        pattern for pattern in dict.fromkeys(patterns) if ANY_TEXT in pattern or LITERAL in pattern
    ][:50]
    # Writing each line as a pattern that matches it lets difflib line the two up.
    disguised = [
        line if line in literal else next((p for p in wild if line_matches(p, line)), line)
        for line in lines
    ]
    opcodes = SequenceMatcher(None, patterns, disguised, len(lines) > _MOST_ALIGNED).get_opcodes()
    return [line for _, a, b, c, d in opcodes for line in _rewritten(patterns[a:b], lines[c:d])]


def updated(expected: list[str], actual: Sequence[str]) -> list[str]:
    """Return `expected` changed as little as will make it match."""
    if matches(expected, actual):
        return expected
    patterns, lines = trimmed(expected), trimmed(actual)
    rewritten = _aligned(patterns, lines)
    if not matches(rewritten, lines):
        rewritten = list(map(as_expected, lines))
    return rewritten + expected[len(patterns) :]


def hunks(old: Sequence[str], new: Sequence[str], old_line: int, new_line: int) -> Iterator[str]:
    """Yield the unified diff of two stretches that start at these line numbers."""
    old, new = ([line.rstrip() for line in lines] for lines in (old, new))
    differs = (at for at, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1])
    start = max(0, next(differs, min(len(old), len(new))) - 3)
    old, new = old[start : start + _MOST_ALIGNED], new[start : start + _MOST_ALIGNED]
    diff = []
    for group in SequenceMatcher(None, old, new, autojunk=False).get_grouped_opcodes():
        (_, a, _, c, _), (_, _, b, _, d) = group[0], group[-1]
        diff.append(f"@@ -{old_line + start + a},{b - a} +{new_line + start + c},{d - c} @@")
        for tag, a, b, c, d in group:
            diff += [f"{' ' if tag == 'equal' else '-'}{line}" for line in old[a:b]]
            diff += [f"+{line}" for line in new[c:d] if tag != "equal"]
    yield from diff[:_MOST_DIFF_LINES]
    if len(diff) > _MOST_DIFF_LINES:
        yield "(the rest of this command's differences are left out)"


def dropped_prose(old: Sequence[str], new: Sequence[str]) -> Iterator[int]:
    """Yield the places of old lines that are gone, and that look like comments or sentences."""
    kept, known = set(new), set(old)
    added = [line for line in new if line not in known][:_MOST_DIFF_LINES]
    gone = ((at, line) for at, line in enumerate(old) if line not in kept)
    for at, line in islice(gone, _MOST_DIFF_LINES):
        is_sentence = re.search(r"[^\W\d]{2,}\W? [^\W\d]{2,}", line)
        if line.lstrip().startswith(("#", "//")) or (
            is_sentence and not get_close_matches(line, added, 1)
        ):
            yield at
