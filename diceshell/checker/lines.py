"""Cleans the lines of a log or of a screen, for the parsers."""

import re
from collections.abc import Iterator

from diceshell.common.reading import plain_spaces, printable

# The longest real line, a turn of 500 twos, is well within this.
_LONGEST_READ = 2_000
_ESCAPE_CODES = re.compile(r"\x1b(?:\[[0-?]*+[ -/]*+[@-~]|\][^\x07\x1b]*+(?:\x07|\x1b\\)|[(=>]B?)")
_RUBBED_OUT = re.compile(r"[^\x08]\x08 \x08")


def _as_shown(line: str) -> str:
    """Drop colours and other escape codes, and what was typed and then rubbed out."""
    line = _ESCAPE_CODES.sub("", line).strip()[:_LONGEST_READ]
    while "\x08" in line and _RUBBED_OUT.search(line):
        line = _RUBBED_OUT.sub("", line, count=1)
    return line


def cleaned(lines: Iterator[str], first: int = 1) -> Iterator[tuple[int, str]]:
    """Number the lines, and drop colours, indentation and blank lines."""
    for number, line in enumerate(lines, first):
        shown = line.strip()[:_LONGEST_READ] if line.isprintable() else _as_shown(line)
        if text := printable(plain_spaces(shown)).strip():
            yield number, text
