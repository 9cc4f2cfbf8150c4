"""Locks files against other shells. The system drops a lock however its shell ends."""

import sys
import time
from pathlib import Path
from typing import IO

LOCKED = PermissionError if sys.platform == "win32" else BlockingIOError
"""What `open_locked` raises if another shell has the file."""

_PATIENCE_SECONDS = 10
_RETRY_SECONDS = 0.005


def open_locked(path: Path, mode: str) -> IO[bytes]:
    """Open a file and lock it until it is closed. Raise `LOCKED` if another shell has it."""
    file = path.open(mode, buffering=0)
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        file.close()
        raise
    return file


def wait_for_lock(path: Path) -> IO[bytes]:
    """Lock a file that exists only to be locked, waiting a while if another shell has it."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while True:
        try:
            return open_locked(path, "ab")
        except LOCKED:
            if time.monotonic() > deadline:
                raise
            time.sleep(_RETRY_SECONDS)
