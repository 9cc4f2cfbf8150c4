"""Sends input to a replayed shell and reads its output, using pexpect.

On POSIX the shell runs on a pseudo-terminal (`Terminal`), and on Linux it also starts warm. Windows
has no terminal that pexpect can use, so there it runs behind `Pipes`. pexpect is imported inside
the methods to keep start-up fast.
"""

import sys
import time
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

from diceshell.common.errors import DiceError, cause_of
from diceshell.transcript.protocol import TYPING_STARTS

# -P keeps Python from importing a transcript's own files.
_SHELL = (sys.executable, "-P", "-m", "diceshell")
_SIZE = (24, 80)
_MOST_BYTES_A_READ = 2**16
_PASTE = "\x1b[200~{}\x1b[201~"
_POLL_SECONDS = 0.002


def _cannot_start(error: OSError) -> DiceError:
    return DiceError(f"cannot start a shell: {cause_of(error)}")


class Connection(ABC):
    """A two-way connection to a running shell.

    Attributes:
        listening_mark: The escape sequence that the shell prints when it is ready for a line.
        ended: Whether the shell has exited and all of its output has been read.
    """

    listening_mark: str
    ended = False

    @staticmethod  # noqa: B027
    def warm_up(environment: dict[str, str]) -> None:
        """Get ready to start shells with these environment variables, if that needs anything."""

    @abstractmethod
    def read(self, seconds: float) -> bytes:
        """Return any new output, or b"" if there is none. Wait for at most about `seconds`."""

    @abstractmethod
    def send_line(self, line: str) -> None:
        """Type a line and press Enter. If the shell has just exited, the line is dropped."""

    @abstractmethod
    def send_tab(self, text: str) -> None:
        """Type some text and press Tab. The shell prints what Tab did, and starts a new line."""

    @abstractmethod
    def close(self) -> None:
        """End the shell, whatever it is doing."""


class Terminal(Connection):
    """A shell on a pseudo-terminal, where it draws the same prompt as for a person."""

    # The prompt turns bracketed paste on once it is listening. Keys sent earlier may be lost.
    listening_mark = "\x1b[?2004h"

    def __init__(self, arguments: list[str], environment: dict[str, str], folder: Path) -> None:
        """Start a shell with these arguments, environment variables and working folder."""
        try:
            self._child = self._start(arguments, environment, folder)
        except OSError as error:
            raise _cannot_start(error) from error

    def _start(self, arguments: list[str], environment: dict[str, str], folder: Path) -> Any:
        """Start the shell as a new process, and return pexpect's handle on it."""
        from diceshell.transcript.terminal_process import TerminalProcess

        return TerminalProcess([*_SHELL, *arguments], environment, folder, _SIZE)

    def read(self, seconds: float) -> bytes:
        """Return new output as soon as there is any, or b"" after `seconds`."""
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

    def send_tab(self, text: str) -> None:
        """Paste the text, and press the real key."""
        with suppress(OSError):
            self._child.send(f"{_PASTE.format(text)}\t".encode())

    def close(self) -> None:
        """Kill the shell and every process in its process group."""
        self._child.close()


class WarmTerminal(Terminal):
    """The same, but the shell is a copy of a process that has already done the imports."""

    @staticmethod
    def warm_up(environment: dict[str, str]) -> None:
        """Start that process. If it cannot start, the first shell will say why."""
        from diceshell.transcript.warm_process import server_for

        with suppress(OSError):
            server_for(environment)

    def _start(self, arguments: list[str], environment: dict[str, str], folder: Path) -> Any:
        from diceshell.transcript.warm_process import WarmProcess

        return WarmProcess(arguments, environment, folder, _SIZE)


class Pipes(Connection):
    """A shell that reads plain lines from one pipe, and writes stdout and stderr to another."""

    listening_mark = TYPING_STARTS

    def __init__(self, arguments: list[str], environment: dict[str, str], folder: Path) -> None:
        from pexpect.popen_spawn import PopenSpawn

        try:
            child = PopenSpawn([*_SHELL, *arguments], cwd=str(folder), env=environment)
        except OSError as error:
            raise _cannot_start(error) from error
        # Typed loosely, because the stubs cannot tell that the process has both its pipes.
        self._child = cast(Any, child)

    def read(self, seconds: float) -> bytes:
        """Return the output that has arrived since the last read, without waiting for more."""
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

    def send_tab(self, text: str) -> None:
        """Write a line that ends in a tab, since a pipe has no keys."""
        self.send_line(f"{text}\t")

    def close(self) -> None:
        """End the shell, and close the pipes."""
        process = self._child.proc
        process.kill()
        process.wait()
        process.stdin.close()
        # PopenSpawn reads in a background thread, so the pipe must stay open until end of file.
        while not self.ended:
            self.read(seconds=1)
        process.stdout.close()
