"""Unpacks a zip or a tar safely: no entry can fill the disk or be written outside the folder."""

import lzma
import re
import shutil
import tarfile
import zlib
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, suppress
from functools import partial
from itertools import takewhile
from pathlib import Path, PureWindowsPath
from typing import IO, NamedTuple
from zipfile import BadZipFile, ZipFile

from diceshell.common.errors import FileError, cause_of
from diceshell.common.limits import MEBIBYTE
from diceshell.common.reading import printable

# For example, `.zip` or `.tar.gz`.
_SUFFIX = re.compile(r"\.(?:zip|tgz|tar(?:\.(?:gz|bz2|xz))?)$", re.IGNORECASE)
# `zipfile` raises RuntimeError for an encrypted entry or an unsupported compression method.
_UNREADABLE = (
    *(OSError, EOFError, RuntimeError, ValueError),
    *(BadZipFile, tarfile.TarError, lzma.LZMAError, zlib.error),
)
_DEEPEST = 64
_LONGEST_QUOTE = 100
# A tar has no index, so even the entries that are not wanted must be read through.
_LONGEST_TAR = 2_048 * MEBIBYTE


class Limits(NamedTuple):
    """The largest number of files, and the largest total size, that an archive may unpack to."""

    files: int
    mebibytes: int


class BadMember(NamedTuple):
    """An archive entry that could not be unpacked.

    Attributes:
        place: The entry's path, up to any part that leads outside the folder. It shows whose
            submission the entry belongs to.
        message: What is wrong with the entry.
    """

    place: Path
    message: str


class _Member(NamedTuple):
    """A file or a folder in an archive, in the same form for zips and tars.

    Attributes:
        name: The path stored in the archive, which may be unsafe.
        size: The declared size in bytes. Reading the entry never gives more than this.
        open: Opens the file for reading. It is None for a folder.
    """

    name: str
    size: int
    open: Callable[[], IO[bytes]] | None


def is_archive(path: Path) -> bool:
    """Whether a path is a file with a zip or tar suffix."""
    return bool(_SUFFIX.search(path.name)) and path.is_file()


def stem_of(name: str) -> str:
    """Return a file name without its suffix, even a double one: `amy.tar.gz` gives `amy`."""
    return _SUFFIX.sub("", name) if _SUFFIX.search(name) else Path(name).stem


def _zip_entries(path: Path) -> Generator[_Member, None, None]:
    """Yield the entries of a zip.

    A symbolic link is treated as a plain file, so a later entry cannot be written through it.
    """
    with ZipFile(path) as archive:
        for info in archive.infolist():
            is_folder = info.filename.endswith(("/", "\\"))
            opener = None if is_folder else partial(archive.open, info)
            yield _Member(info.filename, info.file_size, opener)


def _open_in_tar(archive: tarfile.TarFile, info: tarfile.TarInfo) -> IO[bytes]:
    file = archive.extractfile(info)
    assert file is not None
    return file


def _tar_entries(path: Path) -> Generator[_Member, None, None]:
    """Yield the entries of a tar, without its links and devices."""
    with tarfile.open(path) as archive:
        for info in archive:
            if info.offset_data + info.size > _LONGEST_TAR:
                raise FileError(f"it unpacks to over {_LONGEST_TAR // MEBIBYTE:,} MiB")
            if info.isfile():
                yield _Member(info.name, info.size, partial(_open_in_tar, archive, info))
            elif info.isdir():
                yield _Member(info.name, 0, None)


def _cause(error: Exception) -> str:
    """Return a short explanation of why an archive or an entry cannot be read."""
    if isinstance(error, tarfile.ReadError):
        return "it is not a tar file, or is damaged"
    return "it has a password" if "password" in str(error) else cause_of(error)


