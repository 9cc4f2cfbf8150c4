"""The exceptions that users see, and helpers for writing their messages."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from typing import TypeVar

Value = TypeVar("Value")

NO_SUCH_FILE = "no such file or directory"
_LONGEST_QUOTE = 40
# Comparing a very long word with every choice would be slow.
_LONGEST_COMPARED = 64


class DiceError(ValueError):
    """Input that was refused. The message says what was wrong and what would work."""


class FileError(DiceError):
    """A file that could not be read or written."""


def quoted(text: str, longest: int = _LONGEST_QUOTE) -> str:
    """Quote a user's text for a message, cutting it short if it is long."""
    return f"'{text}'" if len(text) <= longest else f"'{text[:longest]}...'"


def cause_of(error: Exception) -> str:
    """Return the system's reason for an error, to follow a colon."""
    if isinstance(error, FileNotFoundError):
        # Transcripts record this reason. Windows has several wordings, in the user's language.
        return NO_SUCH_FILE
    return (getattr(error, "strerror", None) or str(error)).lower()


def join_words(items: Iterable[str], conjunction: str = "or") -> str:
    """Join items as a sentence does: `a, b or c`."""
    *others, last = items
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def closest_match(word: str, choices: Iterable[str], cutoff: float = 0.6) -> str | None:
    """Return the choice that `word` most likely misspells, if any."""
    from difflib import get_close_matches  # It would slow the start.

    by_lower_case = {choice.lower(): choice for choice in choices}
    matches = get_close_matches(word[:_LONGEST_COMPARED].lower(), by_lower_case, n=1, cutoff=cutoff)
    return by_lower_case[matches[0]] if matches else None


def unknown_word_error(
    what: str, word: str, choices: Collection[str], advice: str = ""
) -> DiceError:
    """Build the error for a word that is not one of `choices`.

    For example: "unknown joker rule 'fre'; did you mean free?"

    Args:
        what: The kind of word that was expected, with no article, such as "joker rule".
        word: What the user typed.
        choices: The words that would have been accepted. One that is close to `word` is suggested.
        advice: How the message ends if no choice is close. By default it lists all the choices.
    """
    guess = closest_match(word, choices)
    if guess:
        advice = f"did you mean {guess}?"
    elif not advice:
        advice = f"use {join_words(choices)}"
    return DiceError(f"unknown {what} {quoted(word)}; {advice}")


def choose(what: str, word: str, choices: Collection[str]) -> str:
    """Return the choice that `word` names in any letter case."""
    check_type(word, str, f"the {what}")
    if word.lower() not in choices:
        raise unknown_word_error(what, word, choices)
    return word.lower()


def check_type(value: object, expected: type[Value], what: str) -> Value:
    """Return an argument of the Python API if it has the expected type."""
    if not isinstance(value, expected):
        # Name the type as users import it: diceshell.gutsy.table.Table is gutsy.Table. A built-in
        # type has no package, so the slice is empty.
        package = expected.__module__.split(".")[1:2]
        name = ".".join([*package, expected.__name__])
        raise DiceError(f"{what} must be of type {name}, not {quoted(repr(value))}")
    return value


def check_iterable(values: Iterable[Value], what: str) -> Iterator[Value]:
    """Return an iterator over an argument of the Python API. A string does not count."""
    if not isinstance(values, str):
        with suppress(TypeError):
            return iter(values)
    raise DiceError(f"{what} must be a list or an iterator, not {quoted(repr(values))}")
