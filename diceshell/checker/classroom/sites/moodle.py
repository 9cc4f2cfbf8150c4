"""Describes Moodle's downloads and its grading worksheet.

Each student has a folder called `Full Name_ID_assignsubmission_file`. The ID is the participant's
number for this one assignment. It is not the user's id, so marks can be uploaded only through the
assignment's grading worksheet, and not through the course's grade book.

A worksheet's headings are in the site's language, so its columns are found by their contents and
their order, which is always the same:

    Identifier, Full name, ..., Grade, Maximum grade, ..., Grade can be changed,
    Last modified (submission), ..., Last modified (grade), ...
"""

import re
import unicodedata
from collections.abc import Mapping, Sequence, Set

from diceshell.checker.classroom.gradebook import Gradebook, Rows, number_in, pick_column, points_in
from diceshell.checker.classroom.sites.site import Site, SiteFile
from diceshell.common.errors import DiceError, quoted

# In a download without folders, each file's name starts with what the folder would be called.
_NAME = re.compile(
    r"(?P<student>.+?)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext)(?:_(?P<own_name>.*))?"
)
# As in "Participant 17", but the word is in the site's language.
_PARTICIPANT = re.compile(r"[^\W\d]\D*(\d+)")
# For example, `Monday, 2 March 2026, 9:30 AM` or `-`.
_DATE = re.compile(r"-|.{0,60}\d[:.]\d\d.{0,10}")
_HEADINGS = (
    *("Identifier", "Full name", "Email address", "Status", "Group", "Grade", "Maximum grade"),
    *("Marking workflow state", "Grade can be changed"),
    *("Last modified (submission)", "Last modified (grade)"),
)
# "No" in many languages. The column "Grade can be changed" says this for a locked mark.
_NO = {
    *("no", "nein", "non", "não", "nee", "nej", "nei", "ne", "nie", "nem", "nu", "ei", "hayır"),
    *("tidak", "không", "нет", "ні", "не", "όχι", "לא", "لا", "否", "いいえ", "아니오"),
}


def _feedback_name(file: SiteFile) -> str:
    # Moodle looks for the id after the first underscore. Before 4.1, it needs the last one too.
    return f"{file.student.replace('_', ' ')}_{file.id}_assignsubmission_file_/feedback.txt"


def _may_be_grades(students: Rows, column: int) -> bool:
    """Whether a column could be "Grade": it has numbers or blanks, and the next has one maximum."""
    maximums = {number_in(row[column + 1]) for row in students}
    has_marks = all(not row[column] or number_in(row[column]) is not None for row in students)
    return has_marks and len(maximums) == 1 and None not in maximums


def _naming(heading: Sequence[str], column: int) -> list[int]:
    """Return the later columns whose headings mention this column's heading in brackets.

    For the column "Grade", this finds "Last modified (grade)", without knowing the language.
    """
    name = f"({heading[column].casefold()})"
    return [at for at in range(column, len(heading)) if name in heading[at].casefold()]


def _grade_column(heading: Sequence[str], students: Rows, wanted: str) -> int:
    """Return the index of the "Grade" column. Raise DiceError if the grades are not in points."""
    columns = range(1, len(heading) - 1)
    named = [at for at in columns if _naming(heading, at) or heading[at].lower() == "grade"]
    in_points = [at for at in named or columns if _may_be_grades(students, at)]
    if not in_points:
        raise DiceError(
            "it has no grade in points beside a maximum grade, and only points can be filled in"
        )
    return pick_column(heading, in_points, wanted)


def _date_columns(students: Rows, grade: int) -> list[int]:
    """Return the columns after the marks that have a date or a dash in every row."""
    later = range(grade + 2, len(students[0]))
    return [at for at in later if all(_DATE.fullmatch(row[at]) for row in students)]


def _modified_column(heading: Sequence[str], students: Rows, grade: int) -> int:
    """Return the index of "Last modified (grade)", which Moodle's importer needs.

    If no heading mentions the grade's, this is the second column of dates, or the only one.
    """
    found = _naming(heading, grade)[:1] or _date_columns(students, grade)[:2]
    if not found:
        raise DiceError("it lacks the column Last modified (grade), which Moodle needs")
    return found[-1]


def _locked_rows(
    heading: Sequence[str], students: Mapping[int, list[str]], grade: int
) -> list[int]:
    """Return the indexes of the rows whose marks are locked, which Moodle would skip on upload.

    Raises:
        DiceError: If only some rows are locked, and the worksheet's word for "no" is not known.
    """
    dates = _date_columns(list(students.values()), grade)
    # "Grade can be changed" comes just before the dates. It follows "Maximum grade", unless
    # Moodle's marking workflow has added a column between them.
    columns = [at for at in (grade + 2, grade + 3) if at < min(dates, default=len(heading))]
    if not columns:
        return []
    column = columns[-1]
    answers = {at: row[column].casefold() for at, row in students.items()}
    different = set(answers.values())
    if len(different) == 2 and different.isdisjoint(_NO) and all(different):
        raise DiceError(
            f"only some of its marks can be changed, and {quoted(heading[column])} says "
            "which in an unknown language; download the worksheet in English"
        )
    return [at for at, answer in answers.items() if answer in _NO]


