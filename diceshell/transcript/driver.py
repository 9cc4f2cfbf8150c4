"""Types into a real shell on a pseudo-terminal, through pexpect, and returns what it prints.

`Terminal` carries the bytes, `start_shell` puts a shell on one, and `Driver` holds the
conversation. pexpect would slow the start, so it is imported only once a terminal is needed.
"""

import os
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, Self, cast

from diceshell.common.cache import cache_folder
from diceshell.common.errors import DiceError, require_terminals
from diceshell.common.limits import MAX_TRANSCRIPT, MEBIBYTE
from diceshell.common.reading import printable
from diceshell.transcript.protocol import (
    DRAWINGS_VARIABLE,
    MARK_CLOSES,
    MARK_OPENS,
    OUTPUT_STARTS,
    QUESTION,
    REPLAY_FLAG,
)

_ROWS = 24
_COLUMNS = 80
_MOST_BYTES_A_READ = 2**16
_START_SECONDS = 60
# The prompt turns bracketed paste on once it is listening. Keys sent earlier may be lost.
_LISTENING = "\x1b[?2004h"
_PASTE = "\x1b[200~{}\x1b[201~"


class Terminal:
    """A running shell. Leaving the `with` block ends it and everything that it started."""

    def __init__(self, command: list[str], environment: dict[str, str], folder: Path) -> None:
        require_terminals()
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
        self.ended = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        """End the shell's whole process group."""
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._child.pid, signal.SIGKILL)
        self._child.wait()
        self._child.close()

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

    def send(self, keys: str) -> None:
        """Type. Keys for a shell that has just ended are dropped."""
        with suppress(OSError):
            self._child.send(keys.encode())


def start_shell(folder: Path, drawings: Path) -> Terminal:
    """Start a shell that is confined to `folder` and behaves the same for everyone.

    It puts a copy of each picture that it draws in the folder `drawings`.
    """
    inherited = {
        name: value for name, value in os.environ.items() if not name.startswith("PROMPT_TOOLKIT_")
    }
    environment = inherited | {
        "TERM": "xterm",
        "NO_COLOR": "1",
        "PROMPT_TOOLKIT_NO_CPR": "1",
        "PYTHONUTF8": "1",
        "PYTHONIOENCODING": "utf-8",
        "PYTHONPATH": os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path),
        "DICESHELL_CACHE": str(cache_folder()),
        DRAWINGS_VARIABLE: str(drawings),
    }
    # -P keeps Python from importing a transcript's own files.
    command = [sys.executable, "-P", "-m", "diceshell", "--seed", "0", REPLAY_FLAG]
    return Terminal(command, environment, folder)


class Reply(NamedTuple):
    """The lines printed, and the question that followed them, if any."""

    lines: list[str]
    question: str | None


class Driver:
    """A conversation with one shell, which waits on its marks and never sleeps."""

    def __init__(self, terminal: Terminal, timeout: float) -> None:
        self._terminal = terminal
        self._timeout = timeout
        self._unread = bytearray()

    def _until(self, mark: str, deadline: float) -> str:
        """Return what is printed before `mark`, or before the shell ends."""
        wanted = mark.encode()
        at = self._unread.find(wanted)
        while at < 0 and not self._terminal.ended:
            if time.monotonic() > deadline:
                raise DiceError(f"timed out after {self._timeout:g} seconds; see --timeout")
            if len(self._unread) > MAX_TRANSCRIPT:
                raise DiceError(f"printed more than {MAX_TRANSCRIPT // MEBIBYTE} MiB")
            # Only the new bytes need searching, and the few before them where a mark may start.
            searched = max(0, len(self._unread) - len(wanted))
            self._unread += self._terminal.read(deadline - time.monotonic())
            at = self._unread.find(wanted, searched)
        if at < 0:
            at = len(self._unread)
        text = self._unread[:at].decode(errors="replace")
        del self._unread[: at + len(wanted)]
        return text

    def enter(self, line: str) -> Reply:
        """Type a line, and wait until the shell wants the next."""
        last_words = self._until(_LISTENING, time.monotonic() + _START_SECONDS)
        if self._terminal.ended:
            raise DiceError(f"the shell had already ended {printable(last_words[-300:])}".strip())
        deadline = time.monotonic() + self._timeout
        self._terminal.send(_PASTE.format(printable(line)) + "\r")
        self._until(OUTPUT_STARTS, deadline)
        output = self._until(MARK_OPENS, deadline).replace("\r\n", "\n")
        mark = self._until(MARK_CLOSES, deadline)
        question = mark.removeprefix(QUESTION) if mark.startswith(QUESTION) else None
        lines = output.removesuffix("\n").split("\n") if output else []
        return Reply(lines, question)
