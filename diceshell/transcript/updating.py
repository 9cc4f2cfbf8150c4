"""Rewrites expected lines to match new output, without ever checking less than before.

The `...` lines split the expected lines into *pieces*. Each piece is assigned its own part of the
new output, and is rewritten from that part alone. So an outdated line is corrected, instead of
being deleted and left for the neighbouring `...` to match:

    expected      output        updated
    ...           Final Table   ...
    AMY 20 6      AMY 20 5      AMY 20 5
    ...           BEN 25 5      ...
"""

from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import product

from diceshell.common.errors import DiceError, quoted
from diceshell.transcript.format import ANY_LINES, as_expected
from diceshell.transcript.line_index import LineIndex
from diceshell.transcript.matching import (
    ALIKE,
    MOST_ALIGNED,
    fits,
    is_plain,
    likeness,
    line_matches,
    matches,
    pieces_of,
    trimmed,
    without_last_blanks,
)

# The output may have gained up to this many new lines before each line of a piece.
_MOST_NEW_LINES = 10
# Fuzzy comparison is slow, so only the start of a long piece is compared.
_LINES_COMPARED = 5
_MOST_WILD_PATTERNS = 50


class WouldCheckLess(DiceError):
    """The expected lines cannot be made to match without losing a check."""


def _length_in_output(piece: Sequence[str], lines: Sequence[str]) -> int:
    """Return how many of `lines` belong to a piece that starts at the first of them.

    This can be more than the piece's length, if new lines have appeared among its old ones. The
    piece ["Amy 20", "Ben 25"] covers three of the lines ["Amy 20", "Zoe 3", "Ben 25", "End"].
    """
    covered = 0
    for pattern in piece:
        nearby = range(covered, min(len(lines), covered + 1 + _MOST_NEW_LINES))
        same = [at for at in nearby if line_matches(pattern, lines[at])]
        found = same or [at for at in nearby if likeness(pattern, lines[at]) >= ALIKE]
        if found:
            covered = found[0] + 1
    return min(len(lines), max(covered, len(piece)))


def _start_in_output(piece: Sequence[str], output: LineIndex, room: range) -> int:
    """Return the index at which a piece with a `...` on each side starts, within `room`.

    An exact match is preferred, and otherwise the most similar lines are used. Raise WouldCheckLess
    if no lines are similar enough.
    """
    starts = range(room.start, max(room.start + 1, room.stop - len(piece) + 1))
    for start in starts if output.may_have(piece) and len(piece) <= len(room) else ():
        if fits(piece, output.lines, start):
            return start

    def likenesses(start: int) -> list[float]:
        lines = output.lines[start : min(room.stop, start + _LINES_COMPARED)]
        # Blank lines are everywhere, so they say nothing of where a piece is.
        pairs = zip(piece, lines, strict=False)
        return [likeness(pattern, line) for pattern, line in pairs if pattern]

    likely = {
        at - offset
        for offset, pattern in enumerate(piece[:_LINES_COMPARED])
        for at in output.worth_comparing(pattern, range(starts[0] + offset, starts.stop + offset))
    }
    best = max(sorted(likely), key=lambda start: sum(likenesses(start)))
    if max(likenesses(best), default=0) < ALIKE:
        raise _would_lose(piece)
    return best


def _latest_ends(pieces: Sequence[Sequence[str]], output: LineIndex, end: int) -> list[int]:
    """Return the index by which each piece must end, so that those after it fit before `end`."""
    ends = [end]
    for piece in reversed(pieces[1:]):
        latest = ends[-1] - len(piece)
        starts = range(latest, -1, -1) if output.may_have(piece) else ()
        still_fitting = (at for at in starts if fits(piece, output.lines, at))
        ends.append(next(still_fitting, max(0, latest)))
    return ends[::-1]


