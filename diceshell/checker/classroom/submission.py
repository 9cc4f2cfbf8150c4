"""All that one student handed in."""

import hashlib
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from diceshell.checker.classroom.entries import FileOrFolder
from diceshell.checker.copying import Files, files_of, is_log, is_students_work
from diceshell.common.errors import FileError
from diceshell.common.reading import printable


class Submission(NamedTuple):
    """One student's row.

    Attributes:
        labels: What the student may be called in the grade book, the shortest first.
        entries: The files or the folder, each by the name that the student gave it.
        id: The student's id in the site's grade book, if that is known.
        feedback_name: What the site wants the student's report to be called, if it takes one.
        remarks: What a person should know about the files.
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
        """Whether it surely has no program to run."""
        return all(not each.is_folder and is_log(each.path) for each in self.entries.values())

    def files(self) -> Files:
        """Return every file, by its name in a copy of the submission."""
        files: dict[Path, Path] = {}
        for name, entry in self.entries.items():
            if entry.damage:
                raise FileError(f"the download is damaged: {entry.damage}")
            files |= files_of(entry.path) if entry.is_folder else {Path(name): entry.path}
        return files

    def links(self) -> list[str]:
        """Say which of the entries are links, since what they lead to may be anyone's work."""
        return [
            printable(f"{name} is a link to {os.readlink(entry.path)}")
            for name, entry in self.entries.items()
            if entry.path.is_symlink()
        ]

    def contents(self) -> Iterator[bytes]:
        """Yield the name and the checksum of each file that matters, as far as they can be read."""
        with suppress(OSError, FileError):
            for name, path in sorted(self.files().items()):
                if path.is_file() and is_students_work(name):
                    with path.open("rb") as file:
                        yield os.fsencode(name) + hashlib.file_digest(file, "sha256").digest()
