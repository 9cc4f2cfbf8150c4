"""Starts a real shell, types into it, and returns what it prints.

`start_shell` starts the shell and returns a `Connection` to it. A `Driver` then uses that
connection to type commands and collect their output.
"""

import os
import sys
import time
from contextlib import AbstractContextManager, closing
from pathlib import Path
from threading import Event
from typing import NamedTuple

from diceshell.common.errors import DiceError
from diceshell.common.folders import cache_folder
from diceshell.common.limits import MAX_TRANSCRIPT, MEBIBYTE
from diceshell.common.reading import printable
from diceshell.transcript.connections import Connection, Pipes, Terminal, WarmTerminal
from diceshell.transcript.format import NO_LINE_END, TAB, ends_in_tab
from diceshell.transcript.protocol import (
    DRAWINGS_VARIABLE,
    MARK_CLOSES,
    MARK_OPENS,
    OUTPUT_STARTS,
    QUESTION,
    REPLAY_FLAG,
    SHELL_ENDS,
)

_CONNECTIONS: dict[str, type[Terminal | Pipes]] = {"linux": WarmTerminal, "win32": Pipes}
CONNECTION = _CONNECTIONS.get(sys.platform, Terminal)
"""The kind of connection that replays use on this operating system."""

_START_SECONDS = 60
# In seconds. A replay that is abandoned stops within this time.
_LONGEST_READ = 0.1
_TRACEBACK = "Traceback (most recent call last):"
_MOST_LAST_WORDS = 10_000
_LAST_LINES = 5


def _environment() -> dict[str, str]:
    """Return the environment of a replayed shell, in which its output is repeatable."""
    inherited = {
        name: value for name, value in os.environ.items() if not name.startswith("PROMPT_TOOLKIT_")
    }
    return inherited | {
        "TERM": "xterm",
        "NO_COLOR": "1",
        "PYTHON_COLORS": "0",
        "PROMPT_TOOLKIT_NO_CPR": "1",
        "PYTHONUTF8": "1",
        "PYTHONIOENCODING": "utf-8",
        "PYTHONPATH": os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path),
        "DICESHELL_CACHE": str(cache_folder()),
    }


def warm_up() -> None:
    """Begin any work that lets `start_shell` finish sooner, and return without waiting for it."""
    CONNECTION.warm_up(_environment())


def start_shell(folder: Path, drawings: Path) -> AbstractContextManager[Connection]:
    """Start a shell for a replay, with a fixed seed and settings so that its output is repeatable.

    Use the result in a `with` statement. The shell is killed when the block ends.

    Args:
        folder: The shell's working folder. Its commands cannot use files outside this folder.
        drawings: The folder in which the shell puts a copy of each picture that it draws.
    """
    environment = _environment() | {DRAWINGS_VARIABLE: str(drawings)}
    return closing(CONNECTION(["--seed", "0", REPLAY_FLAG], environment, folder))


class ShellOutput(NamedTuple):
    """The shell's response to one typed line.

    Attributes:
        lines: The lines that it printed.
        question: The question that it then asked, or None if the command has finished.
    """

    lines: list[str]
    question: str | None


def _ended_early(last_words: str) -> DiceError:
    """Build the error for a shell that ended in the middle of its work, given its last output.

    A replayed shell does that after an internal fault, so no wildcard can match the fault, and no
    update can save it.
    """
    _, heading, frames = last_words[-_MOST_LAST_WORDS:].partition(_TRACEBACK)
    if heading:
        lines = ["a fault in diceshell stopped this command", *(heading + frames).splitlines()]
    else:
        lines = ["the shell died", *last_words[-_MOST_LAST_WORDS:].splitlines()[-_LAST_LINES:]]
    return DiceError("\n".join(lines))


class Driver:
    """Types lines into one shell, and collects the output of each.

    It never sleeps for a guessed time. It waits for the marks described in `protocol.py`.
    """

    def __init__(self, connection: Connection, timeout: float, abandoned: Event) -> None:
        """Allow each command `timeout` seconds. Another thread sets `abandoned` to stop it."""
        self._connection = connection
        self._abandoned = abandoned
        self._timeout = timeout
        self._unread = bytearray()
        self._has_quit = False

    def _until(self, mark: str, deadline: float) -> str:
        """Read up to the next `mark`, and return the text before it.

        Raise DiceError if the shell exits first, if there is too much output, or if `deadline`, a
        `time.monotonic()` value, passes.
        """
        wanted = mark.encode()
        at = self._unread.find(wanted)
        while at < 0 and not self._connection.ended:
            if self._abandoned.is_set():
                raise DiceError("the replay was stopped")
            if time.monotonic() > deadline:
                raise DiceError(f"timed out after {self._timeout:g} seconds; see --timeout")
            if len(self._unread) > MAX_TRANSCRIPT:
                raise DiceError(f"printed more than {MAX_TRANSCRIPT // MEBIBYTE} MiB")
            # Only the new bytes need searching, and the few before them where a mark may start.
            searched = max(0, len(self._unread) - len(wanted))
            self._unread += self._connection.read(min(_LONGEST_READ, deadline - time.monotonic()))
            at = self._unread.find(wanted, searched)
        if at < 0:
            raise _ended_early(self._unread.decode(errors="replace"))
        text = self._unread[:at].decode(errors="replace")
        del self._unread[: at + len(wanted)]
        return text

    def _type(self, line: str) -> None:
        """Type a line and press Enter, or press Tab if the line ends in `<Tab>`."""
        if not ends_in_tab(line):
            self._connection.send_line(printable(line))
        elif ends_in_tab(text := line[: -len(TAB)]):
            raise DiceError(f"a line presses {TAB} only once, at its end")
        else:
            self._connection.send_tab(printable(text))

    def enter(self, line: str) -> ShellOutput:
        """Type a line, and return the output once the command finishes or asks a question."""
        if self._has_quit:
            raise DiceError("the shell had already ended")
        self._until(self._connection.listening_mark, time.monotonic() + _START_SECONDS)
        deadline = time.monotonic() + self._timeout
        self._type(line)
        self._until(OUTPUT_STARTS, deadline)
        output = self._until(MARK_OPENS, deadline).replace("\r\n", "\n")
        mark = self._until(MARK_CLOSES, deadline)
        self._has_quit = MARK_OPENS + mark + MARK_CLOSES == SHELL_ENDS
        question = mark.removeprefix(QUESTION) if mark.startswith(QUESTION) else None
        *lines, unfinished = output.split("\n")
        return ShellOutput([*lines, unfinished + NO_LINE_END] if unfinished else lines, question)
