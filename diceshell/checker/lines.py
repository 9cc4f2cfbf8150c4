"""Cleans the lines of a log or of a screen, for the parsers."""

import re
from collections.abc import Iterator

from diceshell.common.reading import plain_spaces, printable

# The longest real line, a turn of 500 twos, is well within this.
_LONGEST_READ = 2_000
_ESCAPE_CODES = re.compile(r"\x1b(?:\[[0-?]*+[ -/]*+[@-~]|\][^\x07\x1b]*+(?:\x07|\x1b\\)|[(=>]B?)")
_RUBBED_OUT = re.compile(r"[^\x08]\x08 \x08")


def as_shown(line: str) -> str:
    """Drop colours and other escape codes, and what was printed and then rubbed out."""
    line = _ESCAPE_CODES.sub("", line)
    if "\x08" not in line:
        return line
    line = line.strip()[:_LONGEST_READ]
    while _RUBBED_OUT.search(line):
        line = _RUBBED_OUT.sub("", line, count=1)
    return line


def cleaned(lines: Iterator[str], first: int = 1) -> Iterator[tuple[int, str]]:
    """Number the lines, and drop colours, indentation and blank lines."""
    for number, line in enumerate(lines, first):
        if line.isascii() and line.isprintable():
            text = line.strip()[:_LONGEST_READ].rstrip()
        else:
            shown = as_shown(line).strip()[:_LONGEST_READ]
            text = printable(plain_spaces(shown)).strip()
        if text:
            yield number, text


def holds_words(line: str, words: str) -> bool:
    """Whether a line has these whole words in a row, whatever their case and punctuation."""

    def spaced(text: str) -> str:
        # With a space at each end, " pair " is not found in " repair ".
        return " {} ".format(" ".join(re.findall(r"\w+", text.casefold())))

    return spaced(words) in spaced(line)