def _place_and_fault(name: str) -> tuple[Path, str]:
    """Return a safe relative path for an entry, and what is wrong with its name, or "".

    For "amy/../../x", the result is the path `amy` and the fault "leads outside it".
    """
    # Some Windows tools write backslashes, and a Windows path takes both kinds of slash.
    path = PureWindowsPath(name)
    if path.anchor or ".." in path.parts:
        inside = () if path.anchor else takewhile(lambda part: part != "..", path.parts)
        return Path(*inside), "leads outside it"
    if not path.parts:
        return Path(), "has no name"
    if len(path.parts) > _DEEPEST:
        return Path(*path.parts[:_DEEPEST]), f"lies over {_DEEPEST} folders deep"
    return Path(*path.parts), ""


def _write(open_packed: Callable[[], IO[bytes]], path: Path) -> str:
    """Write an entry to `path`. Return what went wrong, or "" on success."""
    try:
        if path.exists():
            return "is there twice"
        path.parent.mkdir(parents=True, exist_ok=True)
        with open_packed() as packed, path.open("wb") as file:
            shutil.copyfileobj(packed, file)
    except _UNREADABLE as error:
        return f"cannot be unpacked: {_cause(error)}"
    return ""


def _within(entries: Iterable[_Member], limits: Limits) -> Iterator[_Member]:
    """Yield the entries, and raise FileError as soon as their count or size exceeds a limit."""
    files = size = 0
    for entry in entries:
        files += entry.open is not None
        size += entry.size
        if files > limits.files:
            raise FileError(f"it holds over {limits.files:,} files")
        if size > limits.mebibytes * MEBIBYTE:
            raise FileError(f"it unpacks to over {limits.mebibytes:,} MiB")
        yield entry


def _unpack(entries: Iterable[_Member], folder: Path, limits: Limits) -> list[BadMember]:
    """Write the entries into a folder, and return the ones that could not be written.

    Raise FileError if a limit is exceeded, or if there are files and every one of them fails.
    """
    bad_members = []
    folders: list[Path] = []
    files = 0
    for entry in _within(entries, limits):
        place, fault = _place_and_fault(entry.name)
        if entry.open is None:
            if not fault and len(folders) < limits.files:
                folders.append(place)
            continue
        files += 1
        if fault := fault or _write(entry.open, folder / place):
            name = printable(entry.name[:_LONGEST_QUOTE])
            bad_members.append(BadMember(place, f"its entry '{name}' {fault}"))
    # An empty folder may be a student's submission, so create folders too. They come last, so that
    # a folder cannot block a file with the same name.
    for place in folders:
        with suppress(OSError, ValueError):
            (folder / place).mkdir(parents=True, exist_ok=True)
    if files and len(bad_members) == files:
        raise FileError(bad_members[0].message)
    return bad_members


def _wanted(entries: Iterable[_Member], is_wanted: Callable[[Path], bool]) -> Iterator[_Member]:
    """Yield the wanted files, and any file with no usable path, so that its fault is reported."""
    for entry in entries:
        place, _ = _place_and_fault(entry.name)
        if entry.open and (not place.parts or is_wanted(place)):
            yield entry


def unpack(
    path: Path, folder: Path, limits: Limits, is_wanted: Callable[[Path], bool] | None = None
) -> list[BadMember]:
    """Unpack an archive into a folder, and return the entries that could not be written.

    Args:
        path: The zip or tar file.
        folder: The folder to unpack into.
        limits: The most files and MiB to unpack.
        is_wanted: Takes a file's path within the archive, and returns whether to unpack it. With
            None, everything is unpacked, including empty folders.

    Raises:
        FileError: The archive is unreadable, exceeds a limit, or has only bad files.
    """
    is_zip = path.suffix.lower() == ".zip"
    read_entries = _zip_entries if is_zip else _tar_entries

    def chosen(entries: Iterable[_Member]) -> Iterable[_Member]:
        return _wanted(entries, is_wanted) if is_wanted else entries

    try:
        if is_zip:
            # A zip has an index, so the limits can be checked before anything is written.
            with closing(read_entries(path)) as entries:
                list(_within(chosen(entries), limits))
        with closing(read_entries(path)) as entries:
            return _unpack(chosen(entries), folder, limits)
    except FileError as error:
        raise FileError(f"cannot unpack {path.name}: {error}") from None
    except _UNREADABLE as error:
        raise FileError(f"cannot unpack {path.name}: {_cause(error)}") from None
