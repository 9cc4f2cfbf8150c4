"""Starts a program on a pseudo-terminal of its own, for pexpect to drive. This needs POSIX.

`pexpect.spawn` is not used, because it forks and then runs Python code in the copy. That can
deadlock if the process has other threads, as a pytest worker has, and Python warns of it.
"""

import os
import signal
import subprocess
import sys
import termios
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from pexpect.fdpexpect import fdspawn

# This runs first in the new process. It makes the terminal the process's own, so that Ctrl-C and a
# hang-up reach it, and then turns into the program.
_LAUNCHER = "import os, sys; os.login_tty(0); os.execvp(sys.argv[1], sys.argv[1:])"


@contextmanager
def new_terminal(size: tuple[int, int]) -> Iterator[tuple[int, int]]:
    """Open a pseudo-terminal of so many rows and columns, and yield our end and the program's.

    Start the program in the `with` block. Afterwards our end stays open, unless the block failed.
    """
    ours, theirs = os.openpty()
    try:
        termios.tcsetwinsize(theirs, size)
        yield ours, theirs
    except BaseException:
        os.close(ours)
        raise
    finally:
        os.close(theirs)


class TerminalProcess(fdspawn):  # type: ignore[type-arg]
    """A running program, which is typed into with `send` and read with pexpect's methods.

    Attributes:
        process: The program's process.
    """

    def __init__(
        self,
        command: Sequence[str],
        environment: Mapping[str, str],
        folder: Path,
        size: tuple[int, int],
    ) -> None:
        """Start a program.

        Args:
            command: The program and its arguments.
            environment: All of its environment variables.
            folder: Its working folder.
            size: The terminal's rows and columns.
        """
        with new_terminal(size) as (ours, theirs):
            self.process = subprocess.Popen(
                [sys.executable, "-I", "-S", "-c", _LAUNCHER, *command],
                stdin=theirs,
                stdout=theirs,
                stderr=theirs,
                cwd=folder,
                env=environment,
                start_new_session=True,
            )
        super().__init__(ours, use_poll=True)

    def hang_up(self) -> None:
        """Close the terminal, as closing its window would."""
        super().close()

    def close(self) -> None:
        """Kill the program and every process in its process group, and close the terminal."""
        if self.process.returncode is None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
        self.hang_up()
