"""Splits a line into commands, and each command into words.

A `;` separates commands, and a `#` at the start of a word begins a comment. Unlike in a system
shell, a quote is special only at the start of a word and a backslash never is, so `O'Brien` and
`C:\\games` need no quoting.
"""

import re
from typing import NamedTuple

from diceshell.common.errors import DiceError

_DOUBLE = '"“”„'
_SINGLE = "'‘’"
# A closing quote counts only at the end of a word. `--goal=5` is two words, like `--goal 5`.
_TOKEN = re.compile(
    rf"""(?P<comment>\#.*) | (?P<end>;)
    | [{_DOUBLE}](?P<double>.*?)[{_DOUBLE}](?![^\s;])
    | [{_SINGLE}](?P<single>.*?)[{_SINGLE}](?![^\s;])
    | [{_DOUBLE}{_SINGLE}](?P<unclosed>.*)
    | (?P<option>--[\w-]+)=(?=[^\s;])
    | (?P<plain>[^\s;]+)""",
    re.VERBOSE | re.DOTALL,
)
# A dash before anything but letters, as in -5, starts no option.
_OPTION = re.compile(r"--.*|-[a-zA-Z]+")


class Word(NamedTuple):
    """One word of a line.

    Attributes:
        text: The word without its quotes.
        quoted: Whether it was typed in quotes.
        start: The index in the line at which it starts, including any opening quote.
        end: The index just past its end, including any closing quote.
    """

    text: str
    quoted: bool = False
    start: int = 0
    end: int = 0

    @property
    def is_option(self) -> bool:
        """Whether it is like `--show` or `-q`, and is not in quotes."""
        return _OPTION.fullmatch(self.text) is not None and not self.quoted


def split_line(line: str, half_typed: bool = False) -> list[list[Word]]:
    """Return the words of each command in a line. Some commands may be empty.

    `addplayer "Mary Ann" 20; run` gives two commands, of three words and of one. An unclosed quote
    raises DiceError unless `half_typed` is true, as it is during Tab completion.
    """
    commands: list[list[Word]] = [[]]
    for token in _TOKEN.finditer(line):
        kind = token.lastgroup or ""
        if kind == "unclosed" and not half_typed:
            raise DiceError(
                f'the quote {token[0][0]} is never closed; close it, or wrap the word in "..."'
            )
        if kind == "end":
            commands.append([])
        elif kind != "comment":
            is_quoted = kind not in ("option", "plain")
            commands[-1].append(Word(token[kind], is_quoted, token.start(), token.end()))
    return commands


def words_of(line: str) -> list[Word]:
    """Return the words of all the commands in a line."""
    return [word for command in split_line(line) for word in command]


def with_word_replaced(line: str, old: str, new: str) -> str:
    """Return the line with every word `old`, including any quotes, replaced by `new`."""
    # Work from right to left, so that the positions of the earlier words stay valid.
    for word in reversed(words_of(line)):
        if word.text == old:
            line = line[: word.start] + new + line[word.end :]
    return line


def as_typed(text: str) -> str:
    """Return `text`, in quotes if it needs them to be read as one plain word.

    `Amy` and `O'Brien` are unchanged, but `Mary Ann` becomes `"Mary Ann"`.
    """
    needs_quotes = re.search(rf"[\s;]|^[#{_DOUBLE}{_SINGLE}]", text) or _OPTION.fullmatch(text)
    if text and not needs_quotes:
        return text
    return f"'{text}'" if re.search(rf"[{_DOUBLE}][\s;]", text) else f'"{text}"'
