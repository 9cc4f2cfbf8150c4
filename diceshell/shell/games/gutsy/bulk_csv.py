"""Writes the bulk simulator's rows as CSV without a Python step for each row.

Every field is looked up as fixed-width bytes padded with zeros, and the zeros are squeezed out
at the end.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from diceshell.gutsy.bulk.blocks import Rows
from diceshell.render.spreadsheet import csv_row

_GROUP = 10_000


class RowWriter:
    """Turns rows of numbers into CSV, with the winner's name in the second column."""

    def __init__(self, names: Sequence[str], offset: int) -> None:
        self._offset = offset
        self._names = np.array([csv_row([name]).removesuffix(b"\n") for name in names])
        groups = [b"%d" % n for n in range(_GROUP)] + [b"%04d" % n for n in range(_GROUP)]
        self._groups = np.array(groups, "S4")

    def _digits(self, numbers: Rows) -> list[NDArray[np.bytes_]]:
        """Return a column of numbers as groups of digits, the highest first."""
        if numbers.max() < _GROUP:
            return [self._groups.take(numbers)]
        higher = numbers // _GROUP
        *groups, units = self._digits(higher)
        units[higher == 0] = b""
        return [*groups, units, self._groups.take(numbers - (higher - (higher > 0)) * _GROUP)]

    def __call__(self, rows: Rows) -> bytes:
        """Write all the rows."""
        rows[0] += self._offset
        fields = [
            [self._names.take(column)] if at == 1 else self._digits(column)
            for at, column in enumerate(rows)
        ]
        width = sum(part.itemsize for field in fields for part in field) + len(fields)
        text = np.full((rows.shape[1], width), ord(","), np.uint8)
        text[:, -1] = ord("\n")
        start = 0
        for field in fields:
            for part in field:
                text[:, start : start + part.itemsize].view(part.dtype)[:, 0] = part
                start += part.itemsize
            start += 1
        squeezed: bytes = text[text != 0].tobytes()
        return squeezed
