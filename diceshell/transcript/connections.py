"""Carries bytes to and from a replayed shell, through pexpect.

POSIX gives the shell a real `Terminal`. Windows has no pseudo-terminals that pexpect can use, so
there it gets `Pipes`. pexpect would slow the start, so it is imported only once it is needed.
"""

import os
import signal
import time
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

from diceshell.common.errors import DiceError, cause_of
from diceshell.transcript.protocol import TYPING_STARTS

_ROWS = 24
_COLUMNS = 80
_MOST_BYTES_A_READ = 2**16
_PASTE = "\x1b[200~{}\x1b[201~"
_POLL_SECONDS = 0.002


class Connection(ABC):
    """The way to a running shell.

    Attributes:
        listening_mark: What the shell prints when it is ready for a line.
        ended: Whether the shell has ended, and all that it printed has been read.
    """

    listening_mark: str
    ended = False

    @abstractmethod
    def read(self, seconds: float) -> bytes:
        """Return what has been printed, which may be nothing. Wait at most about `seconds`."""

    @abstractmethod
    def send_line(self, line: str) -> None:
        """Type a line, and Enter. A line for a shell that has just ended is dropped."""

    @abstractmethod
    def close(self) -> None:
        """End the shell, whatever it is doing."""


class Terminal(Connection):
    """A shell on a pseudo-terminal, where it draws the same prompt as for a person."""

    # The prompt turns bracketed paste on once it is listening. Keys sent earlier may be lost.
    listening_mark = "\x1b[?2004h"

    def __init__(self, command: list[str], environment: dict[str, str], folder: Path) -> None:
        import pexpect

        program, *arguments = command
        try:
            child = pexpect.spawn(
                program,
                arguments,
                cwd=str(folder),
                env=environment,
                dimensions=(_ROWS, _COLUMNS),
                use_poll=True,
            )
        except (pexpect.ExceptionPexpect, OSError) as error:
            cause = getattr(error, "strerror", None) or "it was not found, or is not executable"
            raise DiceError(f"cannot run {program}: {cause.lower()}") from error
        # Typed loosely, because the stubs leave out ptyproc.
        self._child = cast(Any, child)
        # pexpect would otherwise sleep before each send, and after closing.
        self._child.delaybeforesend = None
        self._child.ptyproc.delayafterclose = 0

    def read(self, seconds: float) -> bytes:
        """Return what is printed within `seconds`, as soon as there is any."""
        import pexpect

        try:
            return bytes(self._child.read_nonblocking(_MOST_BYTES_A_READ, max(0, seconds)))
        except pexpect.EOF:
            self.ended = True
        except pexpect.TIMEOUT:
            pass
        return b""

    def send_line(self, line: str) -> None:
        """Paste the line, so that the prompt does not redraw itself for each key."""
        with suppress(OSError):
            self._child.send(f"{_PASTE.format(line)}\r".encode())

    def close(self) -> None:
        """End the shell's whole process group."""
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._child.pid, signal.SIGKILL)
        self._child.wait()
        self._child.close()


class Pipes(Connection):
    """A shell that reads plain lines from one pipe, and prints both its streams into another."""

    listening_mark = TYPING_STARTS

    def __init__(self, command: list[str], environment: dict[str, str], folder: Path) -> None:
        from pexpect.popen_spawn import PopenSpawn

        try:
            child = PopenSpawn(command, cwd=str(folder), env=environment)
        except OSError as error:
            raise DiceError(f"cannot run {command[0]}: {cause_of(error)}") from error
        # Typed loosely, because the stubs cannot tell that the process has both its pipes.
        self._child = cast(Any, child)

    def read(self, seconds: float) -> bytes:
        """Return what has been printed so far."""
        import pexpect

        try:
            data = bytes(self._child.read_nonblocking(_MOST_BYTES_A_READ, seconds))
        except pexpect.EOF:
            self.ended = True
            return b""
        if not data:
            # PopenSpawn never waits for output, so asking again at once would keep a core busy.
            time.sleep(_POLL_SECONDS)
        return data

    def send_line(self, line: str) -> None:
        """Write the line into the shell's standard input."""
        with suppress(OSError):
            self._child.send(f"{line}\n".encode())

    def close(self) -> None:
        """End the shell, and close the pipes."""
        process = self._child.proc
        process.kill()
        process.wait()
        process.stdin.close()
        # PopenSpawn reads in a thread, which needs the pipe until it has come to the end.
        while not self.ended:
            self.read(seconds=1)
        process.stdout.close()
