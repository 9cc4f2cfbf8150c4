"""Compares output with expected lines: by their words, exactly, or by their numbers."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal

from diceshell.checker.screen import shown_lines
from diceshell.common.reading import plain_spaces, printable
from diceshell.transcript.format import ANY_LINES, ANY_TEXT, LITERAL
from diceshell.transcript.matching import line_matches, matches

Comparison = Callable[[Sequence[str], Sequence[str]], bool]
"""Says whether printed lines, which it is given second, fit the expected ones."""

# A dash is a sign unless it joins two things, as in 1-6, or is part of a rule, as in ---5---.
NUMBER = r"(?:(?<![\w-])-)?(?:\d+(?:\.\d+)?|(?<!\S)\.\d+)"
# The characters for the six faces of a die are all that some programs show of a throw.
_NUMBER_OR_LETTERS = re.compile(rf"({NUMBER})|([^\W\d_]+|[⚀-⚅])")
_THOUSANDS_COMMA = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_AROUND_WILDCARD = re.compile(rf"[-\d.]*{re.escape(ANY_TEXT)}[\d.]*")


def tidied(lines: Iterable[str]) -> list[str]:
    """Return lines as a transcript stores them: with nothing in them that can steer a terminal."""
    return ["\t".join(map(printable, plain_spaces(line).split("\t"))).rstrip() for line in lines]


def printed_lines(output: str) -> list[str]:
    """Return the lines that a person would have seen of some output."""
    return tidied(shown_lines(output))


def folded(text: str) -> str:
    """Return text without the differences of letter case, of accents' form and of minus signs."""
    return unicodedata.normalize("NFC", text).casefold().replace("−", "-")


def without_thousands_commas(line: str) -> str:
    """Return a line with 1,000 written as 1000."""
    return _THOUSANDS_COMMA.sub("", line)


def without_wildcards(line: str) -> str:
    """Return an expected line without its wildcards, or any number that touches one."""
    return _AROUND_WILDCARD.sub(" ", line)


def _essence(text: str) -> str:
    """Boil text down to its letters and numbers: "Rolled: 6, -2." becomes "rolled<6><-2>"."""
    pieces = _NUMBER_OR_LETTERS.findall(folded(text))
    return "".join(f"<{number}>" if number else letters for number, letters in pieces)


def _essence_of_pattern(line: str) -> str:
    """Boil an expected line down likewise, keeping its wildcards."""
    if line.strip() == ANY_LINES:
        return ANY_TEXT
    if line.endswith(LITERAL):
        return _essence(line.removesuffix(LITERAL))
    texts = line.split(ANY_TEXT)
    pieces = []
    for place, text in enumerate(texts):
        piece = _essence(text)
        # A wildcard that touches a number may stand for more of that number, as in 0.16[..].
        if place > 0 and text[:1].isdigit():
            piece = piece.removeprefix("<")
        if place < len(texts) - 1 and re.search(r"\d\.?$", text):
            piece = piece.removesuffix(">")
        pieces.append(piece)
    return ANY_TEXT.join(pieces)


def _same_words(expected: Sequence[str], printed: Sequence[str]) -> bool:
    """Whether the letters and the numbers are the same, and in the same order."""
    pattern = "".join(map(_essence_of_pattern, expected))
    return line_matches(pattern, "".join(map(_essence, printed)))


def _numbers(lines: Sequence[str]) -> Iterator[Decimal]:
    """Yield the value of each number in some lines."""
    for line in lines:
        yield from map(Decimal, re.findall(NUMBER, folded(line)))


def _numbers_appear(expected: Sequence[str], printed: Sequence[str]) -> bool:
    """Whether the expected numbers are among those printed, in the same order."""
    wanted = _numbers(list(map(without_wildcards, expected)))
    # Each search with `in` goes on from where the last one stopped.
    rest = _numbers(printed)
    return all(number in rest for number in wanted)


def _leniently(comparison: Comparison) -> Comparison:
    """Widen a comparison to all that is exactly right, and to 1,000 as one number or as two."""

    def joined(lines: Sequence[str]) -> list[str]:
        return list(map(without_thousands_commas, lines))

    def fits(expected: Sequence[str], printed: Sequence[str]) -> bool:
        return (
            matches(expected, printed)
            or comparison(expected, printed)
            or comparison(joined(expected), joined(printed))
        )

    return fits


has_same_words = _leniently(_same_words)

COMPARISONS: dict[str, Comparison] = {
    "words": has_same_words,
    "exact": matches,
    "numbers": _leniently(_numbers_appear),
}
FACTS = "facts"
"""The fourth way to match. It needs all the transcripts at once, so it is no `Comparison`."""
MATCHES = (*COMPARISONS, FACTS)


def lines_found(fits: Comparison, expected: Sequence[str], printed: Sequence[str]) -> int:
    """Return how many of the expected lines the output begins with."""

    def is_too_many(count: int) -> bool:
        return not fits([*expected[:count], ANY_LINES], printed)

    return bisect_left(range(1, len(expected) + 1), True, key=is_too_many)


def lines_used(fits: Comparison, found: Sequence[str], printed: Sequence[str]) -> int:
    """Return how many of the printed lines it takes to show those that were found."""

    def is_enough(count: int) -> bool:
        return fits([*found, ANY_LINES], printed[:count])

    return bisect_left(range(len(printed)), True, key=is_enough)
