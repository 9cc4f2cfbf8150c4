"""Moodle: a folder `Full Name_ID_assignsubmission_file` for each student, and the worksheet.

The ID is the participant's number for this one assignment. It is not the user's id, so marks can go
back only through the assignment's grading worksheet, and not through the course's grade book.
"""

import re

from diceshell.checker.classroom.gradebook import Gradebook, Rows, number_in, pick_column, points_in
from diceshell.checker.classroom.sites.site import Site, SiteFile
from diceshell.common.errors import DiceError

# Without folders, Moodle puts the folder's name before each file's.
_NAME = re.compile(
    r"(?P<student>.+?)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext)(?:_(?P<own_name>.*))?"
)
# As in "Participant 17", but the word is in the site's language.
_PARTICIPANT = re.compile(r"[^\W\d]\D*(\d+)")


def _feedback_name(file: SiteFile) -> str:
    # Moodle looks for the id after the first underscore.
    return f"{file.student.replace('_', ' ')}_{file.id}_assignsubmission_file/feedback.txt"


def _may_be_grades(students: Rows, column: int) -> bool:
    """Whether a column has only marks or blanks, and the next one the same maximum for all."""
    maximums = {number_in(row[column + 1]) for row in students}
    has_marks = all(
        not row[column].strip() or number_in(row[column]) is not None for row in students
    )
    return has_marks and len(maximums) == 1 and None not in maximums


def _read_worksheet(rows: Rows, wanted: str) -> Gradebook:
    """Find the marks by the columns' contents, since their headings are in the site's language."""
    participants = [_PARTICIPANT.fullmatch(row[0].strip()) for row in rows]
    ids = {at: match[1] for at, match in enumerate(participants) if match and any(rows[at][1:])}
    if not ids or min(ids) == 0:
        raise DiceError(
            "it is not Moodle's grading worksheet, whose rows start as in 'Participant 17'; "
            "download that from the assignment's own page"
        )
    start = min(ids) - 1
    heading = rows[start]
    students = [rows[at] for at in ids]
    columns = [at for at in range(1, len(heading) - 1) if _may_be_grades(students, at)]
    if not columns:
        raise DiceError("it has no grade beside a maximum grade; only points can be filled in")
    english = [at for at in columns if heading[at].strip().lower() == "grade"]
    column = pick_column(heading, columns if wanted else english or columns, wanted)
    groups = heading.index("Group") if "Group" in heading else None
    return Gradebook(
        rows[start:],
        row_ids={at - start: id for at, id in ids.items()},
        name_column=1,
        mark_column=column,
        possible=points_in(students[0][column + 1]),
        group_names=set() if groups is None else {row[groups] for row in students},
    )


MOODLE = Site("moodle", [_NAME], feedback_name=_feedback_name, read_gradebook=_read_worksheet)
