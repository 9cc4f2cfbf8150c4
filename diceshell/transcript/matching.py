"""Compares expected lines, which may contain wildcards, with actual output, and makes diffs.

A *pattern* is one expected line, and a *piece* is the fixed part between two wildcards. Each piece
is matched at the earliest position where it fits. That leaves the most room for the later pieces,
so there is never any need to backtrack.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher, get_close_matches
from itertools import islice

from diceshell.transcript.format import ANY_LINES, ANY_TEXT, LITERAL

# difflib takes quadratic time, so this limits the number of lines that it is asked to align.
MOST_ALIGNED = 2_000
_MOST_DIFF_LINES = 200
_CONTEXT_LINES = 3
# Two words in a row, each of at least two letters, make a line look like a sentence.
_TWO_WORDS = re.compile(r"[^\W\d]{2,}\W? [^\W\d]{2,}")


def trimmed(lines: Sequence[str]) -> list[str]:
    """Drop trailing spaces and trailing blank lines, which never count in a comparison."""
    kept = [line.rstrip() for line in lines]
    while kept and not kept[-1]:
        kept.pop()
    return kept


def line_matches(pattern: str, line: str) -> bool:
    """Whether `line` is `pattern`, with `[..]` standing for any text."""
    # An editor may store "é" as one character or as "e" plus an accent. Both must match.
    pattern = unicodedata.normalize("NFC", pattern)
    line = unicodedata.normalize("NFC", line)
    if pattern.endswith(LITERAL):
        return line in (pattern, pattern.removesuffix(LITERAL))
    if ANY_TEXT not in pattern:
        return pattern == line
    first, *middle, last = pattern.split(ANY_TEXT)
    if not last:
        # "a [..]" must match "a", whose trailing space was trimmed, so pad the line with spaces.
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
    """Return the index of the first line that differs, or the shorter length if none does."""
    for at, (old_line, new_line) in enumerate(zip(old, new, strict=False)):
        if old_line != new_line:
            return at
    return min(len(old), len(new))


def _unified_diff(old: list[str], new: list[str], old_line: int, new_line: int) -> list[str]:
    """Return a unified diff of two excerpts of a file.

    `difflib.unified_diff` is not used, because it would number both excerpts from line 1.

    Args:
        old: The expected lines.
        new: The lines that would replace them.
        old_line: The line number of `old[0]` in the file.
        new_line: The line number that `new[0]` would have in the updated file.
    """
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
    """Yield the lines of a unified diff for one step, shortened if it is very long.

    Args:
        old: The step's lines as they are in the file.
        new: The step's lines as they would be after an update.
        old_line: The line number of `old[0]` in the file.
        new_line: The line number that `new[0]` would have in the updated file.
    """
    old = [line.rstrip() for line in old]
    new = [line.rstrip() for line in new]
    start = max(0, _first_difference(old, new) - _CONTEXT_LINES)
    compared = slice(start, start + MOST_ALIGNED)
    diff = _unified_diff(old[compared], new[compared], old_line + start, new_line + start)
    yield from diff[:_MOST_DIFF_LINES]
    if len(diff) > _MOST_DIFF_LINES:
        yield "(the rest of this command's differences are left out)"


def dropped_prose(old: Sequence[str], new: Sequence[str]) -> Iterator[int]:
    """Yield the index of each line of `old` that is not in `new` and looks like a comment or prose.

    Text between two commands counts as expected output, so an update deletes any comment that the
    author wrote there. The caller warns about these lines.
    """
    kept = set(new)
    known = set(old)
    added = [line for line in new if line not in known][:_MOST_DIFF_LINES]
    gone = ((at, line) for at, line in enumerate(old) if line not in kept)
    for at, line in islice(gone, _MOST_DIFF_LINES):
        is_comment = line.lstrip().startswith(("#", "//"))
        # A sentence that is much like an added line is only output that has been reworded.
        if is_comment or (_TWO_WORDS.search(line) and not get_close_matches(line, added, n=1)):
            yield at
