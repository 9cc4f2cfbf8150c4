"""Lists the files in a class's download, and sees which of them belong to one program."""

import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from diceshell.checker.archives import BadMember, is_archive, stem_of
from diceshell.checker.copying import is_document, is_log
from diceshell.common.reading import as_file_error

_CLUTTER = re.compile(
    r"\..*|__MACOSX|__pycache__|desktop\.ini|thumbs\.db"
    r"|readme(?:[-_ ].*)?\.(?:txt|md)|readme(?:\.pdf)?",
    re.IGNORECASE,
)
# No student is called any of these.
_PART_OF_A_PROGRAM = re.compile(
    r"(?:main|__main__|__init__)\.\w+|.*\.h(?:pp|h)?|makefile|src|include|lib|tests?", re.IGNORECASE
)
# What a source takes from another: by Python's import, C's include, or a Java class's name.
_USED_NAME = re.compile(
    r"""^\s*(?:import|from)\s+\.?(\w+)|#\s*include\s*"([\w-]+)|\b([A-Z]\w*)(?=\s*\(|\.\w)""",
    re.MULTILINE,
)
_OWN_CLASS = re.compile(r"\b(?:class|enum|record)\s+(\w+)")
_LONGEST_READ = 2**18


class FileOrFolder(NamedTuple):
    """A file or a folder in a download. `damage` says what in it could not be unpacked."""

    path: Path
    is_folder: bool
    damage: str = ""

    @property
    def name(self) -> str:
        """Its own name, without the folder that it is in."""
        return self.path.name

    @property
    def is_clutter(self) -> bool:
        """Whether it is nobody's work, like a README or what a file manager leaves behind."""
        return bool(_CLUTTER.fullmatch(self.name))


def entries_in(folder: Path, bad_members: Sequence[BadMember]) -> list[FileOrFolder]:
    """List a folder. An entry that could not be unpacked into it is listed all the same."""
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
    """Return the names of the modules, headers and classes that a source takes from elsewhere."""
    text = ""
    with suppress(OSError):
        if entry.path.is_file() and not is_document(entry.path):
            with entry.path.open("rb") as file:
                text = file.read(_LONGEST_READ).decode("latin-1")
    used = {"".join(groups) for groups in _USED_NAME.findall(text)}
    return used - set(_OWN_CLASS.findall(text))


def names_used(entries: Mapping[str, FileOrFolder]) -> dict[str, set[str]]:
    """Return the names that each file uses, apart from its own. Both are given by name."""
    return {name: _names_used_by(entry) - {stem_of(name)} for name, entry in entries.items()}


def _may_be_whole_work(entry: FileOrFolder) -> bool:
    """Whether an entry could be all that a student handed in, unlike a report or a picture."""
    if entry.damage or entry.is_folder:
        return True
    return not is_document(entry.path) or is_log(entry.path) or is_archive(entry.path)


def parts_and_wholes(entries: Mapping[str, FileOrFolder]) -> tuple[list[str], list[str]]:
    """Sort entries, given by name, into the parts of a program and those that stand alone.

    Of `main.py`, the `cup.py` that it imports, and `ben.py`, only the last stands alone.
    """
    uses = names_used(entries)
    stems = set(map(stem_of, entries))
    all_used = set().union(*uses.values())
    parts = []
    wholes = []
    for name, entry in entries.items():
        if _PART_OF_A_PROGRAM.fullmatch(name) or uses[name] & stems or stem_of(name) in all_used:
            parts.append(name)
        elif _may_be_whole_work(entry):
            wholes.append(name)
    return parts, wholes
