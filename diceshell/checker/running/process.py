"""Runs a student's program on its own pseudo-terminal.

A pseudo-terminal has two ends. The program uses one as its terminal, and the checker uses the other
as the keyboard and the screen. This module keeps both ends open, which pexpect does not allow. The
program's end shows whether the program is reading, and whether it has read what was typed. That is
how the checker distinguishes a program that is waiting for input from a slow one.
"""

import errno
import os
import resource
import select
import shutil
import signal
import sys
import termios
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple, Self

from diceshell.checker.reporting.requirement import NotUnderstood
from diceshell.checker.running.limits import in_limits
from diceshell.checker.running.sandbox.access import Access
from diceshell.checker.running.sandbox.starting import start
from diceshell.checker.running.waiting import waits_for
from diceshell.common.errors import NO_SUCH_FILE, cause_of
from diceshell.common.limits import MEBIBYTE

_ROWS_AND_COLUMNS = (24, 80)
_MOST_PROCESSES = 64
_MOST_MEMORY = 1024 * MEBIBYTE
_MOST_FILES = 5_000
_MOST_ON_DISK = 256 * MEBIBYTE
_LARGEST_FILE = 64 * MEBIBYTE
# `ulimit -f` counts in blocks of this many bytes.
_BLOCK = 512
_LARGEST_PIECE = 2**16
_POLL_SECONDS = 0.0002
# Indexes into the list that `termios.tcgetattr` returns.
_OUTPUT_MODES = 1
_LOCAL_MODES = 3


class Launch(NamedTuple):
    """How to start a program.

    Attributes:
        command: The program and its arguments.
        environment: All of its environment variables.
        folder: Its working directory, or None for the current one.
        access: The files that it may use, or None to run it unconfined.
    """

    command: Sequence[str]
    environment: Mapping[str, str]
    folder: Path | None = None
    access: Access | None = None


def _stop_echo(terminal: int) -> None:
    """Turn off a terminal's echo and output processing, so that only the program's output is read.

    `Run.add_reply` adds what was typed to the recorded screen instead.
    """
    modes = termios.tcgetattr(terminal)
    modes[_LOCAL_MODES] &= ~termios.ECHO
    modes[_OUTPUT_MODES] &= ~termios.OPOST
    termios.tcsetattr(terminal, termios.TCSANOW, modes)


def _words_of(path: str) -> list[bytes]:
    """Return the words of a file under /proc, or an empty list if it cannot be read.

    A Java program has a dozen threads, whose files are read again and again while it runs. Making a
    Path and a buffer for each would take longer than the reading does.
    """
    try:
        with open(path, "rb", buffering=0) as file:
            # In `stat`, the thread's name is in brackets and may contain spaces, so skip past it.
            return file.read().rpartition(b")")[2].split()
    except OSError:
        return []


def _sizes_under(folders: Iterable[Path]) -> Iterator[int]:
    """Yield the size of each file and folder under some folders, which may change meanwhile."""
    for folder in folders:
        for parent, subfolders, files in os.walk(folder):
            for name in (*subfolders, *files):
                with suppress(OSError):
                    yield os.lstat(os.path.join(parent, name)).st_size


def _why_it_cannot_run(launch: Launch) -> str:
    """Return the reason why a command cannot start, or "" if no problem is found.

    The system's own errors often mislead. For example, a script whose `#!` line ends in CRLF is
    reported as not found.
    """
    name = launch.command[0]
    if launch.folder and "/" in name:
        name = str(launch.folder / name)
    path = shutil.which(name, path=launch.environment.get("PATH"))
    if path is None:
        if "/" not in name and os.path.isfile(name):
            return f"to run the file in this folder, write ./{name}"
        return "permission denied" if os.path.exists(name) else NO_SUCH_FILE
    head = b"\0"  # A program need not be readable.
    with suppress(OSError), open(path, "rb") as file:
        head = file.read(200)
    if not head.startswith(b"#!"):
        is_text = b"\0" not in head
        return (
            "it has no #! line, and is not a program; name its interpreter first" if is_text else ""
        )
    first_line = head.partition(b"\n")[0].removeprefix(b"#!").decode(errors="replace")
    if first_line.endswith("\r"):
        return "its #! line ends in CRLF; save it with Unix line ends"
    interpreter = first_line.strip().partition(" ")[0]
    return (
        "" if os.path.exists(interpreter) else f"its #! line names {interpreter}, which is missing"
    )


