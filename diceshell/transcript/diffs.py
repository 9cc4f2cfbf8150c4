"""Shows how the output differs from the expected lines, so that a failure is read at a glance."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher, get_close_matches
from itertools import islice

from diceshell.common.errors import quoted
from diceshell.transcript.format import LITERAL
from diceshell.transcript.line_index import LineIndex
from diceshell.transcript.matching import (
    MOST_ALIGNED,
    likeness,
    line_matches,
    lines_found,
    lines_used,
    matches_with_blanks,
    trimmed,
)

_SPACE, _TAB = "·", "→"
LEGEND = f"({_SPACE} is a space, and {_TAB} is a tab)"
_MOST_DIFF_LINES = 200
_CONTEXT_LINES = 3
_LONGEST_QUOTE = 200
# Two words in a row, each of at least two letters, make a line look like a sentence.
_TWO_WORDS = re.compile(r"[^\W\d]{2,}\W? [^\W\d]{2,}")


def visible(line: str) -> str:
    """Replace what cannot be seen with a sign: a tab, a space at the end, or an unusual code."""
    text = line.rstrip(" ")
    text = text.replace("\t", _TAB) + _SPACE * (len(line) - len(text))
    return "".join(char if char.isprintable() else f"\\u{ord(char):04x}" for char in text)


def spelt_out(line: str) -> str:
    """Return a line as `visible` does, but with a sign for every one of its spaces."""
    return visible(line).replace(" ", _SPACE)


def needs_legend(report: Sequence[str]) -> bool:
    """Whether any of a report's lines has one of the signs that `visible` uses."""
    return any(_SPACE in line or _TAB in line for line in report)


def _visible_pattern(pattern: str) -> str:
    """Return an expected line as `visible` does, counting the spaces before its ` (literal)`."""
    if pattern.endswith(LITERAL):
        return visible(pattern.removesuffix(LITERAL)) + LITERAL
    return visible(pattern)


def first_missing(expected: Sequence[str], printed: Sequence[str]) -> tuple[int, str]:
    """Find the first expected line that has no place in the output, which must not match.

    Return its index, and a message that quotes it and the closest real line.
    """

    def shown(line: str) -> str:
        return quoted(_visible_pattern(line), _LONGEST_QUOTE) if line else "a blank line"

    patterns = trimmed(expected)
    # If all the lines are found, the last is at fault, since more output comes after it.
    at = min(lines_found(matches_with_blanks, patterns, printed), len(patterns) - 1)
    pattern = patterns[at]
    if not printed:
        return at, f"{shown(pattern)} is not found; nothing was printed"
    if any(line_matches(pattern, line) for line in printed):
        return at, f"{shown(pattern)} is in the output, but not in this place"
    rest = printed[lines_used(matches_with_blanks, patterns[:at], printed) :] or printed
    likely = LineIndex(rest).worth_comparing(pattern, range(len(rest)))
    closest = max((rest[place] for place in likely), key=lambda line: likeness(pattern, line))
    return at, f"{shown(pattern)} is not found; the closest real line is {shown(closest)}"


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
    # From 200 lines on, difflib anchors on no common line such as `...`, which would be very slow.
    matcher = SequenceMatcher(None, old, new, autojunk=True)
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
                diff += [f"-{_visible_pattern(line)}" for line in old[old_start:old_end]]
                diff += [f"+{_visible_pattern(line)}" for line in new[new_start:new_end]]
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
        rewordings = (each for each in added if get_close_matches(line, [each]))
        if is_comment or (_TWO_WORDS.search(line) and not any(rewordings)):
            yield at
