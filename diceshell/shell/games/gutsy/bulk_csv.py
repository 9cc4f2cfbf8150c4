"""Formats the bulk simulator's results as CSV, using NumPy instead of a Python loop over the rows.

Every row of a NumPy array has the same length, but CSV lines do not. So each field is first written
at a fixed width, padded with zero bytes, and all the zero bytes are removed at the end. Numbers
become text by looking them up in a table.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from diceshell.gutsy.bulk.blocks import Rows
from diceshell.render.spreadsheet import csv_row

Texts = NDArray[np.bytes_]
"""An array of fixed-width byte strings, usually one for each CSV line."""

# Numbers are looked up four digits at a time.
_GROUP = 10_000
_NUMBER_COLUMN, _WINNER_COLUMN = 0, 1


@cache
def _group_texts() -> Texts:
    """Return the text of every group of four digits, without and then with leading zeros.

    So `table[42]` is "42", and `table[10_000 + 42]` is "0042".
    """
    leading = [b"%d" % number for number in range(_GROUP)]
    following = [b"%04d" % number for number in range(_GROUP)]
    return np.array(leading + following, "S4")


def _digit_groups(numbers: NDArray[np.int64]) -> list[Texts]:
    """Convert numbers to text in groups of four digits, returning one array for each group.

    The highest group comes first. `[70042, 42]` gives `["7", ""]` and `["0042", "42"]`.
    """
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
    """Return one CSV line for each game in a block.

    Args:
        rows: The bulk simulator's results. `rows[field][game]` is one value. The game numbers in it
            are changed in place.
        names: The players' names, which replace the winner's seat number.
        offset: The amount to add to each game's number.
    """
    rows[_NUMBER_COLUMN] += offset
    name_texts = np.array([csv_row([name]).removesuffix(b"\n") for name in names])
    fields = [
        [name_texts.take(values)] if column == _WINNER_COLUMN else _digit_groups(values)
        for column, values in enumerate(rows)
    ]
    # Each field needs one more byte: for a comma or, after the last field, a newline.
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
