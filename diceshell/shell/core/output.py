"""The shell's output: results go to standard output, and messages to standard error."""

import os
from collections.abc import Callable
from typing import TextIO

from diceshell.common.errors import DiceError, cause_of
from diceshell.common.reading import printable
from diceshell.render.layout import Screen

_RED, _DIM, _PLAIN = "\x1b[31m", "\x1b[2m", "\x1b[0m"


def is_capable_terminal(stream: TextIO) -> bool:
    """Whether a stream is a terminal that understands escape codes."""
    return stream.isatty() and os.environ.get("TERM", "").lower() not in ("dumb", "unknown")


def terminal_width(stream: TextIO) -> int:
    """Return a terminal's columns, or the usual number for anything else."""
    try:
        return os.get_terminal_size(stream.fileno()).columns or Screen().width
    except OSError:
        return Screen().width


def error_line(error: Exception) -> str:
    """Write an error as the user sees it: one line, even if nobody foresaw it."""
    if isinstance(error, DiceError):
        message = str(error)
    elif isinstance(error, OSError):
        message = cause_of(error)
    else:
        message = f"a fault in diceshell stopped this command; please report it: {error!r}"
    return f"error: {printable(message)}"


class Output:
    """The shell's two streams. While `copy` is set, it is given all that is shown."""

    def __init__(self, results: TextIO, messages: TextIO) -> None:
        self.results = results
        self.messages = messages
        self.copy: Callable[[str], None] | None = None
        self._colour = False

    def use_colour(self) -> None:
        """Colour the messages, if that can be seen and is welcome."""
        self._colour = is_capable_terminal(self.messages) and not os.environ.get("NO_COLOR")

    @property
    def screen(self) -> Screen:
        """The room for charts and prose; a recording gets that of a replay."""
        if self.copy is not None:
            return Screen()
        encodable = "▏".encode(self.results.encoding or "utf-8", "ignore") != b""
        return Screen(terminal_width(self.results), encodable and os.environ.get("TERM") != "dumb")

    def write(self, text: str) -> None:
        """Print a result, which brings its own line ends."""
        self.results.write(text)
        if self.copy is not None:
            self.copy(text)

    def write_json(self, document: object) -> None:
        """Print one JSON document."""
        import json

        self.write(json.dumps(document, indent=2) + "\n")

    def note(self, text: str) -> None:
        """Print a line that confirms or explains."""
        self._message(printable(text), _DIM)

    def warn(self, text: str) -> None:
        """Print a line about something that went wrong but stops nothing."""
        self._message(f"warning: {printable(text)}", _RED)

    def error(self, error: Exception) -> None:
        """Print the line of an error."""
        self._message(error_line(error), _RED)

    def interrupted(self, interrupt: KeyboardInterrupt) -> None:
        """Say what Ctrl-C stopped, over the `^C` that a terminal echoes."""
        self.results.flush()
        if self.messages.isatty():
            self.messages.write("\r")
        self.note(str(interrupt) or "Stopped.")

    def _message(self, line: str, colour: str) -> None:
        """Print a line on standard error, after the results so far."""
        self.results.flush()
        self.messages.write(f"{colour}{line}{_PLAIN}\n" if self._colour else f"{line}\n")
        self.messages.flush()
        if self.copy is not None:
            self.copy(f"{line}\n")
