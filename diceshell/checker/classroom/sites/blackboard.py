"""Describes Blackboard's downloads.

Each file is called `Title_USERNAME_attempt_2026-03-01-10-11-12_name.ext`. Each attempt also has a
receipt, whose name ends in `.txt` straight after the time.
"""

import re
from collections.abc import Sequence

from diceshell.checker.classroom.sites.site import OwnFiles, Site, SiteFile, as_named

_NAME = re.compile(
    r"(?P<student>.+_.+)_attempt_(?P<attempt>\d{4}(?:-\d\d){5})(?:_(?P<own_name>.+)|\.txt)"
)


def _without_title(students: Sequence[str]) -> list[str]:
    """Remove the assignment's title from the front of each `Title_USERNAME`.

    Both the title and a username may contain underscores, so the title is taken to be the words
    that all the names start with. "Lab_1_amy" and "Lab_1_ben_k" become "amy" and "ben_k".
    """
    names = list(students)
    while all("_" in name for name in names) and len({name.split("_")[0] for name in names}) == 1:
        names = [name.partition("_")[2] for name in names]
    return names


def _latest_attempt(files: Sequence[SiteFile]) -> OwnFiles:
    """Keep the files of the last attempt that has any. Receipts are left out."""
    handed_in = [file for file in files if file.own_name]
    latest = max((file.attempt for file in handed_in), default="")
    current = as_named([file for file in handed_in if file.attempt == latest]).current
    return OwnFiles(current, [file.entry for file in handed_in if file.attempt != latest])


BLACKBOARD = Site("blackboard", [_NAME], student_names=_without_title, own_files=_latest_attempt)
