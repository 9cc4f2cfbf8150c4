"""Unpacks a zip, within limits, so that no entry can fill the disk or lead outside its folder."""

import lzma
import shutil
import zlib
from collections.abc import Callable
from pathlib import Path, PureWindowsPath
from typing import NamedTuple
from zipfile import BadZipFile, ZipFile, ZipInfo

from diceshell.common.errors import FileError, cause_of, quoted
from diceshell.common.limits import MEBIBYTE

# RuntimeError is how `zipfile` reports a password, or a kind of compression that it does not have.
_UNREADABLE = (BadZipFile, EOFError, RuntimeError, ValueError, lzma.LZMAError, zlib.error)


class Limits(NamedTuple):
    """The most that a zip may unpack to."""

    files: int
    mebibytes: int


def is_zip(path: Path) -> bool:
    """Whether a path is a file that is named as a zip."""
    return path.suffix.lower() == ".zip" and path.is_file()


def _place_of(entry: ZipInfo) -> Path:
    """Return where an entry belongs, from the folder that it is unpacked into."""
    # Some Windows tools write backslashes, and a Windows path takes both kinds of slash.
    name = PureWindowsPath(entry.filename)
    if name.anchor or ".." in name.parts:
        raise FileError(f"its entry {quoted(entry.filename)} leads outside it")
    return Path(*name.parts)


def _unpack(
    archive: ZipFile, folder: Path, limits: Limits, is_wanted: Callable[[Path], bool]
) -> None:
    files = [entry for entry in archive.infolist() if not entry.filename.endswith(("/", "\\"))]
    entries = [entry for entry in files if is_wanted(_place_of(entry))]
    if len(entries) > limits.files:
        raise FileError(f"it holds over {limits.files:,} files")
    # `zipfile` never reads more of an entry than the size that is stated here.
    if sum(entry.file_size for entry in entries) > limits.mebibytes * MEBIBYTE:
        raise FileError(f"it unpacks to over {limits.mebibytes:,} MiB")
    for entry in entries:
        path = folder / _place_of(entry)
        if path.exists():
            raise FileError(f"it holds {quoted(entry.filename)} twice")
        path.parent.mkdir(parents=True, exist_ok=True)
        # A link is written as a plain file, so a later entry cannot go through it.
        with archive.open(entry) as packed, path.open("wb") as file:
            shutil.copyfileobj(packed, file)


def unpack(path: Path, folder: Path, limits: Limits, is_wanted: Callable[[Path], bool]) -> None:
    """Write the files of a zip that are wanted into a folder."""
    try:
        with ZipFile(path) as archive:
            _unpack(archive, folder, limits, is_wanted)
    except FileError as error:
        raise FileError(f"cannot unpack {path.name}: {error}") from None
    except (OSError, *_UNREADABLE) as error:
        cause = "it has a password" if "password" in str(error) else cause_of(error)
        raise FileError(f"cannot unpack {path.name}: {cause}") from None
