"""A student's program on a pseudo-terminal of its own.

Both ends of the terminal are kept, which pexpect does not allow. That shows whether the program
is reading, and whether it has read what was typed, so one that waits can be told from a slow one.
"""

import errno
import fcntl
import os
import resource
import select
import signal
import subprocess
import sys
import termios
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

from diceshell.checker.requirement import NotUnderstood
from diceshell.common.errors import cause_of
from diceshell.common.limits import MEBIBYTE

_ROWS_AND_COLUMNS = (24, 80)
_LARGEST_FILE = 64 * MEBIBYTE
_POLL_SECONDS = 0.0002
# Places in the list that `termios.tcgetattr` returns.
_OUTPUT_MODES = 1
_LOCAL_MODES = 3


class Launch(NamedTuple):
    """How to start a program."""

    command: Sequence[str]
    environment: Mapping[str, str]
    folder: Path | None = None


def _prepare_child() -> None:
    """Give the new process its terminal, and keep it from filling the disk."""
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_FSIZE, (_LARGEST_FILE, _LARGEST_FILE))


def _stop_echo(terminal: int) -> None:
    """Have a terminal pass on just what the program prints. The conversation adds what is typed."""
    modes = termios.tcgetattr(terminal)
    modes[_LOCAL_MODES] &= ~termios.ECHO
    modes[_OUTPUT_MODES] &= ~termios.OPOST
    termios.tcsetattr(terminal, termios.TCSANOW, modes)


def _words_of(path: Path) -> list[bytes]:
    """Return the words of a file under /proc; none if it is gone, or on a system without /proc."""
    try:
        # A thread's name stands in brackets, and may hold anything, so it is left out.
        return path.read_bytes().rpartition(b")")[2].split()
    except OSError:
        return []


def _why_it_cannot_run(name: str, error: OSError) -> str:
    """Explain a failed start. For a script, the system's own reason is often misleading."""
    try:
        with open(name, "rb") as file:
            first_line = file.readline(200)
    except OSError:
        return cause_of(error)
    if error.errno == errno.ENOENT and "/" not in name:
        return f"to run the file in this folder, write ./{name}"
    if first_line.startswith(b"#!") and first_line.endswith(b"\r\n"):
        return "its #! line ends in CRLF; save it with Unix line ends"
    if first_line.startswith(b"#!") and error.errno == errno.ENOENT:
        interpreter = first_line.removeprefix(b"#!").decode(errors="replace").strip()
        return f"its #! line names {interpreter}, which is missing"
    if error.errno == errno.ENOEXEC:
        return "it has no #! line, and is not a program for this system; name its interpreter first"
    return cause_of(error)


class Process:
    """A running program. Leaving the `with` block ends it and everything that it started."""

    def __init__(self, launch: Launch) -> None:
        self._keyboard, terminal = os.openpty()
        _stop_echo(terminal)
        termios.tcsetwinsize(terminal, _ROWS_AND_COLUMNS)
        self._input = os.open(os.ttyname(terminal), os.O_RDWR | os.O_NONBLOCK | os.O_NOCTTY)
        try:
            self._child = subprocess.Popen(
                launch.command,
                stdin=terminal,
                stdout=terminal,
                stderr=terminal,
                cwd=launch.folder,
                env=launch.environment,
                start_new_session=True,
                preexec_fn=_prepare_child,
            )
        except OSError as error:
            self._close()
            name = launch.command[0]
            raise NotUnderstood(f"cannot run {name}: {_why_it_cannot_run(name, error)}") from error
        finally:
            os.close(terminal)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._child.pid, signal.SIGKILL)
        self._child.wait()
        self._close()

    def _close(self) -> None:
        os.close(self._keyboard)
        os.close(self._input)

    def read(self, seconds: float) -> bytes:
        """Return what is printed within `seconds`, as soon as there is any."""
        with suppress(OSError):
            if select.select([self._keyboard], [], [], seconds)[0]:
                return os.read(self._keyboard, 2**16)
        return b""

    def offer(self, line: str, seconds: float) -> bool:
        """Type a line, and return whether the program read it in time. If not, take it back."""
        keys = f"{line}\n".encode()
        deadline = time.monotonic() + seconds
        with suppress(OSError, termios.error):
            # The program may have switched the echo on again.
            _stop_echo(self._input)
            os.write(self._keyboard, keys)
            while select.select([self._input], [], [], 0)[0] and time.monotonic() < deadline:
                time.sleep(_POLL_SECONDS)
            # If the program has read everything, this read raises BlockingIOError.
            taken_back = os.read(self._input, len(keys))
            return taken_back not in (keys, b"")
        return True

    def is_reading(self) -> bool:
        """Whether the program is known to be in the middle of reading from its terminal."""
        # Linux lets only one reader in at a time, so even a read of nothing is refused then.
        try:
            os.read(self._input, 0)
        except OSError as error:
            return sys.platform == "linux" and error.errno == errno.EAGAIN
        return False

    def exit_status(self) -> int | None:
        """Return the exit status, minus the signal if one ended it, or None while it runs."""
        return self._child.poll()

    def _threads(self) -> Iterator[Path]:
        """Yield the folder in /proc of each thread of the program and of its children."""
        pending = [self._child.pid]
        while pending:
            with suppress(OSError):
                for thread in Path(f"/proc/{pending.pop()}/task").iterdir():
                    yield thread
                    pending += map(int, _words_of(thread / "children"))

    def is_busy(self) -> bool:
        """Whether the program is known to be running (R), or waiting for the disk (D)."""
        return any(_words_of(thread / "stat")[:1] in ([b"R"], [b"D"]) for thread in self._threads())

    def seconds_queued(self) -> float:
        """Return how long the program is known to have waited for a free processor."""
        # The second number in schedstat is that time, in nanoseconds.
        waits = [wait for each in self._threads() for wait in _words_of(each / "schedstat")[1:2]]
        return max(map(int, waits), default=0) / 1e9

    def memory(self) -> int:
        """Return the bytes that the program and its children are known to use."""
        pages = 0
        for process in {thread.parents[1] for thread in self._threads()}:
            # The second number in statm counts the pages that are really in memory.
            pages += sum(map(int, _words_of(process / "statm")[1:2]))
        return pages * resource.getpagesize()
