"""Cleans the lines of a log or of a screen, for the parsers."""

import re
from collections.abc import Iterable, Iterator

from diceshell.checker.running.screen import shown_lines
from diceshell.common.errors import quoted
from diceshell.common.reading import plain_spaces, printable

# Longer lines are truncated. The longest valid line, a Gutsy turn of 500 twos, is much shorter.
_LONGEST_READ = 2_000
_LONGEST_QUOTE = 160


def as_shown(line: str) -> str:
    """Apply a line's control codes, and return the text that a person would have seen.

    If the codes spread it over several rows, they are joined, so that line numbers do not shift.
    """
    return " ".join(shown_lines(line))


def cleaned(lines: Iterable[str], first: int = 1) -> Iterator[tuple[int, str]]:
    """Yield (line number, text) for each non-blank line, without control codes or indentation.

    Blank lines still count in the numbering: ["  a", "", "b"] gives (1, "a") and (3, "b").
    """
    for number, line in enumerate(lines, first):
        if line.isprintable():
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


def without_numbers(text: str) -> str:
    """Replace each number in a message with "#", since numbers vary with the program's dice."""
    return re.sub(r"\d+", "#", text)


def quote(line: str) -> str:
    """Put a line of output in quotes for a message, shortening it if it is long."""
    return quoted(line.strip(), _LONGEST_QUOTE)
