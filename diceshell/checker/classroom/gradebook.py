"""Reads the grade book that a site exports as CSV, and fills in the marks.

The teacher may have saved the export again from a spreadsheet, so its encoding, separator and
decimal mark are all detected. A *place* is the index of a row, counted from 0.
"""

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
    encoding_of,
    plain_spaces,
    printable,
    read_bytes,
)

Rows = list[list[str]]
"""The cells of an export. All rows are equally long."""

_LARGEST = 64 * MEBIBYTE
# On Windows, a spreadsheet saves CSV in the code page for the system's language.
_CODE_PAGES = [f"cp{page}" for page in range(1250, 1258)]
_SEPARATORS = ",;\t"
# Another language may share a heading or two with English, such as "Status".
_FEWEST_HEADINGS = 3
# The comma in `1,000.00`.
_THOUSANDS_MARK = re.compile(r"(?<=\d)[,. '](?=\d{3}(?!\d))")
# For example, `1,000` or `1.000`.
_THOUSANDS_OR_DECIMALS = re.compile(r"\d{1,3}[.,]\d{3}")
# For example, `10`, `7.5` or `7,5`.
_NUMBER = re.compile(r"-?\d{1,20}(?:[.,]\d+)?")
# Matches a cell that a spreadsheet would run as a formula. A lone "-" must not match, since that is
# how Moodle writes an empty date.
_FORMULA = re.compile(r"\s*(?:=|[-+@]\S.*[(|])")


class Gradebook(NamedTuple):
    """A site's export, and where the students and their marks are in it.

    Rows and columns are given by their indexes in `rows`.

    Attributes:
        rows: Every cell of the export, after `tidied`.
        heading_rows: The rows that the upload needs above the students. The first has the headings.
        row_ids: The student's id, for each row that has a student.
        columns: The columns that the upload needs.
        name_columns: The columns that make up a student's name in messages to the teacher.
        mark_column: The column in which to write the marks.
        possible: The points that the site has the assignment out of, or None if it gives none.
        closed: For each row that cannot take a mark, the reason, such as "they are excused".
        absent_note: What to say above the students who have nothing in the download.
        zero_warning: A warning to show above the students who get 0, or "" if none is needed.
    """

    rows: Rows
    heading_rows: Sequence[int]
    row_ids: Mapping[int, str]
    columns: Sequence[int]
    name_columns: Sequence[int]
    mark_column: int
    possible: Decimal | None
    closed: Mapping[int, str]
    absent_note: str = "Left out, since they sent nothing"
    zero_warning: str = ""

    @property
    def title(self) -> str:
        """The heading of the column of marks."""
        return printable(self.rows[self.heading_rows[0]][self.mark_column])

    def name_at(self, place: int) -> str:
        """Return the name of the student in a row."""
        return printable(", ".join(self.rows[place][at] for at in self.name_columns))

    def mark_at(self, place: int) -> str:
        """Return the mark that a row already had in the export."""
        return self.rows[place][self.mark_column]

    def filled_in(self, original: Rows, marks: Mapping[int, str]) -> bytes:
        """Return the CSV file to upload, with only the rows that get a mark and the columns needed.

        Args:
            original: The export's cells exactly as they were read, before `tidied`.
            marks: The mark to write in each row, keyed by the row's index.
        """
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        # Importers match the headings exactly, so use the tidied ones, without stray spaces.
        writer.writerow(self.rows[self.heading_rows[0]][at] for at in self.columns)
        for place in self.heading_rows[1:]:
            writer.writerow(original[place][at] for at in self.columns)
        for place, mark in sorted(marks.items()):
            # A leading ' stops a spreadsheet from running a name as a formula. Changing a name is
            # harmless, since no site imports names.
            cells = [f"'{cell}" if _FORMULA.match(cell) else cell for cell in original[place]]
            cells = [cell.strip() for cell in cells]
            cells[self.mark_column] = mark
            writer.writerow(cells[at] for at in self.columns)
        return text.getvalue().encode()


def tidied(rows: Rows) -> Rows:
    """Replace unusual spaces, such as non-breaking ones, with plain ones, and strip each cell."""
    return [[plain_spaces(cell).strip() for cell in row] for row in rows]


