"""CSV that spreadsheets open safely."""

import csv
import io
from collections.abc import Iterable


def csv_row(cells: Iterable[object]) -> bytes:
    """Write one row. Text that a spreadsheet would run as a formula gets an apostrophe."""
    row = io.StringIO()
    csv.writer(row, lineterminator="\n").writerow(
        f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(tuple("=+-@")) else cell
        for cell in cells
    )
    return row.getvalue().encode(errors="replace")
