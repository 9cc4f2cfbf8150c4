"""Keeps solved tables on disk and in memory. If the cache fails, they are solved again."""

import os
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Generic, TypeVar

from diceshell.common.errors import FileError
from diceshell.common.slow_work import Progress, no_progress
from diceshell.common.writing import Destination, write_file

Key = TypeVar("Key")
Value = TypeVar("Value")


def cache_folder() -> Path:
    """Return the user's cache folder, or the one that DICESHELL_CACHE names."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("DICESHELL_CACHE") or user_cache_path("diceshell")).absolute()


def _checksum(name: str, data: bytes) -> bytes:
    """Return a CRC of the data and its name, so that a renamed file fails the check too."""
    return zlib.crc32(data, zlib.crc32(name.encode())).to_bytes(4, "big")


def fetch(name: str, size: int) -> bytes | None:
    """Return the `size` bytes stored under `name`, unless they are missing or damaged."""
    try:
        with (cache_folder() / name).open("rb") as file:
            checksum, data = file.read(4), file.read(size + 1)
    except OSError:
        return None
    return data if len(data) == size and checksum == _checksum(name, data) else None


def store(name: str, data: bytes) -> None:
    """Keep `data` under `name` if the folder can be written."""
    with suppress(OSError, FileError):
        cache_folder().mkdir(parents=True, exist_ok=True)
        write_file(Destination(cache_folder() / name), _checksum(name, data) + data)


class CachedSolver(Generic[Key, Value]):
    """Like `functools.lru_cache` for a solver, but its progress callback is not in the key."""

    def __init__(self, solve: Callable[[Key, Progress], Value], kept: int = 4) -> None:
        self._solve, self._kept = solve, kept
        self._solved: dict[Key, Value] = {}

    def __call__(self, key: Key, progress: Progress = no_progress) -> Value:
        """Return the answer for `key`, solving on first need."""
        answer = self._solved.get(key)
        if answer is None:
            answer = self._solve(key, progress)
            self._solved = dict([*self._solved.items(), (key, answer)][-self._kept :])
        return answer
