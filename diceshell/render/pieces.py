"""Describes a text as pieces, so that one description serves for one game and for millions.

A *piece* is a function that makes a little text, with the whole numbers to call it with. `text_of`
simply calls each one. For a bulk run, the numbers are arrays with an element for each game, and
`bulk_pieces.py` calls each function only once for each different set of numbers.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass


@dataclass(slots=True)
class Piece:
    """A function that makes some text, and its arguments: whole numbers, or arrays of them."""

    function: Callable[..., str]
    numbers: tuple[object, ...]


def piece(function: Callable[..., str], *numbers: object) -> Piece:
    """Return the piece for a call of `function` with these numbers."""
    return Piece(function, numbers)


def text_of(pieces: Iterable[Piece]) -> str:
    """Return the text of pieces whose numbers are plain numbers."""
    return "".join([each.function(*each.numbers) for each in pieces])