def _words(name: str) -> set[str]:
    """Return the words of a name in lower case, with ? for each character that is not ASCII.

    Those cannot be trusted in a worksheet that a spreadsheet has saved. Punctuation is dropped,
    since Moodle leaves some of it out of a folder's name. "Zoë O'Neil-Lee" gives {"zo?", "oneil",
    "lee"}.
    """
    plain = unicodedata.normalize("NFC", name).encode("ascii", "replace").decode().lower()
    return {re.sub("[^a-z?]", "", part) or part for part in re.split(r"[\s_-]", plain)} - {""}


def _may_be_same(word: str, other: str) -> bool:
    """Whether two results of `_words` are the same, as far as can be known."""
    pairs = zip(word, other, strict=False)
    return len(word) == len(other) and all(a == b or "?" in (a, b) for a, b in pairs)


def _is_in(name: str, folder: Set[str]) -> bool:
    """Whether a folder's words have all of a row's name.

    Older versions put the group's name, and some sites the username, before the student's.
    """
    words = _words(name)
    return bool(words) and all(any(_may_be_same(word, own) for own in folder) for word in words)


def _has_names(
    heading: Sequence[str], students: Mapping[str, list[str]], names: Mapping[str, str]
) -> bool:
    """Whether the worksheet's second column has the students' names, and they match the folders.

    The names are compared because a download by groups has a group's id in place of a student's.
    That number may also be some student's id, and the wrong student would then get the mark. With
    blind marking there are no names to compare, since every folder is called Participant.

    Args:
        heading: The worksheet's row of headings.
        students: Each student's row, keyed by id.
        names: The name on each folder in the download, keyed by id.

    Raises:
        DiceError: If a folder's name does not match the row with the same id.
    """
    is_name = heading[1] not in ("Status", "Group")
    folders = {id: _words(name) for id, name in names.items() if id in students}
    wrong = [
        id for id, words in folders.items() if not (is_name and _is_in(students[id][1], words))
    ]
    if not wrong:
        return is_name
    participant = _words(re.sub(r"\d", "", students[wrong[0]][0]))
    are_alike = len(names) > 1 and len(set(names.values())) == 1 and len(wrong) == len(folders)
    if are_alike or all(words == participant for words in folders.values()):
        return False
    raise DiceError(
        f"the folder of {quoted(names[wrong[0]])} has the number {wrong[0]}, but that row is "
        f"{quoted(students[wrong[0]][1]) if is_name else 'nameless'}; a download by groups "
        "cannot be uploaded, and otherwise download the zip and the worksheet again"
    )


def _read_worksheet(rows: Rows, wanted: str, names: Mapping[str, str]) -> Gradebook:
    """Find the students and the columns in Moodle's worksheet. See `Site.read_gradebook`.

    The importer needs three columns: Identifier, Grade and Last modified (grade). Full name is kept
    too, if there is one, for the teacher to read.
    """
    participants = [_PARTICIPANT.fullmatch(row[0]) for row in rows]
    ids = {at: match[1] for at, match in enumerate(participants) if match and any(rows[at][1:])}
    if not ids or min(ids) == 0:
        raise DiceError(
            "it is not Moodle's grading worksheet, whose rows start as in 'Participant 17'; "
            "download that from the assignment's own page, and keep its columns in order"
        )
    start = max((at for at in range(min(ids)) if rows[at][0] and any(rows[at][1:])), default=0)
    heading = rows[start]
    students = {at: rows[at] for at in ids}
    grade = _grade_column(heading, list(students.values()), wanted)
    modified = _modified_column(heading, list(students.values()), grade)
    has_names = _has_names(heading, {id: rows[at] for at, id in ids.items()}, names)
    return Gradebook(
        rows,
        heading_rows=[start],
        row_ids=ids,
        columns=[0, 1, grade, modified] if has_names else [0, grade, modified],
        name_columns=[1 if has_names else 0],
        mark_column=grade,
        possible=points_in(rows[min(ids)][grade + 1]),
        closed=dict.fromkeys(_locked_rows(heading, students, grade), "their marks are locked"),
        zero_warning="Check that these have their 0, since the newest Moodle skips that mark",
    )


MOODLE = Site(
    "moodle",
    [_NAME],
    feedback_name=_feedback_name,
    read_gradebook=_read_worksheet,
    headings=_HEADINGS,
)
