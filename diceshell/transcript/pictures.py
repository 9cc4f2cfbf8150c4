"""Saves the pictures that a transcript draws in its `.files` folder, so a lesson can show them.

An update must never overwrite one of the author's own files, so it needs to be sure of two things:

- Which files were drawn. Any command can write a file called `a.png`, so looking in the scratch
  folder is not enough. The replayed shell copies each picture to a separate *drawings* folder,
  which no command can reach.
- Which files may be replaced. An update records the checksum of each picture that it saves in
  `.pictures.json`. A file is a *kept* picture only while it matches that checksum. Any other file
  belongs to the author.
"""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path

from diceshell.common.errors import DiceError, FileError
from diceshell.common.interrupts import uninterrupted
from diceshell.common.limits import MEBIBYTE
from diceshell.common.reading import as_file_error, read_bytes, shown_path
from diceshell.common.writing import Destination, atomic_write, write_file
from diceshell.transcript.protocol import DRAWINGS_VARIABLE

_LIST_NAME = ".pictures.json"


def hand_to_replay(path: Path, picture: bytes) -> None:
    """Copy a picture that was drawn at `path` to the drawings folder, if this is a replay."""
    drawings = os.environ.get(DRAWINGS_VARIABLE)
    if not drawings:
        return
    # The shell works in the scratch folder, so `img/../a.png` becomes `a.png`. Windows may know
    # that folder by a short name, such as `STUDEN~1`, so it is resolved too.
    copy = drawings / path.resolve().relative_to(Path.cwd().resolve())
    with as_file_error("write", copy):
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(picture)


def _checksum(data: bytes) -> str:
    """Return the SHA-256 checksum of the data, in hexadecimal."""
    return hashlib.sha256(data).hexdigest()


def _read_list(folder: Path) -> dict[str, str]:
    """Return the recorded checksum of each kept picture, keyed by its path within `folder`."""
    path = folder / _LIST_NAME
    if not path.exists():
        return {}
    with suppress(json.JSONDecodeError, UnicodeDecodeError, RecursionError):
        checksums = json.loads(read_bytes(path, MEBIBYTE))
        if isinstance(checksums, dict):
            return checksums
    raise FileError(
        f"{shown_path(path)} is not a list of kept pictures; "
        "restore it, or delete it and those pictures"
    )


def _is_kept(path: Path, listed_checksum: str | None) -> bool:
    """Whether a file is a picture that an update kept, and that nobody has changed since."""
    if listed_checksum is None or path.is_symlink() or not path.is_file():
        return False
    return _checksum(path.read_bytes()) == listed_checksum


def _files_under(folder: Path) -> list[str]:
    """Return the relative paths of the files under a folder, without following folder links."""
    paths = [Path(parent, name) for parent, _, names in os.walk(folder) for name in names]
    return sorted(path.relative_to(folder).as_posix() for path in paths)


def remove_kept_pictures(folder: Path, scratch: Path) -> None:
    """Delete the kept pictures and their list from `scratch`, which is a copy of `folder`.

    Every replay then starts as the first one did, and can draw its pictures without `--force`.
    """
    checksums = _read_list(folder)
    for name in _files_under(scratch):
        if name == _LIST_NAME or _is_kept(scratch / name, checksums.get(name)):
            (scratch / name).unlink()


def _refuse_links(folder: Path, name: str) -> None:
    """Raise FileError if any part of the path from `folder` to `name` is a symbolic link.

    Writing through a link could overwrite a file anywhere.
    """
    for step in (Path(name), *Path(name).parents):
        if (folder / step).is_symlink():
            raise FileError(f"{shown_path(folder / step)} is a link")


def _keep(picture: bytes, folder: Path, name: str) -> bool:
    """Save a picture in `folder`, and record its checksum.

    Return False if the same picture is already kept. Raise FileError if one of the author's own
    files has that name.
    """
    _refuse_links(folder, name)
    _refuse_links(folder, _LIST_NAME)
    path = folder / name
    checksums = _read_list(folder)
    is_kept = _is_kept(path, checksums.get(name))
    if path.exists() and not is_kept:
        raise FileError("your own file has that name; move it, or draw to another name")
    if is_kept and checksums[name] == _checksum(picture):
        return False
    checksums[name] = _checksum(picture)
    path.parent.mkdir(parents=True, exist_ok=True)
    # Write both together, because a picture with no checksum would look like the author's own.
    with uninterrupted(), atomic_write(Destination(folder / _LIST_NAME)) as new_list:
        new_list.write(f"{json.dumps(checksums, indent=2, sort_keys=True)}\n".encode())
        write_file(Destination(path, force=is_kept), picture)
    return True


def keep_pictures(drawings: Path, folder: Path) -> list[str]:
    """Copy the drawings to a transcript's `.files` folder. Return notes and warnings to report."""
    remarks = []
    for name in _files_under(drawings):
        shown = shown_path(folder / name)
        try:
            with as_file_error("write", folder / name):
                if _keep((drawings / name).read_bytes(), folder, name):
                    remarks.append(f"note: kept the picture {shown}")
        except DiceError as error:
            remarks.append(f"warning: did not keep the picture {shown}: {error}")
    return remarks
