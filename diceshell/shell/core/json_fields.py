"""Reads values out of parsed JSON, checking their types. An error names the field."""

from collections.abc import Collection
from typing import NamedTuple, cast

from diceshell.common.errors import DiceError, join_words
from diceshell.common.numbers import refuse_quoted_number

_LARGEST = 2**80


class Field(NamedTuple):
    """A JSON value, and its path in the document, such as `table.players[0]`."""

    value: object
    place: str = ""

    def require(self, condition: object, complaint: str) -> None:
        """Refuse the document unless `condition` holds."""
        if not condition:
            raise DiceError(f"{self.place or 'the file'} {complaint}")

    def at(self, key: str) -> "Field":
        """Return a member of this object."""
        members = self.value if isinstance(self.value, dict) else {}
        self.require(key in members, f"must be an object with the key {key}")
        return Field(members[key], f"{self.place}.{key}".removeprefix("."))

    def members(self) -> dict[str, "Field"]:
        """Return the members of this object."""
        self.require(isinstance(self.value, dict), "must be an object")
        return {key: self.at(key) for key in cast(dict[str, object], self.value)}

    def items(self, length: int | None = None) -> list["Field"]:
        """Return the elements of this list."""
        elements = self.value if isinstance(self.value, list) else []
        self.require(elements is self.value, "must be a list")
        self.require(length in (None, len(elements)), f"must have {length} elements")
        return [Field(element, f"{self.place}[{at}]") for at, element in enumerate(elements)]

    def number(self, low: int = 0, high: int = _LARGEST) -> int:
        """Return this whole number."""
        refuse_quoted_number(self.value, self.place)
        number = self.value if type(self.value) is int else low - 1
        bounds = f"from {low:,} to {high:,}" if high < _LARGEST else f"from {low} up"
        self.require(low <= number <= high, f"must be a whole number {bounds}")
        return number

    def numbers(self, length: int) -> tuple[int, ...]:
        """Return this list of counts."""
        return tuple(element.number() for element in self.items(length))

    def text(self) -> str:
        """Return this string."""
        self.require(isinstance(self.value, str), "must be a string")
        return str(self.value)

    def choice(self, choices: Collection[str]) -> str:
        """Return this string, which must be one of `choices`."""
        self.require(self.text() in choices, f"must be {join_words(choices)}")
        return self.text()

    def faces(self) -> bytes:
        """Return this string of digits as faces."""
        self.require(not self.text().strip("123456"), "must be digits from 1 to 6")
        return bytes(map(int, self.text()))
