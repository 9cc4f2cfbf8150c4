"""Prepares what goes back to a course site: its own export filled in, and a zip of reports."""

import io
from collections.abc import Iterator, Mapping, Sequence
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from diceshell.checker.classroom.download import Download
from diceshell.checker.classroom.gradebook import Gradebook, number_in, read_rows
from diceshell.checker.classroom.sites import SITES
from diceshell.checker.report import Report
from diceshell.checker.report_text import feedback_text, review_text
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


def _scaled(report: Report, possible: Decimal) -> str:
    """Write a mark out of the site's points, to at most two decimals."""
    mark = possible * Decimal(report.points) / Decimal(report.worth)
    return f"{mark.quantize(_HUNDREDTHS, ROUND_HALF_UP).normalize():f}"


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

    def _reports_by_place(self, book: Gradebook, reports: Sequence[Report]) -> dict[int, Report]:
        """Match reports with the export's rows, by id and never by name."""
        by_id = {self._submissions[report.path].id: report for report in reports}
        return {place: by_id[id] for place, id in book.row_ids.items() if id in by_id}

    def _marks(self, book: Gradebook, reports: Sequence[Report]) -> dict[int, str]:
        """Return the marks to fill in, by the place of their rows."""
        assert book.possible is not None
        return {
            place: _scaled(report, book.possible)
            for place, report in self._reports_by_place(book, reports).items()
            if report.worth and book.mark_at(place).upper() != _EXCUSED
        }

    def marks_csv(self, reports: Sequence[Report]) -> bytes:
        """Return the export with the marks in it."""
        assert self.gradebook is not None
        return self.gradebook.filled_in(self._marks(self.gradebook, reports))

    def feedback_zip(self, reports: Sequence[Report]) -> bytes:
        """Return the reports, each under the name by which the site gives it to its student."""
        data = io.BytesIO()
        with ZipFile(data, "w", ZIP_DEFLATED) as archive:
            for report in reports:
                if name := self._submissions[report.path].feedback_name:
                    archive.writestr(name, feedback_text(report))
        return data.getvalue()

    def _about_marks(self, book: Gradebook, reports: Sequence[Report]) -> Mapping[str, list[str]]:
        """Return the students whose cells were not simply filled in, by what happened to them."""
        marks = self._marks(book, reports)
        by_place = self._reports_by_place(book, reports)
        handed_in = {each.id for each in self._submissions.values()}
        ids = set(book.row_ids.values())
        unfilled = [place for place in by_place if place not in marks]
        return {
            "Left as they were, since they were not understood": [
                book.name_at(place) for place in unfilled if by_place[place].error
            ],
            "Left as they were, since they are excused or have no points to earn": [
                book.name_at(place) for place in unfilled if not by_place[place].error
            ],
            "Left as they were, since they sent nothing": [
                book.name_at(place) for place, id in book.row_ids.items() if id not in handed_in
            ],
            "An earlier mark is replaced": [
                f"{book.name_at(place)} ({book.mark_at(place)} becomes {mark})"
                for place, mark in marks.items()
                if book.mark_at(place) and number_in(book.mark_at(place)) != Decimal(mark)
            ],
            "No row in the grade book": [
                label for label, each in self._submissions.items() if each.id not in ids
            ],
        }

    def loose_ends(self, reports: Sequence[Report]) -> Iterator[str]:
        """Yield the lines that list whatever the teacher must still see to."""
        lists = dict(self._about_marks(self.gradebook, reports)) if self.gradebook else {}
        lists["No feedback, since the site has no file of theirs to put it with"] = [
            report.path for report in reports if not self._submissions[report.path].feedback_name
        ]
        lists["To review"] = [report.path for report in reports if review_text(report)]
        for heading, names in lists.items():
            if names:
                yield f"\n{heading}:\n"
                yield from (f"  {name}\n" for name in names)
