"""Reads a site's export of its marks, however a spreadsheet has saved it, and fills it in."""

import csv
import io
import re
from collections.abc import Mapping, Sequence, Set
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from diceshell.common.errors import DiceError, quoted
from diceshell.common.limits import MEBIBYTE
from diceshell.common.reading import USUAL_ENCODINGS, printable, read_bytes, read_text

Rows = list[list[str]]
"""The cells of an export. All rows are equally long."""

_LARGEST = 16 * MEBIBYTE
# A spreadsheet saves CSV in the code page of the language of its Windows.
_ENCODINGS = (*USUAL_ENCODINGS, *(f"cp{page}" for page in range(1250, 1258)))
_SEPARATORS = ",;\t"
_THOUSANDS_MARK = re.compile(r"(?<=\d)[,. '](?=\d{3}(?!\d))")
_THOUSANDS_OR_DECIMALS = re.compile(r"\d{1,3}[.,]\d{3}")
_NUMBER = re.compile(r"-?\d{1,20}(?:[.,]\d+)?")
# A lone - is Moodle's empty date, and must go back as it came.
_FORMULA = re.compile(r"\s*(?:=|[-+@]\S.*[(|])")


class Gradebook(NamedTuple):
    """The part of an export that goes back to the site. Its first row is the heading.

    Attributes:
        row_ids: The student's id, for the place of each row that has a student.
        possible: The points that the assignment is out of.
        group_names: The groups that the students hand in as, if they do.
    """

    rows: Rows
    row_ids: Mapping[int, str]
    name_column: int
    mark_column: int
    possible: Decimal | None
    group_names: Set[str] = frozenset()

    @property
    def title(self) -> str:
        """The heading of the marks."""
        return printable(self.rows[0][self.mark_column])

    def name_at(self, place: int) -> str:
        """Return the name of the student in a row."""
        return printable(self.rows[place][self.name_column])

    def mark_at(self, place: int) -> str:
        """Return the mark that a row came with."""
        return self.rows[place][self.mark_column].strip()

    def filled_in(self, marks: Mapping[int, str], left_out: Set[int]) -> bytes:
        """Return the file with marks in the rows at these places, and without those left out."""
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        for place, row in enumerate(self.rows):
            cells = [f"'{cell}" if _FORMULA.match(cell) else cell for cell in row]
            cells[self.mark_column] = marks.get(place, cells[self.mark_column])
            if place not in left_out:
                writer.writerow(cells)
        return text.getvalue().encode()


def number_in(cell: str) -> Decimal | None:
    """Read `7.5`, `7,50` or `1,000.00`. Anything else is no number."""
    text = _THOUSANDS_MARK.sub("", cell.strip())
    return Decimal(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def points_in(cell: str) -> Decimal | None:
    """Read the points possible. Every mark is scaled by them, so they are never guessed."""
    if _THOUSANDS_OR_DECIMALS.fullmatch(cell.strip()):
        raise DiceError(
            f"the points possible, {quoted(cell)}, may have thousands or three decimals; "
            "write them as a plain number"
        )
    return number_in(cell)


def read_rows(path: Path) -> Rows:
    """Read the rows that are not empty. The separator is the one that gives the most cells."""
    if read_bytes(path, _LARGEST).startswith(b"PK"):
        raise DiceError("it is a workbook; save it as CSV")
    text = read_text(path, _LARGEST, _ENCODINGS)
    try:
        readings = [list(csv.reader(io.StringIO(text), delimiter=each)) for each in _SEPARATORS]
    except csv.Error as error:
        raise DiceError(f"it is not CSV: {error}") from None
    rows = max(readings, key=lambda reading: sum(map(len, reading)))
    rows = [row for row in rows if any(cell.strip() for cell in row)]
    width = max(map(len, rows), default=0)
    return [row + [""] * (width - len(row)) for row in rows]


def pick_column(heading: Sequence[str], columns: Sequence[int], wanted: str) -> int:
    """Return the one of these columns that `--column` means. `HW 1` is not also `HW 10 (77)`."""
    text = wanted.strip().casefold()
    titles = {at: heading[at].strip().casefold() for at in columns}
    exact = [at for at, title in titles.items() if text in (title, title.rpartition(" (")[0])]
    fitting = (text and exact) or [at for at, title in titles.items() if text in title]
    if len(fitting) == 1:
        return fitting[0]
    listed = ", ".join(f"'{printable(heading[at])}'" for at in fitting or columns)
    if not wanted:
        raise DiceError(f"it has several columns of marks; pick one with --column TEXT: {listed}")
    raise DiceError(f"--column {quoted(wanted)} must fit exactly one of these: {listed}")
