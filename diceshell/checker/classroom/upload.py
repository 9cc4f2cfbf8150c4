"""Prepares the files to upload to a course site: its grade book filled in, and a zip of reports."""

import io
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from diceshell.checker.classroom.download import Download
from diceshell.checker.classroom.gradebook import (
    Gradebook,
    in_sites_order,
    number_in,
    read_rows,
    tidied,
)
from diceshell.checker.classroom.marks import Mark
from diceshell.checker.classroom.sites import SITES
from diceshell.common.errors import DiceError, FileError
from diceshell.common.reading import shown_path

_HUNDREDTHS = Decimal("0.01")


def _check_belongs_to(download: Download, gradebook: Gradebook) -> None:
    """Raise DiceError unless the marks can be scaled and matched to the grade book's rows."""
    submissions = download.submissions.values()
    if not gradebook.possible or gradebook.possible < 0:
        raise DiceError(
            f"it gives no points possible for '{gradebook.title}'; set them on the site"
        )
    if not any(each.id for each in submissions):
        raise DiceError("the download's names hold no ids, as with anonymous grading or a quiz")
    for ids in ([each.id for each in submissions if each.id], gradebook.row_ids.values()):
        for id, times in Counter(ids).items():
            if times > 1:
                raise DiceError(f"the id {id} is in it or in the download more than once")
    if {each.id for each in submissions}.isdisjoint(gradebook.row_ids.values()):
        raise DiceError(
            "no id in it matches one in the download; is it from another course or assignment?"
        )


def _scaled(mark: Mark, possible: Decimal) -> str:
    """Scale a mark to the site's points: 2 of 3 is "6.67" where the site has 10 possible.

    There are always two decimals, because a site could mistake a bare "4" for the name of a grade
    in its grading scheme.
    """
    # Rounding to 12 digits removes floating-point error (0.1 + 0.2 becomes exactly 0.3), so that an
    # exact half is rounded up as a person would expect.
    points, out_of = (Decimal(f"{each:.12g}") for each in (mark.points, mark.out_of))
    return f"{(possible * points / out_of).quantize(_HUNDREDTHS, ROUND_HALF_UP):f}"


class Upload:
    """Builds the files to upload for one download.

    The constructor reads and checks the grade book, so that a problem with it raises DiceError
    before any time is spent on grading.

    Args:
        download: The class's submissions.
        export: The grade book that was exported from the site, or None to upload only reports.
        column: The value of `--column`, or "".
    """

    def __init__(self, download: Download, export: Path | None, column: str) -> None:
        self._submissions = download.submissions
        site = SITES.get(download.layout)
        if site is None or site.read_gradebook is None:
            raise DiceError(
                "--upload needs a download from Canvas or Moodle, and this has the layout "
                f"{download.layout}; use --csv and --feedback"
            )
        self.gradebook: Gradebook | None = None
        if export is not None:
            try:
                self._original = in_sites_order(read_rows(export), site.headings)
                names = {each.id: each.name for each in self._submissions.values() if each.id}
                self.gradebook = site.read_gradebook(tidied(self._original), column, names)
                _check_belongs_to(download, self.gradebook)
            except FileError:
                raise
            except DiceError as error:
                raise DiceError(
                    f"cannot use the grade book {shown_path(export)}: {error}"
                ) from None
        elif not any(each.feedback_name for each in self._submissions.values()):
            raise DiceError("the site takes no feedback for this download; use --feedback")

    def _marks_by_place(self, book: Gradebook, marks: Sequence[Mark]) -> dict[int, Mark]:
        """Key the marks by the index of each student's row, matching by id and never by name."""
        by_id = {self._submissions[mark.student].id: mark for mark in marks}
        return {place: by_id[id] for place, id in book.row_ids.items() if id in by_id}

    def _cells(self, book: Gradebook, marks: Sequence[Mark]) -> dict[int, str]:
        """Return the scaled marks by row index, except waiting marks and rows that are closed."""
        assert book.possible is not None
        return {
            place: _scaled(mark, book.possible)
            for place, mark in self._marks_by_place(book, marks).items()
            if mark.out_of and not mark.review and place not in book.closed
        }

    def marks_csv(self, marks: Sequence[Mark]) -> bytes:
        """Return the grade book as CSV, with only the students whose marks are ready to upload."""
        assert self.gradebook is not None
        return self.gradebook.filled_in(self._original, self._cells(self.gradebook, marks))

    def feedback_zip(self, marks: Sequence[Mark]) -> bytes:
        """Return a zip of the reports whose marks are final, each named as the site expects."""
        data = io.BytesIO()
        with ZipFile(data, "w", ZIP_DEFLATED) as archive:
            for mark in marks:
                name = self._submissions[mark.student].feedback_name
                if name and not mark.review:
                    archive.writestr(name, mark.feedback())
        return data.getvalue()

    def _special_cases(self, book: Gradebook, marks: Sequence[Mark]) -> Mapping[str, list[str]]:
        """List the students whom the teacher should check, under headings that say why.

        They include those who sent nothing, those whose earlier mark is replaced, and those who
        have no row in the grade book.
        """
        cells = self._cells(book, marks)
        by_place = self._marks_by_place(book, marks)
        handed_in = {each.id for each in self._submissions.values()}
        lists: defaultdict[str, list[str]] = defaultdict(list)
        for place, id in book.row_ids.items():
            name, earlier = book.name_at(place), book.mark_at(place)
            if place in book.closed:
                lists[f"Left out, since {book.closed[place]}"].append(name)
            elif id not in handed_in:
                lists[book.absent_note].append(name)
            elif place in by_place and not by_place[place].out_of:
                lists["Left out, since there are no points to earn"].append(name)
            elif place in cells and earlier and number_in(earlier) != Decimal(cells[place]):
                lists["An earlier mark is replaced"].append(
                    f"{name} ({earlier} becomes {cells[place]})"
                )
            if book.zero_warning and place in cells and not Decimal(cells[place]):
                lists[book.zero_warning].append(name)
        ids = set(book.row_ids.values())
        lists["No row in the grade book"] = [
            label for label, each in self._submissions.items() if each.id not in ids
        ]
        return lists

    def loose_ends(self, marks: Sequence[Mark]) -> Iterator[str]:
        """Yield lines that tell the teacher who was left out of the upload or needs checking."""
        lists = dict(self._special_cases(self.gradebook, marks)) if self.gradebook else {}
        lists["No feedback, since the site has no file of theirs to put it with"] = [
            mark.student for mark in marks if not self._submissions[mark.student].feedback_name
        ]
        lists["Left out, since they wait for you"] = [mark.student for mark in marks if mark.review]
        for heading, names in lists.items():
            if names:
                yield f"\n{heading}:\n"
                yield from (f"  {name}\n" for name in names)
