"""Parses, checks and writes whole numbers."""

import operator
import re
from typing import SupportsIndex, cast

from diceshell.common.errors import DiceError, quoted

_GROUPED = re.compile(r"[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+(?:_[0-9]+)*")
_SCIENTIFIC = re.compile(r"([0-9]+)(?:\.([0-9]+))?e\+?([0-9]{1,3})", re.IGNORECASE)
_LONGEST_TEXT = 100


def _whole_number(text: str) -> int | None:
    """Read `1000`, `1,000`, `1_000` or `1e3`."""
    if len(text) > _LONGEST_TEXT:
        return None
    if _GROUPED.fullmatch(text):
        return int(text.replace(",", ""))
    if match := _SCIENTIFIC.fullmatch(text):
        whole, fraction, exponent = match.groups("")
        # 2.5e3 is 25 * 10**3 / 10**1. Integers stay exact where a float would round.
        number, rest = divmod(int(whole + fraction) * 10 ** int(exponent), 10 ** len(fraction))
        return None if rest else int(number)
    return None


def _out_of_range(what: str, value: object, low: int, high: int) -> DiceError:
    """Build the error for a value that is not a whole number from `low` to `high`.

    Args:
        what: What the message calls the number, such as "the seed".
        value: The refused value, which the message quotes.
        low: The lowest number allowed.
        high: The highest number allowed.
    """
    return DiceError(
        f"{what} must be a whole number from {low:,} to {high:,}, not {quoted(str(value))}"
    )


def parse_count(text: str, what: str, low: int, high: int) -> int:
    """Read a whole number that the user typed, and check that it is in range.

    Args:
        text: The number, written like `1000`, `1,000`, `1_000` or `1e3`. Spaces around it are
            ignored.
        what: What the error message calls the number, such as "the seed".
        low: The lowest number allowed.
        high: The highest number allowed.
    """
    number = _whole_number(text.strip())
    if number is None or not low <= number <= high:
        raise _out_of_range(what, text, low, high)
    return number


def refuse_quoted_number(value: object, what: str) -> None:
    """Raise a clear error if a number was given as a string.

    The usual message would be baffling: "must be a whole number from 1 to 6, not '3'".
    """
    if isinstance(value, str) and re.fullmatch(r"\s*[0-9.]{1,20}\s*", value):
        raise DiceError(f'{what} must be a number, not the text "{value}"; leave out the quotes')


def check_count(value: object, what: str, low: int, high: int) -> int:
    """Return `value` as an int, after checking that it is an integer in range.

    Args:
        value: The value to check. Python's and NumPy's integers pass, but `3.0`, `"3"` and `True`
            do not.
        what: What the error message calls the number, such as "the seed".
        low: The lowest number allowed.
        high: The highest number allowed.
    """
    # Every die that a user's code supplies comes through here, so the usual case goes first.
    if type(value) is int and low <= value <= high:
        return value
    refuse_quoted_number(value, what)
    try:
        number = operator.index(cast(SupportsIndex, value))
    except TypeError:
        raise _out_of_range(what, value, low, high) from None
    if isinstance(value, bool) or not low <= number <= high:
        raise _out_of_range(what, value, low, high)
    return number


def pluralize(number: int, noun: str) -> str:
    """Write `1 game` or `1,000 games`."""
    return f"{number:,} {noun if number == 1 else noun + 's'}"
