"""Describes Canvas's downloads and its grade book.

Each file is called `lastfirst_[LATE_]USERID_FILEID_name.ext`, as in `leeamy_1234_5678_dice.py`.
"""

import re
from collections.abc import Mapping, Sequence

from diceshell.checker.classroom.entries import FileOrFolder, group_by_dependence, names_used
from diceshell.checker.classroom.gradebook import Gradebook, Rows, number_in, pick_column, points_in
from diceshell.checker.classroom.sites.site import (
    OwnFiles,
    Site,
    SiteFile,
    UnclearLayout,
    as_named,
    by_student,
)
from diceshell.checker.running.archives import stem_of
from diceshell.common.errors import DiceError, quoted

_LATE = r"(?P<is_late>(?i:late)_)?"
# A submitted link or text entry has no file id.
_FILE = r"(?:(?P<file_id>[1-9]\d*)_|(?=(?:link|text)\.html))(?P<own_name>.+)"
_NAMES = [
    # In a quiz, the user id follows the name with no separator. A name may itself end in digits, so
    # the id cannot be extracted.
    re.compile(rf"(?P<student>.+?\d)_question_\d+_{_FILE}"),
    # With anonymous grading, five characters identify the student, but they are not a user id.
    re.compile(rf"{_LATE}(?P<student>anon_[A-Za-z0-9]{{5}})_(?!\d+_\d+_){_FILE}"),
    re.compile(rf"(?P<student>.+?)_{_LATE}(?P<id>[1-9]\d+)_{_FILE}"),
    re.compile(rf"(?P<student>.+?)_{_LATE}(?P<id>[1-9])_{_FILE}"),
]
# When a student reuses a file name, Canvas adds a number, or eventually a UUID: dice-2.h.
_VERSION = re.compile(r"-(\d{1,3}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=(?:\.\w+)*$)")
# These columns only identify the student. Canvas imports any other column that is uploaded.
_NAME_HEADINGS = ("Student", "LastName", "FirstName")
_STUDENT_HEADINGS = (
    *(*_NAME_HEADINGS, "ID", "SIS User ID", "SIS Login ID"),
    *("Integration ID", "Root Account", "Section"),
)
_CLOSED = {"EX": "they are excused", "N/A": "the assignment is not theirs"}
# For example, `Lab 1 (4021)`.
_ASSIGNMENT_HEADING = re.compile(r".+ \(\d+\)")


def _own_files(files: Sequence[SiteFile]) -> OwnFiles:
    """Restore the names that a student gave their files, and keep the latest version of each.

    Canvas renames a second upload of dice.h to dice-2.h, which would break an `#include`, so the
    number is removed. But the student may have chosen the numbers: part-1.py and part-2.py both
    keep their names, unless another file imports `part`. Then they are taken to be two versions of
    part.py, and the later one counts.
    """
    used = set().union(*names_used(as_named(files).current).values())
    versions: dict[str, list[SiteFile]] = {}
    # A later upload has a higher id.
    for file in sorted(files, key=lambda file: int(file.file_id or 0)):
        is_meant = stem_of(file.own_name) in used
        plain_name = file.own_name if is_meant else _VERSION.sub("", file.own_name)
        versions.setdefault(plain_name or file.own_name, []).append(file)
    current: dict[str, FileOrFolder] = {}
    replaced = []
    for plain_name, alike in versions.items():
        has_distinct_names = len({file.own_name for file in alike}) == len(alike)
        if len(alike) > 1 and has_distinct_names and stem_of(plain_name) not in used:
            current.update(as_named(alike).current)
        else:
            current[plain_name] = alike[-1].entry
            replaced += [file.entry for file in alike[:-1]]
    return OwnFiles(current, replaced)