def _parts_of_output(pieces: Sequence[Sequence[str]], lines: list[str]) -> list[list[str]]:
    """Return the output lines that belong to each piece.

    The first piece is tied to the start of the output, and the last piece to its end. Lines that
    belong to no piece are left for the `...` wildcards.
    """
    *others, last = pieces
    output = LineIndex(lines)
    end = len(lines) - _length_in_output(last[::-1], lines[::-1])
    parts: list[list[str]] = []
    at = 0
    for piece, latest_end in zip(others, _latest_ends(others, output, end), strict=True):
        if parts:
            at = _start_in_output(piece, output, range(at, latest_end))
        farthest = at + len(piece) * (1 + _MOST_NEW_LINES)
        length = _length_in_output(piece, lines[at : min(farthest, latest_end)])
        parts.append(lines[at : at + length])
        at += length
    return [*parts, lines[end:]]


def _as_patterns(lines: list[str], patterns: list[str]) -> list[str]:
    """Replace each line that matches a wildcard pattern with that pattern.

    difflib knows nothing about wildcards. Replacing "Took 3 s" with "Took [..] s" lets it see that
    the line is unchanged.
    """
    known = set(patterns)
    with_wildcards = [pattern for pattern in dict.fromkeys(patterns) if not is_plain(pattern)]
    wild = with_wildcards[:_MOST_WILD_PATTERNS]

    def disguise(line: str) -> str:
        if line in known:
            return line
        return next((pattern for pattern in wild if line_matches(pattern, line)), line)

    return [disguise(line) for line in lines]


def _line_by_line(patterns: Sequence[str], lines: Sequence[str]) -> list[str]:
    """Return `lines` as expected lines, keeping each pattern that matches at the same index."""
    rewritten = []
    for at, line in enumerate(lines):
        still_matches = at < len(patterns) and line_matches(patterns[at], line)
        rewritten.append(patterns[at] if still_matches else as_expected(line))
    return rewritten


def _rewritten(piece: list[str], lines: list[str]) -> list[str]:
    """Return `lines` as expected lines, keeping the piece's patterns even if they have moved."""
    if len(piece) > MOST_ALIGNED:
        return _line_by_line(piece, lines)
    is_long = len(lines) > MOST_ALIGNED
    matcher = SequenceMatcher(None, piece, _as_patterns(lines, piece), autojunk=is_long)
    rewritten = []
    for _, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        rewritten += _line_by_line(piece[old_start:old_end], lines[new_start:new_end])
    return rewritten


def _is_like(piece: Sequence[str], lines: Sequence[str]) -> bool:
    """Whether any of the first few lines resembles a line of the piece."""
    pairs = product(filter(None, piece), lines[:_LINES_COMPARED])
    return any(likeness(pattern, line) >= ALIKE for pattern, line in pairs)


def _would_lose(piece: Sequence[str]) -> WouldCheckLess:
    """Build the error for a piece that cannot be found in the new output."""
    line = next((pattern.strip() for pattern in piece if pattern), "")
    return WouldCheckLess(
        f"the output has no place for the lines from {quoted(line)} on, and an update never "
        "checks less; correct or delete them yourself"
    )


def updated(expected: list[str], actual: Sequence[str]) -> list[str]:
    """Return `expected` changed to match `actual`, or raise WouldCheckLess."""
    if matches(expected, actual):
        return expected
    patterns = trimmed(expected)
    lines = without_last_blanks(actual)
    pieces = pieces_of(patterns)
    if len(pieces) == 1:
        return _rewritten(patterns, lines) + expected[len(patterns) :]
    parts = _parts_of_output(pieces, lines)
    checks_every_line = sum(map(len, parts)) == len(lines)
    rewritten = []
    for piece, part in zip(pieces, parts, strict=True):
        # A piece may get shorter only if it still resembles its part of the output, and no line of
        # output is left unchecked under a `...`.
        if len(part) < len(piece) and not (checks_every_line and _is_like(piece, part)):
            raise _would_lose(piece)
        rewritten += [*_rewritten(piece, part), ANY_LINES]
    return rewritten[:-1] + expected[len(patterns) :]
