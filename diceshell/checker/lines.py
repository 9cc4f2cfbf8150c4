"""Cleans the lines of a log or of a screen, for the parsers."""

import re
from collections.abc import Iterable, Iterator

from diceshell.checker.screen import shown_lines
from diceshell.common.reading import plain_spaces, printable

# The longest real line, a turn of 500 twos, is well within this.
_LONGEST_READ = 2_000


def as_shown(line: str) -> str:
    """Return one line as a person would have seen it. It stays one, so that it keeps its number."""
    return " ".join(shown_lines(line))


def cleaned(lines: Iterable[str], first: int = 1) -> Iterator[tuple[int, str]]:
    """Number the lines, and drop colours, indentation and blank lines."""
    for number, line in enumerate(lines, first):
        if line.isascii() and line.isprintable():
            text = line.strip()[:_LONGEST_READ].rstrip()
        else:
            shown = as_shown(line).strip()[:_LONGEST_READ]
            text = printable(plain_spaces(shown)).strip()
        if text:
            yield number, text


def contains_words(line: str, words: str) -> bool:
    """Whether a line has these whole words in a row, whatever their case and punctuation."""

    def spaced(text: str) -> str:
        # With a space at each end, " pair " is not found in " repair ".
        return " {} ".format(" ".join(re.findall(r"\w+", text.casefold())))

    return spaced(words) in spaced(line)
