"""Works out how a download is laid out, by looking at all of its names together.

The layout says how to tell the students apart. It is either a site's naming scheme, or "files" or
"folders", in which each entry is one student. The students may also be inside a *wrapper*: an outer
folder around the whole class. Where a download could be read in two ways, this module raises
UnclearLayout rather than guess.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from diceshell.checker.classroom.entries import (
    FileOrFolder,
    Grouped,
    entries_in,
    group_by_dependence,
)
from diceshell.checker.classroom.sites import SITES
from diceshell.checker.classroom.sites.site import Site, SiteFile, UnclearLayout
from diceshell.checker.running.archives import BadMember
from diceshell.checker.running.copying import is_log
from diceshell.common.errors import DiceError

FILES = "files"
FOLDERS = "folders"
LAYOUTS = (FILES, FOLDERS, *SITES)


class Layout(NamedTuple):
    """How a download is laid out.

    Attributes:
        name: One of LAYOUTS, such as "files" or "canvas".
        entries: The files and folders that hold the students' work.
        ignored: Clutter, and anything that lies beside a wrapper folder.
    """

    name: str
    entries: list[FileOrFolder]
    ignored: list[FileOrFolder]


def site_files(site: Site, entries: Sequence[FileOrFolder]) -> list[SiteFile]:
    """Parse the entries whose names follow this site's scheme, and skip the rest."""
    files = filter(None, map(site.read_name, entries))
    # Only Moodle makes folders, and their names have no `own_name`. A folder whose name has one
    # matches the pattern only by accident.
    return [file for file in files if not (file.entry.is_folder and file.own_name)]


def _likely_site(entries: Sequence[FileOrFolder]) -> str:
    """Return the site that a download comes from, or "" if it comes from none."""
    files = {name: site_files(site, entries) for name, site in SITES.items()}
    for name in sorted(SITES, key=lambda name: -len(files[name])):
        if files[name] and SITES[name].is_likely(files[name], len(entries)):
            return name
    return ""


def _has_site_names(entries: Sequence[FileOrFolder]) -> bool:
    return any(site_files(site, entries) for site in SITES.values())


def _grouped(entries: Sequence[FileOrFolder]) -> Grouped:
    return group_by_dependence({entry.name: entry for entry in entries})


def _contains_the_class(
    folder: FileOrFolder, inside: Sequence[FileOrFolder], wanted: str, is_zipped: bool
) -> bool:
    """Whether a folder that is a download's only entry holds the class rather than one student.

    Args:
        folder: The only entry.
        inside: The folder's own entries, without clutter.
        wanted: The value of `--layout`, or "" if it was not given.
        is_zipped: Whether the download is an archive.

    Raises:
        UnclearLayout: If it could be either.
    """
    if _has_site_names([folder]) or not inside:
        return False
    if wanted == FILES or _has_site_names(inside):
        return True
    dependent, standalone = _grouped(inside)
    is_one_program = bool(dependent) and len(dependent) >= len(standalone)
    if wanted == FOLDERS:
        return any(entry.is_folder for entry in inside) and not is_one_program
    # Zipping the class's folder puts that folder inside the zip, so an archive usually has a
    # wrapper. A folder given on the command line is itself the class, so its subfolder is a
    # student.
    if is_zipped and is_one_program:
        raise UnclearLayout(
            f"{folder.name} may be one student's program, since it holds {dependent[0]}, or else "
            "the class; add --layout folders for one student, or --layout files for the class"
        )
    return is_zipped