def number_in(cell: str) -> Decimal | None:
    """Parse a number such as `7.5`, `7,50` or `1,000.00`. Return None for anything else."""
    text = _THOUSANDS_MARK.sub("", cell.strip())
    return Decimal(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def points_in(cell: str) -> Decimal | None:
    """Parse the points possible as `number_in` does, but refuse an ambiguous number.

    "1,000" could mean one thousand or one. Every mark is scaled by this number, so it is safer to
    raise DiceError than to guess.
    """
    if _THOUSANDS_OR_DECIMALS.fullmatch(cell.strip()):
        raise DiceError(
            f"the points possible, {quoted(cell)}, may have thousands or three decimals; "
            "write them as a plain number"
        )
    return number_in(cell)


def _heading_and_separator(text: str) -> tuple[str, str]:
    """Return the line of headings, and whether commas, semicolons or tabs separate its cells.

    No later row is used, because those may hold a student's code, full of `;`.
    """
    for line in io.StringIO(text, newline=None):
        cells = {each: len(next(csv.reader([line], delimiter=each), [])) for each in _SEPARATORS}
        # A title may stand above the heading, which has at least three cells.
        if max(cells.values()) >= 3:
            return line, max(cells, key=cells.__getitem__)
    return "", _SEPARATORS[0]


def _text_of(data: bytes) -> str:
    """Decode an export. Only headings in another language say anything of its code page.

    A few accents in the names cannot. Such a name may come out wrong, so rows are matched by id.
    """
    encoding = encoding_of(data)
    if encoding == "cp1252":
        heading, _ = _heading_and_separator(data.decode("latin-1"))
        if not heading.isascii():
            encoding = encoding_of(heading.encode("latin-1"), _CODE_PAGES)
    return data.decode(encoding)


def read_rows(path: Path) -> Rows:
    """Read a CSV file's cells unchanged, dropping blank rows and padding the rest to one length."""
    data = read_bytes(path, _LARGEST)
    csv.field_size_limit(_LARGEST)  # One cell may have all of a student's program.
    if data.startswith(b"PK"):
        raise DiceError("it is a workbook; save it as CSV UTF-8")
    try:
        text = _text_of(data)
        _, separator = _heading_and_separator(text)
        rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))
    except (csv.Error, UnicodeError):
        raise DiceError("it cannot be read; save it as CSV UTF-8") from None
    rows = [row for row in rows if any(cell.strip() for cell in row)]
    width = max(map(len, rows), default=0)
    return [row + [""] * (width - len(row)) for row in rows]


def in_sites_order(rows: Rows, headings: Sequence[str]) -> Rows:
    """Undo a teacher's sorting of the columns, and any change to the case of their headings.

    An importer depends on both. The columns that have the site's own `headings` come first, in that
    order and spelling, and the others follow. An export in another language is left as it is.
    """
    for place, row in enumerate(tidied(rows)):
        cells = [cell.casefold() for cell in row]
        known = {
            cells.index(each.casefold()): each for each in headings if each.casefold() in cells
        }
        if len(known) >= _FEWEST_HEADINGS:
            order = [*known, *(at for at in range(len(row)) if at not in known)]
            respelt = [known.get(at, cell) for at, cell in enumerate(row)]
            changed = [*rows[:place], respelt, *rows[place + 1 :]]
            return [[each[at] for at in order] for each in changed]
    return rows


def _spaced_words(text: str) -> str:
    """Return a heading's words in lower case, with one space around each.

    "Lab 1 (1234)" becomes " lab 1 1234 ". The spaces make `in` match only whole words, so " lab 1 "
    is not found in " lab 10 ".
    """
    words = (word.strip("()[]:,.") for word in text.casefold().split())
    return f" {' '.join(words)} "


def pick_column(heading: Sequence[str], columns: Sequence[int], wanted: str) -> int:
    """Return the index of the column of marks that `--column` selects.

    A column whose whole title matches is preferred, with or without an ending such as " (1234)".
    Otherwise the heading must contain `wanted` as whole words.

    Args:
        heading: The row of headings.
        columns: The indexes of the columns to choose from.
        wanted: The value of `--column`. It may be "" if there is only one column to choose from.

    Raises:
        DiceError: Unless exactly one column matches.
    """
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