def _is_likely(files: Sequence[SiteFile], entry_count: int) -> bool:
    """Whether names that match Canvas's pattern really come from Canvas.

    The pattern is loose enough to match names that a teacher asked for, such as
    `hw1_2026_10_amy.py`. `files` are the entries that match, out of `entry_count` in the download.

    Raises:
        UnclearLayout: If two files could belong either to one student or to two.
    """
    file_ids = [file.file_id for file in files if file.file_id]
    students = by_student(files)
    user_ids = [student[0].id for student in students if student[0].id]
    if len(set(file_ids)) < len(file_ids) or len(set(user_ids)) < len(user_ids):
        return False  # Canvas never repeats a file's id, nor gives one user two names.
    # A one-digit number is more likely to be an exercise's number than a Canvas id.
    convincing = [file for file in files if len(file.id) != 1 and len(file.file_id) != 1]
    if not convincing:
        return False
    has_one_name = len({file.student for file in files}) == 1 and bool(user_ids)
    if not has_one_name and 2 * len(convincing) >= entry_count:
        return True
    for student in students:
        if len(group_by_dependence(_own_files(student).current).standalone) > 1:
            raise UnclearLayout(
                f"{student[0].entry.name} and {student[1].entry.name} may be one student's files "
                "from Canvas, or two students'; add --layout canvas, or --layout files"
            )
    return 2 * len(convincing) >= entry_count or len(students) < len(files)


def _feedback_name(file: SiteFile) -> str:
    """Return the name under which Canvas will accept a report as feedback on this file.

    Canvas reads the first two numbers in the name as the user id and the file id. So
    `leeamy_LATE_1234_5678_dice.py` gives `leeamy_1234_5678_feedback.txt`. The result is "" if the
    file's name does not identify both the student and the file.
    """
    if not file.file_id or not (file.id or file.student.startswith("anon_")):
        return ""
    # Drop underscores from the name, or Canvas could mistake a number inside it for the user id.
    student = f"{file.student.replace('_', '')}_{file.id}" if file.id else file.student
    return f"{student.lstrip('0123456789')}_{file.file_id}_feedback.txt"


def _refuse_other_grades(marks: Sequence[str]) -> None:
    """Refuse a column with letters, percentages or complete and incomplete in it."""
    for mark in marks:
        if mark and mark.upper() not in _CLOSED and number_in(mark) is None:
            raise DiceError(
                f"it has the grade {quoted(mark)}, and only points can be filled in; set the "
                "assignment's Display Grade As to Points, and export it again"
            )


def _read_gradebook(rows: Rows, wanted: str, names: Mapping[str, str]) -> Gradebook:
    """Find the students and one assignment's column in Canvas's export. See `Site.read_gradebook`.

    `names` is not used: a user id is the same throughout Canvas, so it is safe to match by id
    alone.
    """
    starts = [at for at, row in enumerate(rows) if "ID" in row and "Section" in row]
    points_rows = [at for at, row in enumerate(rows) if row[0].title() == "Points Possible"]
    if not starts or not points_rows:
        raise DiceError(
            "it is not Canvas's grade book, which has the columns ID and Section, and a row "
            "Points Possible; export that from Grades"
        )
    heading = rows[starts[0]]
    points = rows[points_rows[0]]
    section = heading.index("Section")
    assignments = [
        at
        for at in range(section + 1, len(heading))
        if _ASSIGNMENT_HEADING.fullmatch(heading[at]) and "read only" not in points[at].lower()
    ]
    if not assignments:
        raise DiceError("it has no assignment's column, such as 'Homework 1 (1234)'")
    column = pick_column(heading, assignments, wanted)
    ids = {at: number_in(rows[at][heading.index("ID")]) for at in range(starts[0], len(rows))}
    row_ids = {at: f"{id:.0f}" for at, id in ids.items() if id is not None}
    marks = {at: rows[at][column] for at in row_ids}
    _refuse_other_grades(list(marks.values()))
    about_student = [at for at in range(section + 1) if heading[at] in _STUDENT_HEADINGS]
    return Gradebook(
        rows,
        heading_rows=[starts[0], points_rows[0]],
        row_ids=row_ids,
        columns=[*about_student, column],
        name_columns=[at for at in about_student if heading[at] in _NAME_HEADINGS] or [0],
        mark_column=column,
        possible=points_in(points[column]),
        closed={at: _CLOSED[mark.upper()] for at, mark in marks.items() if mark.upper() in _CLOSED},
        # Nothing says who is in which group, or even whether there are groups.
        absent_note="Not in the download; any who are in a group get its mark from Canvas",
    )


CANVAS = Site(
    "canvas",
    _NAMES,
    is_likely=_is_likely,
    own_files=_own_files,
    feedback_name=_feedback_name,
    read_gradebook=_read_gradebook,
    headings=_STUDENT_HEADINGS,
)