def _is_wrapper(
    folder: FileOrFolder,
    beside: Sequence[FileOrFolder],
    inside: Sequence[FileOrFolder],
    wanted: str,
    is_zipped: bool,
) -> bool:
    """Whether to look for the students inside a folder, and ignore the files beside it.

    Args:
        folder: The only folder at this level of the download.
        beside: The files at the same level, without clutter.
        inside: The folder's own entries, without clutter.
        wanted: The value of `--layout`, or "" if it was not given.
        is_zipped: Whether the download is an archive.

    Raises:
        UnclearLayout: If the folder could be either the class or one student.
    """
    if not beside:
        return _contains_the_class(folder, inside, wanted, is_zipped)
    dependent, standalone = _grouped(beside)
    has_work_beside = bool(dependent) or not all(is_log(Path(name)) for name in standalone)
    if has_work_beside or wanted == FOLDERS or _has_site_names([folder]):
        return False
    if wanted == FILES or _has_site_names(inside):
        return True
    if is_zipped and len(_grouped(inside).standalone) > 1:
        raise UnclearLayout(
            f"{folder.name} may be one student's, like {beside[0].name}, or else hold the class; "
            "add --layout folders for one student, or --layout files for the class"
        )
    return False


def _is_empty_folder(entry: FileOrFolder) -> bool:
    return entry.is_folder and not entry.damage and not entries_in(entry.path, [])


def _are_sections(entries: Sequence[FileOrFolder]) -> bool:
    """Whether the entries look like sections of a class, each a folder of several students.

    That is so if every folder has at least two complete programs, and no program's name appears
    twice: monday/ with amy.py and ben.py, say, and friday/ with cat.py and dan.py.
    """
    names = []
    for entry in entries:
        inside = entries_in(entry.path, []) if entry.is_folder and not entry.damage else []
        dependent, standalone = _grouped([each for each in inside if not each.is_clutter])
        programs = [name for name in standalone if not is_log(Path(name))]
        if dependent or len(programs) < 2:
            return False
        names += programs
    return len(entries) > 1 and len(set(names)) == len(names)


def _plain_layout(entries: Sequence[FileOrFolder]) -> str:
    """Return FILES or FOLDERS, whichever most entries are, for a download that is from no site.

    Raises:
        UnclearLayout: If the entries seem to be parts of one program, or sections of a class.
    """
    dependent, standalone = _grouped(entries)
    if len(dependent) > 1 and not standalone:
        raise UnclearLayout(
            f"{dependent[0]} and {dependent[1]} seem to be parts of one student's program; name "
            "the folder of the whole class, or add --layout files for a student each"
        )
    if _are_sections(entries):
        raise UnclearLayout(
            f"{entries[0].name} and {entries[1].name} may each hold several students; grade each "
            "by itself, or add --layout folders if each is one student"
        )
    return FOLDERS if 2 * sum(entry.is_folder for entry in entries) > len(entries) else FILES


def find_layout(
    root: Path, bad_members: Sequence[BadMember], wanted: str, is_zipped: bool
) -> Layout:
    """Work out a download's layout, going down through any wrapper folders to find the students.

    Args:
        root: The folder that holds the download, already unpacked.
        bad_members: The members of the archive that could not be unpacked, placed under `root`.
        wanted: The value of `--layout`, or "" to detect the layout.
        is_zipped: Whether the download was an archive.

    Raises:
        UnclearLayout: If the download could be read in two ways.
        DiceError: If `wanted` is a site, and no name follows that site's scheme.
    """
    ignored: list[FileOrFolder] = []
    listed = entries_in(root, bad_members)
    while True:
        entries = [entry for entry in listed if not entry.is_clutter]
        ignored += [entry for entry in listed if entry.is_clutter]
        empty = [entry for entry in entries if is_zipped and _is_empty_folder(entry)]
        folders = [entry for entry in entries if entry.is_folder and entry not in empty]
        if len(folders) != 1:
            break
        beside = [entry for entry in entries if not entry.is_folder]
        listed = entries_in(folders[0].path, bad_members)
        inside = [entry for entry in listed if not entry.is_clutter]
        if not _is_wrapper(folders[0], beside, inside, wanted, is_zipped):
            break
        ignored += [*beside, *empty]
    if wanted in SITES and not site_files(SITES[wanted], entries):
        raise DiceError(f"no file is named as {wanted.capitalize()} names them; check --layout")
    return Layout(wanted or _likely_site(entries) or _plain_layout(entries), entries, ignored)
