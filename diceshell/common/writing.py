"""Writing a file so that a crash or a full disk leaves the old one whole."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from diceshell.common.errors import DiceError, FileError
from diceshell.common.reading import as_file_error


def check_target(path: Path, force: bool) -> None:
    """Refuse to write over anything but an ordinary file, and over that only with `force`."""
    with as_file_error("write", path):
        if not path.exists():
            return
        if not path.is_file():
            raise FileError(f"cannot write {path}: it is not an ordinary file")
    if not force:
        raise DiceError(f"{path} exists; add --force to replace it")


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """Yield a temporary file, and rename it to `path` unless the block raises an exception."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".{target.name[:40]}.{os.urandom(4).hex()}.part"
    try:
        with as_file_error("write", path):
            with draft.open("xb") as file:
                with suppress(FileNotFoundError):
                    draft.chmod(target.stat().st_mode & 0o777)
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
    finally:
        with suppress(OSError):
            draft.unlink()


def write_file(path: Path, data: bytes) -> None:
    """Put `data` in the place of `path`, all or nothing."""
    with atomic_write(path) as file:
        file.write(data)
