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
    """Build the error that names the range."""
    return DiceError(
        f"{what} must be a whole number from {low:,} to {high:,}, not {quoted(str(value))}"
    )


def parse_count(text: str, what: str, low: int, high: int) -> int:
    """Read a typed whole number from `low` to `high`."""
    number = _whole_number(text.strip())
    if number is None or not low <= number <= high:
        raise _out_of_range(what, text, low, high)
    return number


def refuse_quoted_number(value: object, what: str) -> None:
    """Explain a number that was given as text, since quoting it back would look right."""
    if isinstance(value, str) and re.fullmatch(r"\s*[0-9.]{1,20}\s*", value):
        raise DiceError(f'{what} must be a number, not the text "{value}"; leave out the quotes')


def check_count(value: object, what: str, low: int, high: int) -> int:
    """Return `value` as an int if it is an integer (NumPy's too) from `low` to `high`."""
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
