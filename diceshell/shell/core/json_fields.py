"""Reads values out of parsed JSON, checking their types. An error names the field."""

from collections.abc import Collection
from typing import NamedTuple

from diceshell.common.errors import DiceError, join_words
from diceshell.common.numbers import refuse_quoted_number

_LARGEST = 2**80


class Field(NamedTuple):
    """A JSON value, and its path in the document, such as `table.players[0]`."""

    value: object
    place: str = ""

    def _error(self, complaint: str) -> DiceError:
        return DiceError(f"{self.place or 'the file'} {complaint}")

    def require(self, condition: object, complaint: str) -> None:
        """Raise DiceError unless `condition` is true.

        The message is this field's path followed by `complaint`, as in "table.players must be a
        list".
        """
        if not condition:
            raise self._error(complaint)

    def at(self, key: str) -> "Field":
        """Return the member of this object that has the given key, or raise DiceError."""
        members = self.value if isinstance(self.value, dict) else {}
        self.require(key in members, f"must be an object with the key {key}")
        return Field(members[key], f"{self.place}.{key}".removeprefix("."))

    def has(self, key: str) -> bool:
        """Whether this value is an object that has the given key."""
        return isinstance(self.value, dict) and key in self.value

    def members(self) -> dict[str, "Field"]:
        """Return the members of this object."""
        if not isinstance(self.value, dict):
            raise self._error("must be an object")
        return {key: self.at(key) for key in self.value}

    def items(self, length: int | None = None) -> list["Field"]:
        """Return the elements of this list. If `length` is given, there must be that many."""
        if not isinstance(self.value, list):
            raise self._error("must be a list")
        self.require(length in (None, len(self.value)), f"must have {length} elements")
        return [Field(element, f"{self.place}[{at}]") for at, element in enumerate(self.value)]

    def number(self, low: int = 0, high: int = _LARGEST) -> int:
        """Return this value, which must be a whole number from `low` to `high`."""
        refuse_quoted_number(self.value, self.place)
        # `isinstance` would accept True and False too, since bool is a subclass of int.
        if type(self.value) is int and low <= self.value <= high:
            return self.value
        bounds = f"from {low:,} to {high:,}" if high < _LARGEST else f"from {low} up"
        raise self._error(f"must be a whole number {bounds}")

    def numbers(self, length: int) -> tuple[int, ...]:
        """Return this value, which must be a list of `length` whole numbers, none negative."""
        return tuple(element.number() for element in self.items(length))

    def text(self) -> str:
        """Return this value, which must be a string."""
        self.require(isinstance(self.value, str), "must be a string")
        return str(self.value)

    def choice(self, choices: Collection[str]) -> str:
        """Return this string, which must be one of `choices`."""
        self.require(self.text() in choices, f"must be {join_words(choices)}")
        return self.text()

    def faces(self) -> bytes:
        """Return this string of digits as one byte for each face: "35" gives `bytes([3, 5])`."""
        self.require(not self.text().strip("123456"), "must be digits from 1 to 6")
        return bytes(map(int, self.text()))
