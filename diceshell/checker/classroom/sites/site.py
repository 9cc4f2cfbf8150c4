"""What the grader needs to know about a course site."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from diceshell.checker.classroom.entries import FileOrFolder
from diceshell.checker.classroom.gradebook import Gradebook, Rows


class SiteFile(NamedTuple):
    """A downloaded file or folder, and what the site's name for it says.

    Attributes:
        student: The part of the name that is the same for all of one student's files.
        id: The student's id in the site's grade book, if the name shows that.
        own_name: What the student called the file. A folder or a receipt has none.
        attempt: Sorts a student's attempts, where a download has several.
    """

    entry: FileOrFolder
    student: str
    id: str
    is_late: bool
    file_id: str
    attempt: str
    own_name: str


class OwnFiles(NamedTuple):
    """One student's files: those to check by their own names, and those that others replace."""

    current: Mapping[str, FileOrFolder]
    replaced: Sequence[FileOrFolder] = ()


def as_named(files: Sequence[SiteFile]) -> OwnFiles:
    """Return files under the names that the student gave them, which the site left alone."""
    return OwnFiles({file.own_name or file.entry.name: file.entry for file in files})


def _students_as_named(students: Sequence[str]) -> list[str]:
    return list(students)


def _is_unmistakable(files: Sequence[SiteFile], entry_count: int) -> bool:
    return True


class Site(NamedTuple):
    """One course site.

    Attributes:
        patterns: The forms of its names. Their groups are named after the fields of `SiteFile`.
        is_likely: Says whether the entries that fit, out of so many, really come from this site.
            It raises UnclearLayout if that cannot be known.
        student_names: Turns each `student` in a download into a name to show.
        own_files: Says which of one student's files count, and under which names.
        feedback_name: Names a student's report so that the site gives it to them; "" if it cannot.
        read_gradebook: Finds the marks in an export, or refuses it. It is given the rows, the text
            of `--column`, and the name that the download has for each student's id.
    """

    name: str
    patterns: Sequence[re.Pattern[str]]
    is_likely: Callable[[Sequence[SiteFile], int], bool] = _is_unmistakable
    student_names: Callable[[Sequence[str]], list[str]] = _students_as_named
    own_files: Callable[[Sequence[SiteFile]], OwnFiles] = as_named
    feedback_name: Callable[[SiteFile], str] | None = None
    read_gradebook: Callable[[Rows, str, Mapping[str, str]], Gradebook] | None = None

    def read_name(self, entry: FileOrFolder) -> SiteFile | None:
        """Return what an entry's name says, if it has one of this site's forms."""
        for pattern in self.patterns:
            if match := pattern.fullmatch(entry.name):
                groups = match.groupdict("")
                return SiteFile(
                    entry,
                    student=groups["student"],
                    id=groups.get("id", ""),
                    is_late=bool(groups.get("is_late")),
                    file_id=groups.get("file_id", ""),
                    attempt=groups.get("attempt", ""),
                    own_name=groups["own_name"],
                )
        return None


def by_student(files: Sequence[SiteFile]) -> list[list[SiteFile]]:
    """Put each student's files together."""
    groups: dict[tuple[str, str], list[SiteFile]] = {}
    for file in files:
        groups.setdefault((file.student, file.id), []).append(file)
    return list(groups.values())


class UnclearLayout(Exception):
    """A download can be read in two ways. The message says which, and how to choose."""
