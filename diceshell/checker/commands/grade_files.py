"""Writes the files of `grade`: the CSV, the students' reports and the upload for a course site.

Files from different runs are never mixed up. A complete run moves an earlier run's leftover files
out of the way, and an interrupted run writes under other names if earlier results exist. A
rerun may replace its own results without `--force`, unless someone has changed them.
"""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from diceshell.checker.classroom.download import Download
from diceshell.checker.classroom.marks import Mark, is_feedback
from diceshell.checker.classroom.overview import class_csv
from diceshell.checker.classroom.own_results import OwnResults
from diceshell.checker.classroom.upload import Upload
from diceshell.checker.judging.assignment import Assignment
from diceshell.common.errors import DiceError, FileError
from diceshell.common.numbers import pluralize
from diceshell.common.reading import as_file_error, shown_path
from diceshell.common.writing import Destination, beside_finished, spare_path, write_file
from diceshell.shell.core.arguments import Arguments, read_destination
from diceshell.shell.core.context import Context

# For example, `marks.csv` or `feedback-unfinished-2.zip`.
_UPLOAD_FILE = re.compile(r"marks(-unfinished[-\d]*)?\.csv|feedback(-unfinished[-\d]*)?\.zip")


def _reports_in(folder: Path | None) -> list[Path]:
    """Return the students' reports in a folder, or none if there is no folder."""
    return list(filter(is_feedback, folder.glob("*.txt"))) if folder else []


def _uploads_in(folder: Path | None) -> list[Path]:
    """Return the files for a course site in a folder, or none if there is no folder."""
    paths = folder.iterdir() if folder else ()
    return [path for path in paths if _UPLOAD_FILE.fullmatch(path.name)]


def _create(folder: Path) -> None:
    with as_file_error("write", folder):
        folder.mkdir(parents=True, exist_ok=True)


