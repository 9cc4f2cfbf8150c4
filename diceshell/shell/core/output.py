"""The shell's output: results go to standard output, and messages to standard error."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TextIO, cast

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


def _point_nowhere(stream: TextIO) -> None:
    """Send whatever is written to a stream from now on to the null device."""
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())


class _ForgivingStream:
    """Stands in for a stream, and throws its output away once its pipe is closed."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self.was_closed = False

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def _attempt(self, action: Callable[[], object]) -> None:
        try:
            action()
        except BrokenPipeError:
            self.was_closed = True
            _point_nowhere(self._stream)

    def write(self, text: str) -> None:
        self._attempt(lambda: self._stream.write(text))

    def flush(self) -> None:
        self._attempt(self._stream.flush)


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

    def drop_results(self) -> None:
        """Stop printing results, so that no later flush can fail again."""
        _point_nowhere(self.results)

    @contextmanager
    def outlasting_its_reader(self) -> Iterator[None]:
        """Put off the BrokenPipeError of a closed pipe until the end of the block."""
        results, forgiving = self.results, _ForgivingStream(self.results)
        self.results = cast(TextIO, forgiving)
        try:
            yield
        finally:
            self.results = results
            forgiving.flush()
        if forgiving.was_closed:
            raise BrokenPipeError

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
        # Messages are never the point of a command, so a closed pipe for them stops nothing.
        messages = _ForgivingStream(self.messages)
        messages.write(f"{colour}{line}{_PLAIN}\n" if self._colour else f"{line}\n")
        messages.flush()
        if self.copy is not None:
            self.copy(f"{line}\n")
