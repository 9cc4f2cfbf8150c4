"""Holds everything that one student handed in."""

import hashlib
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from diceshell.checker.classroom.entries import FileOrFolder
from diceshell.checker.running.copying import Files, files_of, is_log, is_students_work
from diceshell.common.errors import FileError
from diceshell.common.reading import printable


class Submission(NamedTuple):
    """One student's files, and the details that go in their row of the marks.

    Attributes:
        labels: A short and a long label for the student's row, such as "amy" and "amy.py". The long
            one is used if another student has the same short one.
        entries: The student's files or folder, keyed by the name that the student gave each.
        name: The student's name as the site gives it, or else the stem of the file's name.
        id: The student's id in the site's grade book, or "" if it is not known.
        is_late: Whether the site marked any of the files as late.
        feedback_name: The file name that the site expects for the student's report, or "" if the
            site cannot take one.
        remarks: Notes for the teacher, such as that an earlier version of a file was not marked.
    """

    labels: Sequence[str]
    entries: Mapping[str, FileOrFolder]
    name: str
    id: str = ""
    is_late: bool = False
    feedback_name: str = ""
    remarks: tuple[str, ...] = ()

    @property
    def has_only_logs(self) -> bool:
        """Whether every entry is a log file, so that there is no program to run."""
        return all(not each.is_folder and is_log(each.path) for each in self.entries.values())

    def files(self) -> Files:
        """Map each file's path in a copy of the submission to the path of the original.

        Raises:
            FileError: If part of the submission could not be unpacked, or it has too many files.
        """
        files: dict[Path, Path] = {}
        for name, entry in self.entries.items():
            if entry.damage:
                raise FileError(f"the download is damaged: {entry.damage}")
            files |= files_of(entry.path) if entry.is_folder else {Path(name): entry.path}
        return files

    def links(self) -> list[str]:
        """Return a remark for each symbolic link, since it may point to someone else's work."""
        return [
            printable(f"{name} is a link to {os.readlink(entry.path)}")
            for name, entry in self.entries.items()
            if entry.path.is_symlink()
        ]

    def contents(self) -> Iterator[bytes]:
        """Yield each file's name joined to its SHA-256 digest, for the submission's checksum.

        Files that cannot affect the mark, such as READMEs and PDFs, are skipped. If a file cannot
        be read, this stops early without raising an error.
        """
        with suppress(OSError, FileError):
            for name, path in sorted(self.files().items()):
                if path.is_file() and is_students_work(name):
                    with path.open("rb") as file:
                        yield os.fsencode(name) + hashlib.file_digest(file, "sha256").digest()
