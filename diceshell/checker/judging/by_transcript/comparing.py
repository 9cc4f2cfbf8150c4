"""Compares output with expected lines, in one of three ways.

- `words`: the letters and numbers must be the same. Case, spacing and punctuation are ignored.
- `exact`: the lines must look the same. So spaces at their ends are ignored, and a tab equals the
  spaces that fill the same columns.
- `numbers`: the expected numbers must appear in order, among any other text.

Expected lines may contain the wildcards `[..]`, for any text, and `...`, for any number of lines.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal

from diceshell.checker.running.screen import shown_lines
from diceshell.common.reading import plain_spaces, printable
from diceshell.render.layout import display_width
from diceshell.transcript.format import ANY_LINES, ANY_TEXT, LITERAL
from diceshell.transcript.matching import Comparison, line_matches, matches

# A dash is a minus sign unless it follows a word, a number or another dash, as in 1-6 or ---5---.
NUMBER = r"(?:(?<![\w-])-)?(?:\d+(?:\.\d+)?|(?<!\S)\.\d+)"
# The die symbols count as letters, because some programs show a throw in no other way.
_NUMBER_OR_LETTERS = re.compile(rf"({NUMBER})|([^\W\d_]+|[⚀-⚅])")
# The comma in `1,000`.
_THOUSANDS_COMMA = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
# A wildcard and the rest of its number, as in `0.1[..]`.
_AROUND_WILDCARD = re.compile(rf"[-\d.]*{re.escape(ANY_TEXT)}[\d.]*")
_TAB_COLUMNS = 8


def tidied(lines: Iterable[str]) -> list[str]:
    """Return lines as a transcript stores them: no control codes, odd spaces or trailing spaces.

    Tabs inside a line are kept.
    """
    return ["\t".join(map(printable, plain_spaces(line).split("\t"))).rstrip() for line in lines]


def printed_lines(output: str) -> list[str]:
    """Convert raw output into the lines that a person would have seen on a terminal."""
    return tidied(shown_lines(output))


def folded(text: str) -> str:
    """Normalise letter case, the Unicode form of accents, and minus signs, for comparing text."""
    return unicodedata.normalize("NFC", text).casefold().replace("−", "-")


def without_thousands_commas(line: str) -> str:
    """Return a line with 1,000 written as 1000."""
    return _THOUSANDS_COMMA.sub("", line)


def without_wildcards(line: str) -> str:
    """Return an expected line without its wildcards, or any number that touches one."""
    return _AROUND_WILDCARD.sub(" ", line)


def _essence(text: str) -> str:
    """Reduce text to its letters and numbers: "Rolled: 6, -2." becomes "rolled<6><-2>"."""
    pieces = _NUMBER_OR_LETTERS.findall(folded(text))
    return "".join(f"<{number}>" if number else letters for number, letters in pieces)


def _essence_of_pattern(line: str) -> str:
    """Reduce an expected line as `_essence` does, but keep its wildcards."""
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
    """Wrap a comparison so that it also accepts an exact match, and 1,000 for 1000.

    The lines are tried both with and without their thousands commas, because "1,100" could also be
    the two numbers 1 and 100.
    """

    def joined(lines: Sequence[str]) -> list[str]:
        return list(map(without_thousands_commas, lines))

    def fits(expected: Sequence[str], printed: Sequence[str]) -> bool:
        return (
            matches(expected, printed)
            or comparison(expected, printed)
            or comparison(joined(expected), joined(printed))
        )

    return fits


def _tabs_as_spaces(line: str) -> str:
    """Replace each tab with the spaces that reach the same column of a terminal."""
    text, *cells = line.split("\t")
    for cell in cells:
        text += " " * (_TAB_COLUMNS - display_width(text) % _TAB_COLUMNS) + cell
    return text


def _looks_the_same(expected: Sequence[str], printed: Sequence[str]) -> bool:
    """Whether the lines are the same, or would be with spaces in place of their tabs.

    Both are tried, because the column of a tab is not known if a wildcard comes before it.
    """
    return matches(expected, printed) or matches(
        list(map(_tabs_as_spaces, expected)), list(map(_tabs_as_spaces, printed))
    )


has_same_words = _leniently(_same_words)

COMPARISONS: dict[str, Comparison] = {
    "words": has_same_words,
    "exact": _looks_the_same,
    "numbers": _leniently(_numbers_appear),
}
FACTS = "facts"
"""The fourth way to match. It needs all the transcripts at once, so it is not a `Comparison`."""
