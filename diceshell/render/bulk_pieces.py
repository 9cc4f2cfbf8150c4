"""Makes the text of pieces whose numbers are arrays, with little work in Python for each element.

Only a few thousand different texts occur among a million turns. So each is made once, and put in a
table. The whole output is then an array of places in that table, which NumPy puts in order.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from diceshell.render.pieces import Piece

Integers = NDArray[np.int64]

# Up to this many possible keys, a table of them all is quicker than sorting.
_MOST_KEYS = 2**19


class Column(NamedTuple):
    """The texts of one piece: that for element `n` is `texts[places[n]]`."""

    texts: NDArray[np.object_]
    places: Integers


def column_of(piece: Piece, length: int) -> Column:
    """Make a piece's text for each different set of numbers. Its arrays must have this length."""
    arrays = [np.broadcast_to(np.asarray(numbers), length) for numbers in piece.numbers]
    lowest = [int(array.min()) for array in arrays]
    # Like the digits of one number, the arrays are combined into one key for each element.
    keys = np.zeros(length, np.int64)
    key_count = 1
    for array, low in zip(arrays, lowest, strict=True):
        span = int(array.max()) - low + 1
        keys *= span
        keys += array - low
        key_count *= span
    if key_count > _MOST_KEYS:
        _, examples, places = np.unique(keys, return_index=True, return_inverse=True)
    else:
        example_by_key = np.full(key_count, -1)
        example_by_key[keys] = np.arange(length)
        is_used = example_by_key >= 0
        examples = example_by_key[is_used]
        places = (is_used.cumsum() - 1).take(keys)
    texts = list(map(piece.function, *(array.take(examples).tolist() for array in arrays)))
    return Column(np.array(texts, object), places)


class Section(NamedTuple):
    """Some columns that are printed one after another, at some of the rows.

    Attributes:
        rows: The rows, in rising order. Each column has an element for each of them.
        columns: The columns.
    """

    rows: Integers
    columns: Sequence[Column]


class BulkText:
    """A long text that is made of rows. In each row come the sections that it has, in order."""

    def __init__(self, row_count: int, sections: Sequence[Section]) -> None:
        lengths = np.zeros(row_count, np.int64)
        for rows, columns in sections:
            lengths[rows] += len(columns)
        self._starts = np.concatenate([[0], lengths.cumsum()])
        self._table = np.concatenate([each.texts for _, columns in sections for each in columns])
        self._places = np.empty(self._starts[-1], np.int64)
        filled = self._starts[:-1].copy()
        table_start = 0
        for rows, columns in sections:
            first = filled.take(rows)
            for offset, (texts, places) in enumerate(columns):
                self._places[first + offset] = places + table_start
                table_start += len(texts)
            filled[rows] += len(columns)

    def between(self, first_row: int, last_row: int) -> str:
        """Return the text of these two rows, and of all those between them."""
        places = self._places[self._starts[first_row] : self._starts[last_row + 1]]
        return "".join(self._table.take(places).tolist())
