"""Defines `Site`, which holds what the grader needs to know about a course site."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from diceshell.checker.classroom.entries import FileOrFolder
from diceshell.checker.classroom.gradebook import Gradebook, Rows


class SiteFile(NamedTuple):
    """A downloaded file or folder, with the fields parsed from the name that the site gave it.

    Canvas's `leeamy_LATE_1234_5678_dice.py` has the student "leeamy", the id "1234", the file id
    "5678" and the own name "dice.py". A text field that the name does not have is "".

    Attributes:
        entry: The file or folder itself.
        student: The part of the name that is the same for all of one student's files.
        id: The student's id in the site's grade book.
        is_late: Whether the name marks the file as late.
        file_id: The site's number for this upload. Only Canvas has one.
        attempt: The time of the attempt, as text that sorts in order. Only Blackboard has one.
        own_name: What the student called the file. A folder or a receipt has none.
    """

    entry: FileOrFolder
    student: str
    id: str
    is_late: bool
    file_id: str
    attempt: str
    own_name: str


class OwnFiles(NamedTuple):
    """One student's files, split into those that count and older versions.

    Attributes:
        current: The files to check, keyed by the names that the student gave them.
        replaced: The files that a later upload or attempt has replaced.
    """

    current: Mapping[str, FileOrFolder]
    replaced: Sequence[FileOrFolder] = ()


def as_named(files: Sequence[SiteFile]) -> OwnFiles:
    """Keep every file, under its `own_name`. This suits a site that does not alter those names."""
    return OwnFiles({file.own_name or file.entry.name: file.entry for file in files})


def _students_as_named(students: Sequence[Sequence[SiteFile]]) -> list[str]:
    return [files[0].student for files in students]


def _is_unmistakable(files: Sequence[SiteFile], entry_count: int) -> bool:
    return True


class Site(NamedTuple):
    """How one course site names its files, and what can be uploaded to it.

    Attributes:
        name: The site's name, as `--layout` takes it.
        patterns: The patterns for its file names, tried in order. Their groups are named after the
            fields of `SiteFile`.
        is_likely: Given the entries that match a pattern and the number of all entries, returns
            whether the download really comes from this site. It raises UnclearLayout if in doubt.
        student_names: Given each student's files, returns the names to show.
        own_files: Given one student's files, returns which of them count, and under which names.
        feedback_name: Given one of a student's files, returns the name that their report needs in
            an upload, or "" if that file cannot have one. None if the site takes no reports.
        read_gradebook: Finds the students and the marks in an export, or raises DiceError. It is
            given the rows, the value of `--column`, and the download's name for each student's id.
            None if the site takes no marks.
        headings: The export's own headings in English, in the order in which the site has them.
    """

    name: str
    patterns: Sequence[re.Pattern[str]]
    is_likely: Callable[[Sequence[SiteFile], int], bool] = _is_unmistakable
    student_names: Callable[[Sequence[Sequence[SiteFile]]], list[str]] = _students_as_named
    own_files: Callable[[Sequence[SiteFile]], OwnFiles] = as_named
    feedback_name: Callable[[SiteFile], str] | None = None
    read_gradebook: Callable[[Rows, str, Mapping[str, str]], Gradebook] | None = None
    headings: Sequence[str] = ()

    def read_name(self, entry: FileOrFolder) -> SiteFile | None:
        """Parse an entry's name. Return None if it matches none of this site's patterns."""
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
    """Group files by the student who handed them in."""
    groups: dict[tuple[str, str], list[SiteFile]] = {}
    for file in files:
        groups.setdefault((file.student, file.id), []).append(file)
    return list(groups.values())


class UnclearLayout(Exception):
    """A download can be read in two ways. The message gives both, and says how to choose."""
