"""Describes Blackboard's downloads.

Each file is called `Title_USERNAME_attempt_2026-03-01-10-11-12_name.ext`. Each attempt also has a
receipt, whose name ends in `.txt` straight after the time, and whose first line is as in
`Name: Amy Lee (USERNAME)`.
"""

import re
from collections.abc import Sequence
from contextlib import suppress

from diceshell.checker.classroom.sites.site import OwnFiles, Site, SiteFile, as_named
from diceshell.common.errors import FileError
from diceshell.common.limits import MEBIBYTE
from diceshell.common.reading import read_text

# For example, `Pig_alee_attempt_2026-03-01-09-30-00_pig.py`.
_NAME = re.compile(
    r"(?P<student>.+_.+)_attempt_(?P<attempt>\d{4}(?:-\d\d){5})(?:_(?P<own_name>.+)|\.txt)"
)


def _username_in_receipt(files: Sequence[SiteFile]) -> str:
    """Return the username that one of a student's receipts gives, or "" if none does."""
    for receipt in (file for file in files if not file.own_name):
        with suppress(FileError):
            first_line = read_text(receipt.entry.path, MEBIBYTE).partition("\n")[0]
            username = first_line.rpartition("(")[2].strip().removesuffix(")")
            if username and receipt.student.endswith(f"_{username}"):
                return username
    return ""


def _without_title(students: Sequence[str]) -> list[str]:
    """Remove the assignment's title from the front of each `Title_USERNAME`, without a receipt.

    Both may contain underscores. The title is taken to be the first word, and any further ones that
    all the names share and that do not start with a small letter, as usernames do. So "Lab_1_s_amy"
    and "Lab_1_s_ben" become "s_amy" and "s_ben".
    """
    names = [name.partition("_")[2] for name in students]
    while all("_" in name for name in names) and len({name.split("_")[0] for name in names}) == 1:
        if names[0][0].islower():
            break
        names = [name.partition("_")[2] for name in names]
    return names


def _usernames(students: Sequence[Sequence[SiteFile]]) -> list[str]:
    """Return the username of each student, given their files."""
    by_name = _without_title([files[0].student for files in students])
    return [
        _username_in_receipt(files) or name for files, name in zip(students, by_name, strict=True)
    ]


def _latest_attempt(files: Sequence[SiteFile]) -> OwnFiles:
    """Keep the files of the last attempt that has any. Receipts are left out."""
    handed_in = [file for file in files if file.own_name]
    latest = max((file.attempt for file in handed_in), default="")
    current = as_named([file for file in handed_in if file.attempt == latest]).current
    return OwnFiles(current, [file.entry for file in handed_in if file.attempt != latest])


BLACKBOARD = Site("blackboard", [_NAME], student_names=_usernames, own_files=_latest_attempt)
