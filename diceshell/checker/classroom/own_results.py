"""Remembers which files `grade` wrote for a class, so that a rerun may replace just those.

The list is kept in the cache. If it is lost, a rerun only needs `--force`.
"""

import json
import os
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path

from diceshell.checker.classroom.marks import checksum
from diceshell.common.errors import FileError
from diceshell.common.folders import cache_folder
from diceshell.common.writing import Destination, write_file


def _place_of(path: Path) -> str:
    """Return where a file is. Only its folder is resolved, since Wine fails on a very long path."""
    return os.path.join(os.path.realpath(path.parent), path.name)


class OwnResults:
    """The files that were written for one class and one assignment, with their checksums."""

    def __init__(self, run: Sequence[str], students: Collection[str]) -> None:
        """Load what earlier runs wrote.

        Args:
            run: What is the same in every rerun: the paths of the download and the assignment.
            students: The labels of the class. Late work may add to them. If anyone has gone, this
                is another class, which was downloaded under the same name.
        """
        self._path = cache_folder() / "graded" / f"{checksum(map(os.fsencode, run))}.json"
        self._students = list(students)
        self._checksums: dict[str, str] = {}
        with suppress(OSError, ValueError, KeyError, TypeError):
            earlier = json.loads(self._path.read_bytes())
            if set(earlier["students"]) <= set(students):
                self._checksums = dict(earlier["checksums"])

    def has(self, path: Path) -> bool:
        """Whether a file is one of these, and nobody has changed it."""
        written = self._checksums.get(_place_of(path))
        with suppress(OSError):
            return written is not None and written == checksum([path.read_bytes()])
        return False

    def add(self, path: Path, data: bytes) -> None:
        """Note that a file has been written."""
        self._checksums[_place_of(path)] = checksum([data])

    def save(self) -> None:
        """Keep the list for the next run, if the cache can be written."""
        text = json.dumps({"students": self._students, "checksums": self._checksums})
        with suppress(OSError, FileError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            write_file(Destination(self._path), text.encode())
