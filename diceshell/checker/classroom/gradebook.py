"""Reads a site's export of its marks, however a spreadsheet has saved it, and fills it in."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from diceshell.common.errors import DiceError, quoted
from diceshell.common.limits import MEBIBYTE
from diceshell.common.reading import (
    USUAL_ENCODINGS,
    encoding_of,
    plain_spaces,
    printable,
    read_bytes,
)

Rows = list[list[str]]
"""The cells of an export. All rows are equally long."""

_LARGEST = 64 * MEBIBYTE
# A spreadsheet saves CSV in the code page of the language of its Windows.
_ENCODINGS = (*USUAL_ENCODINGS, *(f"cp{page}" for page in range(1250, 1258)))
_SEPARATORS = ",;\t"
_THOUSANDS_MARK = re.compile(r"(?<=\d)[,. '](?=\d{3}(?!\d))")
_THOUSANDS_OR_DECIMALS = re.compile(r"\d{1,3}[.,]\d{3}")
_NUMBER = re.compile(r"-?\d{1,20}(?:[.,]\d+)?")
# A lone - is Moodle's empty date, and is no formula.
_FORMULA = re.compile(r"\s*(?:=|[-+@]\S.*[(|])")


class Gradebook(NamedTuple):
    """What a site has found in its export. Rows and columns are given by their places in it.

    Attributes:
        rows: All of the export, with plain spaces and none at the ends of a cell.
        heading_rows: Those that must go back above the students. The first has the headings.
        row_ids: The student's id, for each row that has a student.
        columns: Those that must go back.
        name_columns: Those that tell a person which student a row is.
        possible: The points that the assignment is out of.
        closed: Why no mark can be given, for each row where that is so.
        zero_warning: What the teacher must know about a mark of 0, if anything.
    """

    rows: Rows
    heading_rows: Sequence[int]
    row_ids: Mapping[int, str]
    columns: Sequence[int]
    name_columns: Sequence[int]
    mark_column: int
    possible: Decimal | None
    closed: Mapping[int, str]
    zero_warning: str = ""

    @property
    def title(self) -> str:
        """The heading of the marks."""
        return printable(self.rows[self.heading_rows[0]][self.mark_column])

    def name_at(self, place: int) -> str:
        """Return the name of the student in a row."""
        return printable(", ".join(self.rows[place][at] for at in self.name_columns))

    def mark_at(self, place: int) -> str:
        """Return the mark that a row came with."""
        return self.rows[place][self.mark_column]

    def filled_in(self, original: Rows, marks: Mapping[int, str]) -> bytes:
        """Return the file to upload: only the rows that get a mark, and the columns it needs.

        Args:
            original: The export's cells, exactly as they were.
            marks: What to fill in, by the place of each row.
        """
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        # The importers look for the very headings, so no stray space may stay in those.
        writer.writerow(self.rows[self.heading_rows[0]][at] for at in self.columns)
        for place in self.heading_rows[1:]:
            writer.writerow(original[place][at] for at in self.columns)
        for place, mark in sorted(marks.items()):
            # No site imports a name, and a spreadsheet must not take one for a formula.
            cells = [f"'{cell}" if _FORMULA.match(cell) else cell for cell in original[place]]
            cells = [cell.strip() for cell in cells]
            cells[self.mark_column] = mark
            writer.writerow(cells[at] for at in self.columns)
        return text.getvalue().encode()


def tidied(rows: Rows) -> Rows:
    """Return the cells with plain spaces, and none at their ends."""
    return [[plain_spaces(cell).strip() for cell in row] for row in rows]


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


def _separator(text: str) -> str:
    """Return the separator of the heading. Later rows may have a student's code, with many `;`."""
    for line in io.StringIO(text, newline=None):
        cells = {each: len(next(csv.reader([line], delimiter=each), [])) for each in _SEPARATORS}
        # A title may stand above the heading, which has at least three cells.
        if max(cells.values()) >= 3:
            return max(cells, key=cells.__getitem__)
    return _SEPARATORS[0]


def read_rows(path: Path) -> Rows:
    """Read the rows that are not empty, with every cell exactly as it is."""
    data = read_bytes(path, _LARGEST)
    if data.startswith(b"PK"):
        raise DiceError("it is a workbook; save it as CSV")
    csv.field_size_limit(_LARGEST)  # One cell may have all of a student's program.
    # Pages of students' code would drown out the few cells that show the code page.
    telling = re.sub(rb"[\t\n\r -~]{300,}", b" ", data)
    try:
        text = data.decode(encoding_of(telling, _ENCODINGS))
        rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=_separator(text)))
    except (csv.Error, UnicodeError) as error:
        raise DiceError(f"it is not CSV: {error}") from None
    rows = [row for row in rows if any(cell.strip() for cell in row)]
    width = max(map(len, rows), default=0)
    return [row + [""] * (width - len(row)) for row in rows]


def _spaced_words(text: str) -> str:
    """Return a heading's words with a space at each end: " lab 1 " is not in " lab 10 "."""
    words = (word.strip("()[]:,.") for word in text.casefold().split())
    return f" {' '.join(words)} "


def pick_column(heading: Sequence[str], columns: Sequence[int], wanted: str) -> int:
    """Return the one of these columns that `--column` means: by its title, or by whole words."""
    words = _spaced_words(wanted)
    fitting = list(columns)
    if wanted.strip():
        titles = {at: (heading[at], heading[at].rpartition(" (")[0]) for at in columns}
        exact = [at for at in columns if words in map(_spaced_words, titles[at])]
        fitting = exact or [at for at in columns if words in _spaced_words(heading[at])]
    if len(fitting) == 1:
        return fitting[0]
    listed = ", ".join(f"'{printable(heading[at])}'" for at in fitting or columns)
    if not wanted:
        raise DiceError(f"it has several columns of marks; pick one with --column TEXT: {listed}")
    raise DiceError(
        f"--column {quoted(wanted)} must fit exactly one of these, in whole words: {listed}"
    )
