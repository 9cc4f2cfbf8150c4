"""Writes the files of `grade`: the CSV, the students' reports and the upload for a course site.

Files from different runs are never mixed up. A complete run moves an earlier run's leftover files
out of the way, and an interrupted run writes under other names if earlier results exist.
"""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from diceshell.checker.classroom.download import Download
from diceshell.checker.classroom.marks import Mark, is_feedback
from diceshell.checker.classroom.overview import class_csv
from diceshell.checker.classroom.upload import Upload
from diceshell.checker.judging.assignment import Assignment
from diceshell.common.errors import DiceError
from diceshell.common.numbers import pluralize
from diceshell.common.reading import as_file_error, shown_path
from diceshell.common.writing import Destination, beside_finished, spare_path, write_file
from diceshell.shell.core.arguments import Arguments, read_destination
from diceshell.shell.core.context import Context

_UPLOAD_FILE = re.compile(r"marks(-unfinished[-\d]*)?\.csv|feedback(-unfinished[-\d]*)?\.zip")


def _reports_in(folder: Path | None) -> list[Path]:
    """Return the students' reports in a folder, or none if there is no folder."""
    return list(filter(is_feedback, folder.glob("*.txt"))) if folder else []


def _uploads_in(folder: Path | None) -> list[Path]:
    """Return the files for a course site in a folder, or none if there is no folder."""
    paths = folder.iterdir() if folder else ()
    return [path for path in paths if _UPLOAD_FILE.fullmatch(path.name)]


class GradeFiles:
    """The output files that `--csv`, `--feedback` and `--upload` ask for."""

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
        self._has_written = False
        self._csv = read_destination(context, arguments, "--csv")
        self._reports_folder = self._make_folder("--feedback")
        names = [f"{student}.txt" for student in self._submissions]
        self._reports = self._files_in(self._reports_folder, names)
        self._site_folder = self._make_folder("--upload")
        names = ["feedback.zip", "marks.csv"] if arguments.has("--gradebook") else ["feedback.zip"]
        self._for_site = self._files_in(self._site_folder, names)
        older = self._left_by_another_run()
        if older and not arguments.has("--force"):
            raise DiceError(
                f"{shown_path(older[0])} is from another run; choose another folder, or add "
                "--force to move such files aside"
            )

    def _make_folder(self, option: str) -> Path | None:
        """Create and return the folder that an option names, or None if it was not given."""
        if not self._arguments.has(option):
            return None
        folder = self._context.files.locate(self._arguments.value(option))
        with as_file_error("write", folder):
            folder.mkdir(parents=True, exist_ok=True)
        return folder

    def _files_in(self, folder: Path | None, names: Sequence[str]) -> dict[str, Destination]:
        """Return a destination in the folder for each name, or none if there is no folder."""
        if folder is None:
            return {}
        force = self._arguments.has("--force")
        return {name: self._context.files.to_write(str(folder / name), force) for name in names}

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

    def _write(self, file: Destination, data: bytes) -> str:
        """Write a file, and return a note that says so.

        Once `write` has run, its own files may be replaced without `--force`.
        """
        write_file(file._replace(force=True) if self._has_written else file, data)
        return f"Wrote {file}."

    def write(self, marks: Sequence[Mark]) -> list[str]:
        """Write all the files, and return the notes to print about them.

        This is called a second time if the teacher's decisions change the marks.
        """
        notes = []
        if len(marks) < len(self._submissions):
            self._make_way_for_unfinished()
        else:
            notes += self._move_older_aside()
        if self._csv:
            note = self._write(self._csv, class_csv(marks, self._ids, self._submissions))
            notes += [] if self._arguments.prints_csv else [note]
        if self._reports:
            for mark in marks:
                self._write(self._reports[f"{mark.student}.txt"], mark.feedback().encode())
            notes.append(f"Wrote {pluralize(len(marks), 'report')} in {self._reports_folder}.")
        if self._upload and "marks.csv" in self._for_site:
            notes.append(self._write(self._for_site["marks.csv"], self._upload.marks_csv(marks)))
        if self._upload:
            data = self._upload.feedback_zip(marks)
            notes.append(self._write(self._for_site["feedback.zip"], data))
        self._has_written = True
        return notes
