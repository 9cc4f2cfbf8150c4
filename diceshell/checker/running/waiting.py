"""Asks Linux whether a sleeping program is waiting for input from its terminal, or only pausing.

`/proc/PID/task/TID/syscall` shows the system call that a thread is blocked in, and its arguments.
For `read`, the first argument is the file descriptor. For `select` and `poll`, the arguments point
into the program's memory, where the watched descriptors are listed.

In this module, a `thread` is the path of that thread's folder under /proc.
"""

import os
import platform
import re
import struct
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

# No real program watches this many files. The cap limits how much of its memory is read.
_MOST_WATCHED = 4_096
_POLL_ENTRY = struct.Struct("ihh")
_POLLIN = 1

Watched = Callable[[Path, Sequence[int]], list[int]]
"""Given a thread and the arguments of its system call, returns the descriptors it waits to read."""


def _memory(thread: Path, address: int, size: int) -> bytes:
    """Read `size` bytes of a program's memory at `address`. A null pointer gives b""."""
    with (thread / "mem").open("rb", buffering=0) as memory:
        return os.pread(memory.fileno(), size, address) if address else b""


def _read(thread: Path, arguments: Sequence[int]) -> list[int]:
    return [arguments[0]]


def _select(thread: Path, arguments: Sequence[int]) -> list[int]:
    """Return the file descriptors that a `select` call is waiting to read.

    Its first two arguments are the number of descriptors, and the address of a bit set that has one
    bit for each descriptor.
    """
    count = min(arguments[0], _MOST_WATCHED)
    bits = int.from_bytes(_memory(thread, arguments[1], count // 8 + 1), "little")
    return [file for file in range(count) if bits >> file & 1]


def _poll(thread: Path, arguments: Sequence[int]) -> list[int]:
    """Return the file descriptors that a `poll` call is waiting to read.

    Its first two arguments are the address of an array of `struct pollfd`, and the array's length.
    """
    data = _memory(thread, arguments[0], min(arguments[1], _MOST_WATCHED) * _POLL_ENTRY.size)
    return [file for file, events, _ in _POLL_ENTRY.iter_unpack(data) if events & _POLLIN]


def _epoll(thread: Path, arguments: Sequence[int]) -> list[int]:
    """Return the file descriptors that an `epoll_wait` call is waiting to read.

    Its first argument is the epoll descriptor, whose `fdinfo` file lists the watched descriptors.
    """
    description = (thread / "fdinfo" / str(arguments[0])).read_text()
    entries = re.findall(r"tfd:\s*(\d+)\s+events:\s*(\w+)", description)
    return [int(file) for file, events in entries if int(events, 16) & _POLLIN]


# System call numbers differ between processors. Variants such as `readv` and `ppoll` start with the
# same arguments as the plain calls, so they share a function.
_CALLS: dict[str, dict[Watched, Sequence[int]]] = {
    "x86_64": {_read: (0, 19), _select: (23, 270), _poll: (7, 271), _epoll: (232, 281, 441)},
    "aarch64": {_read: (63, 65), _select: (72,), _poll: (73,), _epoll: (22, 441)},
}


def _files_awaited(thread: Path) -> list[str]:
    """Return the paths of the files that a thread is waiting to read."""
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
            if _is_access_denied(thread):
                answer = None
    return answer


def _is_access_denied(thread: Path) -> bool:
    """Whether we may not inspect a thread, as opposed to its having just ended or left its call."""
    try:
        (thread / "syscall").read_text()
        (thread / "mem").open("rb").close()
    except ProcessLookupError:
        return False
    except OSError:
        return thread.exists()
    return False
