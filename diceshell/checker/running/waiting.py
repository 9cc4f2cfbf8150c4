"""Asks Linux whether a sleeping thread waits for its terminal, or only lets time pass.

`/proc/PID/task/TID/syscall` has the call that a thread is blocked in, and its arguments. Those of
`select` and `poll` point into the program's memory, where the files that they watch are listed.
"""

import os
import platform
import re
import struct
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

# No program watches so many files, so a larger number is not read.
_MOST_WATCHED = 4_096
_POLL_ENTRY = struct.Struct("ihh")
_POLLIN = 1

Watched = Callable[[Path, Sequence[int]], list[int]]
"""Given a thread's folder and the arguments of its call, returns the files that it would read."""


def _memory(thread: Path, address: int, size: int) -> bytes:
    """Return some of a program's memory; nothing for a null pointer."""
    with (thread / "mem").open("rb", buffering=0) as memory:
        return os.pread(memory.fileno(), size, address) if address else b""


def _read(thread: Path, arguments: Sequence[int]) -> list[int]:
    return [arguments[0]]


def _select(thread: Path, arguments: Sequence[int]) -> list[int]:
    """The arguments are the number of files, and a set with one bit for each to be read."""
    count = min(arguments[0], _MOST_WATCHED)
    bits = int.from_bytes(_memory(thread, arguments[1], count // 8 + 1), "little")
    return [file for file in range(count) if bits >> file & 1]


def _poll(thread: Path, arguments: Sequence[int]) -> list[int]:
    """The arguments are a list of files with the events to wait for, and its length."""
    data = _memory(thread, arguments[0], min(arguments[1], _MOST_WATCHED) * _POLL_ENTRY.size)
    return [file for file, events, _ in _POLL_ENTRY.iter_unpack(data) if events & _POLLIN]


def _epoll(thread: Path, arguments: Sequence[int]) -> list[int]:
    """The first argument is a file of the kernel's own, whose description lists the others."""
    description = (thread / "fdinfo" / str(arguments[0])).read_text()
    entries = re.findall(r"tfd:\s*(\d+)\s+events:\s*(\w+)", description)
    return [int(file) for file, events in entries if int(events, 16) & _POLLIN]


# Each kind of processor numbers the calls differently. Newer variants take the same arguments.
_CALLS: dict[str, dict[Watched, Sequence[int]]] = {
    "x86_64": {_read: (0, 19), _select: (23, 270), _poll: (7, 271), _epoll: (232, 281, 441)},
    "aarch64": {_read: (63, 65), _select: (72,), _poll: (73,), _epoll: (22, 441)},
}


def _files_awaited(thread: Path) -> list[str]:
    """Return the names of the files that a thread is blocked on reading."""
    number, *arguments = (thread / "syscall").read_text().split()
    for watched, numbers in _CALLS[platform.machine()].items():
        # A thread that is not blocked has the word "running" in place of a number.
        if number.isdigit() and int(number) in numbers:
            files = watched(thread, [int(each, 16) for each in arguments])
            return [os.readlink(thread / "fd" / str(file)) for file in files if file >= 0]
    return []


def waits_for(terminal: str, threads: Iterable[Path]) -> bool | None:
    """Whether any of a program's threads waits for its terminal; None if that is not known."""
    threads = list(threads)
    # Without the file `children`, the processes that a program starts would be missed.
    if not threads or platform.machine() not in _CALLS or not (threads[0] / "children").exists():
        return None
    answer: bool | None = False
    for thread in threads:
        try:
            if {terminal, "/dev/tty"}.intersection(_files_awaited(thread)):
                return True
        except (OSError, ValueError, struct.error):
            if _is_kept_from_us(thread):
                answer = None
    return answer


def _is_kept_from_us(thread: Path) -> bool:
    """Whether a thread could not be read for lack of rights, and not because it has moved on."""
    try:
        (thread / "syscall").read_text()
        (thread / "mem").open("rb").close()
    except ProcessLookupError:
        return False
    except OSError:
        return thread.exists()
    return False
