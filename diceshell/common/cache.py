"""Keeps solved tables on disk and in memory. If the cache fails, they are solved again."""

import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from threading import Lock
from typing import Generic, TypeVar

from diceshell.common.errors import FileError
from diceshell.common.folders import cache_folder
from diceshell.common.slow_work import Progress, no_progress
from diceshell.common.writing import Destination, write_file

Key = TypeVar("Key")
Value = TypeVar("Value")

# A stored file is a checksum of this many bytes, and then the data.
_CHECKSUM_SIZE = 4
# Nothing that we store is as large, so a longer file fails its checksum without filling memory.
_LARGEST = 2**26
_WAITING_SECONDS = 0.02


def _checksum(name: str, data: bytes) -> bytes:
    """Return a CRC of the data and its name, so that a renamed file fails the check too."""
    return zlib.crc32(data, zlib.crc32(name.encode())).to_bytes(_CHECKSUM_SIZE, "big")


def fetch(name: str) -> bytes | None:
    """Return the bytes stored under `name`, unless they are missing or damaged."""
    try:
        with (cache_folder() / name).open("rb") as file:
            checksum = file.read(_CHECKSUM_SIZE)
            data = file.read(_LARGEST)
    except OSError:
        return None
    return data if checksum == _checksum(name, data) else None


def store(name: str, data: bytes) -> None:
    """Keep `data` under `name` if the folder can be written."""
    with suppress(OSError, FileError):
        cache_folder().mkdir(parents=True, exist_ok=True)
        destination = Destination(cache_folder() / name, keeps_spare=False)
        write_file(destination, _checksum(name, data) + data)


class CachedSolver(Generic[Key, Value]):
    """Remembers a solver's last few answers. Its progress callback is not part of the key.

    One thread solves at a time. Another waits for it, and is told of its progress meanwhile.
    """

    def __init__(self, solve: Callable[[Key, Progress], Value], kept: int = 4) -> None:
        self._solve = solve
        self._kept = kept
        self._solved: dict[Key, Value] = {}
        self._solving = Lock()
        self._steps = (0, 1)

    def __call__(self, key: Key, progress: Progress = no_progress) -> Value:
        """Return the answer for `key`, solving on first need."""
        answer = self._solved.get(key)
        if answer is not None:
            return answer
        while self._solving.locked():
            progress(*self._steps)
            time.sleep(_WAITING_SECONDS)
        with self._solving:
            return self._solved[key] if key in self._solved else self._solve_now(key, progress)

    def _solve_now(self, key: Key, progress: Progress) -> Value:
        """Solve, and remember the answer."""

        def report(done: int, total: int) -> None:
            self._steps = (done, total)
            progress(done, total)

        self._steps = (0, 1)
        answer = self._solve(key, report)
        # The dict is replaced and never changed, since other threads may be reading it.
        oldest_first = [*self._solved.items(), (key, answer)]
        self._solved = dict(oldest_first[-self._kept :])
        return answer

    def knows(self, key: Key) -> bool:
        """Whether the answer for `key` is at hand."""
        return key in self._solved
