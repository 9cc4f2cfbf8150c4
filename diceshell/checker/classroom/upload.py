"""Prepares what goes back to a course site: its own export filled in, and a zip of reports."""

import io
from collections.abc import Iterator, Mapping, Sequence
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from diceshell.checker.classroom.download import Download
from diceshell.checker.classroom.gradebook import Gradebook, number_in, read_rows
from diceshell.checker.classroom.marks import Mark
from diceshell.checker.classroom.sites import SITES
from diceshell.common.errors import DiceError, FileError
from diceshell.common.reading import shown_path

_HUNDREDTHS = Decimal("0.01")
# Canvas writes this for a student who was excused from the assignment.
_EXCUSED = "EX"


def _check_belongs_to(download: Download, gradebook: Gradebook) -> None:
    """Refuse an export whose marks would go to nobody, or to the wrong students."""
    submissions = download.submissions.values()
    if not gradebook.possible or gradebook.possible < 0:
        raise DiceError(
            f"it gives no points possible for '{gradebook.title}'; set them on the site"
        )
    if not any(each.id for each in submissions):
        raise DiceError("the download's names hold no ids, as with anonymous grading or a quiz")
    if any(each.name in gradebook.group_names for each in submissions):
        raise DiceError("the download is by groups, whose ids are not those of their members")
    if {each.id for each in submissions}.isdisjoint(gradebook.row_ids.values()):
        raise DiceError(
            "no id in it matches one in the download; is it from another course or assignment?"
        )


def _scaled(mark: Mark, possible: Decimal) -> str:
    """Write a mark out of the site's points, to at most two decimals."""
    scaled = possible * Decimal(mark.points or 0) / Decimal(mark.out_of)
    return f"{scaled.quantize(_HUNDREDTHS, ROUND_HALF_UP).normalize():f}"


class Upload:
    """The upload for one download. Making it refuses whatever can be known before grading."""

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
                self.gradebook = site.read_gradebook(read_rows(export), column)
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
        """Match marks with the export's rows, by id and never by name."""
        by_id = {self._submissions[mark.student].id: mark for mark in marks}
        return {place: by_id[id] for place, id in book.row_ids.items() if id in by_id}

    def _cells(self, book: Gradebook, marks: Sequence[Mark]) -> dict[int, str]:
        """Return the marks to fill in, by the place of their rows."""
        assert book.possible is not None
        return {
            place: _scaled(mark, book.possible)
            for place, mark in self._marks_by_place(book, marks).items()
            if mark.out_of and not mark.review and book.mark_at(place).upper() != _EXCUSED
        }

    def marks_csv(self, marks: Sequence[Mark]) -> bytes:
        """Return the export with the marks in it, and without the rows that wait."""
        book = self.gradebook
        assert book is not None
        waiting = {at for at, mark in self._marks_by_place(book, marks).items() if mark.review}
        return book.filled_in(self._cells(book, marks), waiting)

    def feedback_zip(self, marks: Sequence[Mark]) -> bytes:
        """Return the reports that do not wait, each under the name that the site wants for it."""
        data = io.BytesIO()
        with ZipFile(data, "w", ZIP_DEFLATED) as archive:
            for mark in marks:
                name = self._submissions[mark.student].feedback_name
                if name and not mark.review:
                    archive.writestr(name, mark.feedback())
        return data.getvalue()

    def _about_marks(self, book: Gradebook, marks: Sequence[Mark]) -> Mapping[str, list[str]]:
        """Return the students whose cells were not simply filled in, by what happened to them."""
        cells = self._cells(book, marks)
        by_place = self._marks_by_place(book, marks)
        handed_in = {each.id for each in self._submissions.values()}
        ids = set(book.row_ids.values())
        unfilled = [at for at, mark in by_place.items() if at not in cells and not mark.review]
        return {
            "Left as they were, since they are excused or have no points to earn": [
                book.name_at(place) for place in unfilled
            ],
            "Left as they were, since they sent nothing": [
                book.name_at(place) for place, id in book.row_ids.items() if id not in handed_in
            ],
            "An earlier mark is replaced": [
                f"{book.name_at(place)} ({book.mark_at(place)} becomes {cell})"
                for place, cell in cells.items()
                if book.mark_at(place) and number_in(book.mark_at(place)) != Decimal(cell)
            ],
            "No row in the grade book": [
                label for label, each in self._submissions.items() if each.id not in ids
            ],
        }

    def loose_ends(self, marks: Sequence[Mark]) -> Iterator[str]:
        """Yield the lines that list whatever the teacher must still see to."""
        lists = dict(self._about_marks(self.gradebook, marks)) if self.gradebook else {}
        lists["No feedback, since the site has no file of theirs to put it with"] = [
            mark.student for mark in marks if not self._submissions[mark.student].feedback_name
        ]
        lists["Left out, since they wait for you"] = [mark.student for mark in marks if mark.review]
        for heading, names in lists.items():
            if names:
                yield f"\n{heading}:\n"
                yield from (f"  {name}\n" for name in names)