class GradeFiles:
    """The output files that `--csv`, `--feedback` and `--upload` ask for.

    Attributes:
        notes: What the latest `write` did, for the teacher.
        errors: Why it could not write some of the files.
    """

    def __init__(
        self,
        context: Context,
        arguments: Arguments,
        download: Download,
        assignment: Assignment,
        upload: Upload | None,
    ) -> None:
        """Create the folders and check every file, so that any error comes before the slow work.

        Args:
            context: The shell, which resolves the file names.
            arguments: The arguments of `grade`.
            download: The class's submissions. Each student gets one report.
            assignment: Supplies the ids of the marked requirements, for the CSV's columns.
            upload: Builds the files for the course site, or None without `--upload`.
        """
        self._context = context
        self._arguments = arguments
        self._submissions = download.submissions
        self._ids = assignment.marked_ids()
        self._upload = upload
        self._written: dict[Path, bytes] = {}
        self.notes: list[str] = []
        self.errors: list[str] = []
        paths = filter(None, (arguments.words[0], arguments.value("--assignment")))
        run = [*map(os.path.realpath, paths), assignment.game or ""]
        self._own = OwnResults(run, download.submissions)
        self._csv = self._csv_file()
        self._reports_folder = self._make_folder("--feedback")
        names = [f"{student}.txt" for student in self._submissions]
        self._reports = self._files_in(self._reports_folder, names)
        self._site_folder = self._make_folder("--upload")
        names = ["feedback.zip", "marks.csv"] if arguments.has("--gradebook") else ["feedback.zip"]
        self._for_site = self._files_in(self._site_folder, names)
        older = [path for path in self._left_by_another_run() if not self._own.has(path)]
        if older and not arguments.has("--force"):
            raise DiceError(
                f"{shown_path(older[0])} is from another run; choose another folder, or add "
                "--force to move such files aside"
            )

    def _may_replace(self, path: Path) -> bool:
        return self._arguments.has("--force") or self._own.has(path)

    def _destination(self, path: Path) -> Destination:
        """Return the destination for a file, or raise DiceError if it may not be written."""
        return self._context.files.to_write(str(path), self._may_replace(path))

    def _csv_file(self) -> Destination | None:
        """Return the destination for `--csv`, if that was given, and create its folder."""
        if not self._arguments.has("--csv") or self._arguments.prints_csv:
            return read_destination(self._context, self._arguments, "--csv")
        path = self._context.files.locate(self._arguments.value("--csv"))
        _create(path.parent)
        return self._destination(path)

    def _make_folder(self, option: str) -> Path | None:
        """Create and return the folder that an option names, or None if it was not given."""
        if not self._arguments.has(option):
            return None
        folder = self._context.files.locate(self._arguments.value(option))
        _create(folder)
        return folder

    def _files_in(self, folder: Path | None, names: Sequence[str]) -> dict[str, Destination]:
        """Return a destination in the folder for each name, or none if there is no folder."""
        return {name: self._destination(folder / name) for name in names} if folder else {}

    def _left_by_another_run(self) -> list[Path]:
        """Return the reports and uploads in the output folders that this run will not replace."""
        own = [each.path for each in (*self._reports.values(), *self._for_site.values())]
        own += [Path(self._arguments.value(option)) for option in ("--csv", "--gradebook")]
        found = [*_reports_in(self._reports_folder), *_uploads_in(self._site_folder)]
        # Compare inode numbers rather than names, since some file systems ignore letter case.
        kept = {(each.st_dev, each.st_ino) for each in map(os.stat, filter(os.path.exists, own))}
        return sorted(
            path
            for path in found
            if path.is_file() and (path.stat().st_dev, path.stat().st_ino) not in kept
        )

    def _move_older_aside(self) -> list[str]:
        """Move an earlier run's leftover files away, and return a note for each folder.

        Those in `reports`, for example, go to a new folder `reports-earlier` beside it.
        """
        older = self._left_by_another_run()
        notes = []
        for folder in sorted({path.parent for path in older}):
            aside = spare_path(folder.resolve(), "earlier")
            paths = [path for path in older if path.parent == folder]
            with as_file_error("write", aside):
                aside.mkdir()
                for path in paths:
                    path.rename(aside / path.name)
            notes.append(f"Moved {pluralize(len(paths), 'file')} of another run to {aside}.")
        return notes

    def _make_way_for_unfinished(self) -> None:
        """Choose other names for partial results wherever an earlier run's results exist.

        For example, `marks.csv` becomes `marks-unfinished.csv`. So partial results never overwrite
        earlier ones, or get mixed in with them.
        """
        if self._csv:
            self._csv = beside_finished(self._csv)
        if self._reports_folder and _reports_in(self._reports_folder):
            beside = spare_path(self._reports_folder.resolve(), "unfinished")
            with as_file_error("write", beside):
                beside.mkdir()
            self._reports_folder = beside
            self._reports = {name: Destination(beside / name) for name in self._reports}
        if self._site_folder and _uploads_in(self._site_folder):
            self._for_site = {
                name: Destination(spare_path(self._site_folder / name, "unfinished"))
                for name in self._for_site
            }

    @contextmanager
    def _keeping_errors(self) -> Iterator[None]:
        """Note a failure in the block, so that it does not keep the other files unwritten."""
        try:
            yield
        except FileError as error:
            self.errors.append(str(error))

    def _write(self, file: Destination, data: bytes) -> bool:
        """Write a file, unless this run has already given it this data. Return False on failure."""
        if self._written.get(file.path) == data:
            return True
        with self._keeping_errors():
            write_file(file._replace(force=self._may_replace(file.path)), data)
            self._written[file.path] = data
            if not file.is_open_output:
                self._own.add(file.path, data)
            return True
        return False

    def write(self, marks: Sequence[Mark]) -> None:
        """Write all the files that can be written. This is called again after each decision."""
        self.notes = []
        self.errors = []
        if len(marks) < len(self._submissions):
            self._make_way_for_unfinished()
        else:
            with self._keeping_errors():
                self.notes += self._move_older_aside()
        if self._csv:
            table = class_csv(marks, self._ids, self._submissions)
            if self._write(self._csv, table) and not self._arguments.prints_csv:
                self.notes.append(f"Wrote {self._csv}.")
        if self._reports:
            count = sum(
                self._write(self._reports[f"{mark.student}.txt"], mark.feedback().encode())
                for mark in marks
            )
            self.notes.append(f"Wrote {pluralize(count, 'report')} in {self._reports_folder}.")
        if self._upload:
            makers = {
                "marks.csv": self._upload.marks_csv,
                "feedback.zip": self._upload.feedback_zip,
            }
            for name, make in makers.items():
                if name in self._for_site and self._write(self._for_site[name], make(marks)):
                    self.notes.append(f"Wrote {self._for_site[name]}.")
        self._own.save()
