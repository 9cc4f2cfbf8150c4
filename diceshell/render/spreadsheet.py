"""CSV that spreadsheets open safely."""

import csv
import io
from collections.abc import Iterable

_FORMULA_STARTS = ("=", "+", "-", "@")


def _made_safe(cell: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS):
        return f"'{cell}"
    return cell


def csv_row(cells: Iterable[object]) -> bytes:
    """Write one row, in which no cell can be taken for a formula."""
    row = io.StringIO()
    csv.writer(row, lineterminator="\n").writerow(map(_made_safe, cells))
    return row.getvalue().encode(errors="replace")
