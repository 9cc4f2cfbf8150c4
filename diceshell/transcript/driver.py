"""Types into a real shell on a pseudo-terminal, and returns exactly what it prints."""

import os
import sys
import time
from pathlib import Path
from typing import NamedTuple

from diceshell.common.cache import cache_folder
from diceshell.common.errors import DiceError
from diceshell.common.limits import MAX_TRANSCRIPT, MEBIBYTE
from diceshell.common.reading import printable
from diceshell.terminal import Terminal
from diceshell.transcript.marks import MARK_CLOSES, MARK_OPENS, OUTPUT_STARTS, QUESTION, REPLAY_FLAG

# The prompt turns bracketed paste on once it is listening. Keys sent earlier may be lost.
_LISTENING = "\x1b[?2004h"
_PASTE = "\x1b[200~{}\x1b[201~"
_START_SECONDS = 60


class Reply(NamedTuple):
    """The lines printed, and the question that followed them, if any."""

    lines: list[str]
    question: str | None


def start_shell(folder: Path) -> Terminal:
    """Start a shell that is confined to `folder` and behaves the same for everyone."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("PROMPT_TOOLKIT_")}
    environment = inherited | {
        "TERM": "xterm",
        "NO_COLOR": "1",
        "PROMPT_TOOLKIT_NO_CPR": "1",
        "PYTHONUTF8": "1",
        "PYTHONIOENCODING": "utf-8",
        "PYTHONPATH": os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path),
        "DICESHELL_CACHE": str(cache_folder()),
    }
    # -P keeps Python from importing a transcript's own files.
    command = [sys.executable, "-P", "-m", "diceshell", "--seed", "0", REPLAY_FLAG]
    return Terminal(command, environment, folder)


class Driver:
    """A conversation with one shell, which waits on its marks and never sleeps."""

    def __init__(self, terminal: Terminal, timeout: float) -> None:
        self._terminal = terminal
        self._timeout = timeout
        self._unread = bytearray()

    def _until(self, mark: str, deadline: float) -> str:
        """Return what is printed before `mark`, or before the shell ends."""
        wanted, searched = mark.encode(), 0
        while (at := self._unread.find(wanted, searched)) < 0 and not self._terminal.ended:
            if time.monotonic() > deadline:
                raise DiceError(f"timed out after {self._timeout:g} seconds; see --timeout")
            if len(self._unread) > MAX_TRANSCRIPT:
                raise DiceError(f"printed more than {MAX_TRANSCRIPT // MEBIBYTE} MiB")
            searched = max(0, len(self._unread) - len(wanted))
            self._unread += self._terminal.read(deadline - time.monotonic())
        at = len(self._unread) if at < 0 else at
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
        return Reply(output.removesuffix("\n").split("\n") if output else [], question)
