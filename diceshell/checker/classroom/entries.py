"""Lists the entries in a class's download, and works out which belong to the same program.

An *entry* is a file or a folder. A *part* is an entry that seems to be one piece of a larger
program, such as a header. A *whole* is an entry that could be one student's complete work.
"""

import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from diceshell.checker.running.archives import BadMember, is_archive, stem_of
from diceshell.checker.running.copying import is_document, is_log
from diceshell.common.reading import as_file_error

# For example, `.DS_Store`, `__MACOSX` or `README.md`.
_CLUTTER = re.compile(
    r"\..*|__MACOSX|__pycache__|desktop\.ini|thumbs\.db"
    r"|readme(?:[-_ ].*)?\.(?:txt|md)|readme(?:\.pdf)?",
    re.IGNORECASE,
)
# Names that are typical of a program's own files and folders, and cannot be a student's name.
_PART_OF_A_PROGRAM = re.compile(
    r"(?:main|__main__|__init__)\.\w+|.*\.h(?:pp|h)?|makefile|src|include|lib|tests?", re.IGNORECASE
)
# Finds a name that a source refers to: a Python import, a C include, or a Java class.
_USED_NAME = re.compile(
    r"""^\s*(?:import|from)\s+\.?(\w+)|#\s*include\s*"([\w-]+)|\b([A-Z]\w*)(?=\s*\(|\.\w)""",
    re.MULTILINE,
)
# For example, `class Die`.
_OWN_CLASS = re.compile(r"\b(?:class|enum|record)\s+(\w+)")
_LONGEST_READ = 2**18


class FileOrFolder(NamedTuple):
    """One entry in a download.

    Attributes:
        path: Where the entry is on disk. It may not exist if the entry is damaged.
        is_folder: Whether the entry is a folder.
        damage: Why the entry, or a file inside it, could not be unpacked; "" if all is well.
    """

    path: Path
    is_folder: bool
    damage: str = ""

    @property
    def name(self) -> str:
        """The entry's name, without the folder that it is in."""
        return self.path.name

    @property
    def is_clutter(self) -> bool:
        """Whether the entry should be ignored, like a README, a hidden file or desktop.ini."""
        return bool(_CLUTTER.fullmatch(self.name))


def entries_in(folder: Path, bad_members: Sequence[BadMember]) -> list[FileOrFolder]:
    """Return the entries of a folder, sorted by path.

    `bad_members` are the members of the archive that could not be unpacked. They are not on disk,
    but are still listed, with `damage` set, so that their student gets a row that shows the error.
    """
    with as_file_error("read", folder):
        # A folder is missing if its own name, or every file in it, could not be unpacked.
        is_missing = bool(bad_members) and not os.path.isdir(folder)
        paths = [] if is_missing else list(folder.iterdir())
    entries = {path: FileOrFolder(path, os.path.isdir(path)) for path in paths}
    for place, message in reversed(bad_members):
        if folder in place.parents:
            first, *deeper = place.relative_to(folder).parts
            entry = entries.get(
                folder / first, FileOrFolder(folder / first, is_folder=bool(deeper))
            )
            entries[entry.path] = entry._replace(damage=message)
    return sorted(entries.values())


def _names_used_by(entry: FileOrFolder) -> set[str]:
    """Return the names of the modules, headers and classes that a source uses from other files."""
    text = ""
    with suppress(OSError):
        if entry.path.is_file() and not is_document(entry.path):
            with entry.path.open("rb") as file:
                text = file.read(_LONGEST_READ).decode("latin-1")
    used = {"".join(groups) for groups in _USED_NAME.findall(text)}
    return used - set(_OWN_CLASS.findall(text))


def names_used(entries: Mapping[str, FileOrFolder]) -> dict[str, set[str]]:
    """Map each entry's name to the modules, headers and classes that it uses, other than itself.

    If main.py has `import cup` and `import random`, then "main.py" maps to {"cup", "random"}.
    """
    return {name: _names_used_by(entry) - {stem_of(name)} for name, entry in entries.items()}


def _may_be_whole_work(entry: FileOrFolder) -> bool:
    """Whether an entry could be all that a student handed in, unlike a report or a picture."""
    if entry.damage or entry.is_folder:
        return True
    return not is_document(entry.path) or is_log(entry.path) or is_archive(entry.path)


class Grouped(NamedTuple):
    """The names of some entries, split by whether each could be a submission by itself.

    Attributes:
        dependent: Those that belong to a larger program. They have a name such as main.py or
            Makefile, or use another entry, or are used by one.
        standalone: Those that could be all of one student's work.
    """

    dependent: list[str]
    standalone: list[str]


def group_by_dependence(entries: Mapping[str, FileOrFolder]) -> Grouped:
    """Split entries into dependent and standalone ones. Documents, such as a PDF, are neither.

    A main.py and the cup.py that it imports are dependent, and a ben.py beside them is standalone.
    """
    uses = names_used(entries)
    stems = set(map(stem_of, entries))
    all_used = set().union(*uses.values())
    dependent = []
    standalone = []
    for name, entry in entries.items():
        if _PART_OF_A_PROGRAM.fullmatch(name) or uses[name] & stems or stem_of(name) in all_used:
            dependent.append(name)
        elif _may_be_whole_work(entry):
            standalone.append(name)
    return Grouped(dependent, standalone)