class Process:
    """A running program. Leaving the `with` block ends it and everything that it started."""

    def __init__(self, launch: Launch) -> None:
        if cause := _why_it_cannot_run(launch):
            raise NotUnderstood(f"cannot run {launch.command[0]}: {cause}")
        self._writable = launch.access.writable if launch.access else ()
        self._keyboard, terminal = os.openpty()
        self._terminal = os.ttyname(terminal)
        _stop_echo(terminal)
        termios.tcsetwinsize(terminal, _ROWS_AND_COLUMNS)
        self._input = os.open(self._terminal, os.O_RDWR | os.O_NONBLOCK | os.O_NOCTTY)
        # The first terminal that a new session opens becomes its controlling terminal, so opening
        # it here makes /dev/tty work.
        steps = (f": <{self._terminal}", "ulimit -c 0", f"ulimit -f {_LARGEST_FILE // _BLOCK}")
        access = launch.access
        if access:
            access = access._replace(writable=[*access.writable, Path(self._terminal)])
        try:
            self._child = start(
                in_limits(launch.command, *steps),
                access,
                stdin=terminal,
                stdout=terminal,
                stderr=terminal,
                cwd=launch.folder,
                env=launch.environment,
                start_new_session=True,
            )
        except OSError as error:
            self._close()
            raise NotUnderstood(f"cannot run {launch.command[0]}: {cause_of(error)}") from error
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
        """Wait up to `seconds` for output, and return it as soon as any arrives, or else b""."""
        output = b""
        with suppress(OSError):
            # A terminal hands over only 4 KiB at a time, and a flood is cheaper in larger pieces.
            while len(output) < _LARGEST_PIECE and self._has_output(0 if output else seconds):
                if not (piece := os.read(self._keyboard, _LARGEST_PIECE)):
                    break
                output += piece
        return output

    def _has_output(self, seconds: float) -> bool:
        """Whether there is output to read within `seconds`."""
        return bool(select.select([self._keyboard], [], [], seconds)[0])

    def offer(self, line: str, seconds: float) -> bool:
        """Type a line, and return whether the program read it within `seconds`.

        An unread line is removed from the terminal, so that it cannot answer a later question.
        """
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
        """Whether the program is known to be inside a `read` call on its terminal."""
        # Linux allows one reader of a terminal at a time. While the program is reading, even our
        # own read of 0 bytes fails with EAGAIN.
        try:
            os.read(self._input, 0)
        except OSError as error:
            return sys.platform == "linux" and error.errno == errno.EAGAIN
        return False

    def waits_for_terminal(self) -> bool | None:
        """Whether the program is waiting for input by any call, such as `poll`; None if unknown."""
        return waits_for(self._terminal, map(Path, self._threads()))

    def exit_status(self) -> int | None:
        """Return the exit status, or -N if signal N ended the program, or None if it is running."""
        return self._child.poll()

    def _threads(self) -> Iterator[str]:
        """Yield the folder in /proc of each thread of the program and of its children."""
        pending = [self._child.pid]
        while pending:
            tasks = f"/proc/{pending.pop()}/task"
            with suppress(OSError):
                for number in os.listdir(tasks):
                    yield f"{tasks}/{number}"
                    pending += map(int, _words_of(f"{tasks}/{number}/children"))

    def is_busy(self) -> bool:
        """Whether the program is known to be running (R), or waiting for the disk (D)."""
        states = (_words_of(f"{thread}/stat")[:1] for thread in self._threads())
        return any(state in ([b"R"], [b"D"]) for state in states)

    def seconds_queued(self) -> float:
        """Return how long the program is known to have waited for a free processor."""
        # The second number in schedstat is that time, in nanoseconds.
        schedules = (_words_of(f"{thread}/schedstat") for thread in self._threads())
        return max((int(words[1]) for words in schedules if words), default=0) / 1e9

    def excess(self) -> str:
        """Say which limit on processes, memory or files is exceeded, or return "" if none is.

        Processes and memory are known only on Linux.
        """
        processes = {thread.partition("/task/")[0] for thread in self._threads()}
        if len(processes) > _MOST_PROCESSES:
            return f"starts too many processes; it was ended at {_MOST_PROCESSES}"
        # The second number in statm counts the pages that are really in memory.
        memories = (_words_of(f"{process}/statm") for process in processes)
        pages = sum(int(words[1]) for words in memories if words)
        if pages * resource.getpagesize() > _MOST_MEMORY:
            return f"takes too much memory; it was ended at {_MOST_MEMORY // MEBIBYTE:,} MiB"
        sizes = list(islice(_sizes_under(self._writable), _MOST_FILES + 1))
        if len(sizes) > _MOST_FILES:
            return f"makes too many files; it was ended at {_MOST_FILES:,}"
        if sum(sizes) > _MOST_ON_DISK:
            return f"writes too much to files; it was ended at {_MOST_ON_DISK // MEBIBYTE} MiB"
        return ""
