"""Writes the bulk simulator's rows as CSV without a Python step for each row.

NumPy wants every line to be equally long. So each field is looked up as bytes of a fixed width,
padded with zero bytes, and those are squeezed out at the end.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from diceshell.gutsy.bulk.blocks import Rows
from diceshell.render.spreadsheet import csv_row

Texts = NDArray[np.bytes_]
"""A piece of text for each line."""

# Numbers are looked up four digits at a time.
_GROUP = 10_000
_NUMBER_COLUMN, _WINNER_COLUMN = 0, 1


@cache
def _group_texts() -> Texts:
    """Return a table: table[42] is "42", and table[10_000 + 42] is "0042"."""
    leading = [b"%d" % number for number in range(_GROUP)]
    following = [b"%04d" % number for number in range(_GROUP)]
    return np.array(leading + following, "S4")


def _digit_groups(numbers: NDArray[np.int64]) -> list[Texts]:
    """Write numbers in groups of four digits: 70042 as "7" and "0042", but 42 as "" and "42"."""
    if numbers.max() < _GROUP:
        return [_group_texts().take(numbers)]
    higher = numbers // _GROUP
    lowest = numbers - higher * _GROUP
    groups = _digit_groups(higher)
    groups[-1][higher == 0] = b""
    # After higher digits, a group keeps its leading zeros.
    lowest += _GROUP * (higher > 0)
    return [*groups, _group_texts().take(lowest)]


def csv_rows(rows: Rows, names: Sequence[str], offset: int) -> bytes:
    """Write a line for each game, with the winner's name, and with `offset` added to its number."""
    rows[_NUMBER_COLUMN] += offset
    name_texts = np.array([csv_row([name]).removesuffix(b"\n") for name in names])
    fields = [
        [name_texts.take(values)] if column == _WINNER_COLUMN else _digit_groups(values)
        for column, values in enumerate(rows)
    ]
    # Each field is followed by a comma, or the last by the line's end.
    width = sum(piece.itemsize for field in fields for piece in field) + len(fields)
    lines = np.full((rows.shape[1], width), ord(","), np.uint8)
    lines[:, -1] = ord("\n")
    start = 0
    for field in fields:
        for piece in field:
            place = lines[:, start : start + piece.itemsize]
            place.view(piece.dtype)[:, 0] = piece
            start += piece.itemsize
        start += 1
    squeezed: bytes = lines[lines != 0].tobytes()
    return squeezed
