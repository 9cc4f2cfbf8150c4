"""Prints the shell's output: results on standard output, and messages on standard error.

Here a "person" is someone at the interactive prompt, as opposed to a script or a replay. Only a
person's output is coloured and fitted to the window.
"""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Protocol, TextIO, cast

from diceshell.common.errors import DiceError, cause_of
from diceshell.common.reading import printable
from diceshell.common.streams import enable_escape_codes, is_terminal
from diceshell.render.colour import highlight, paint
from diceshell.render.fitting import wrap_lines
from diceshell.render.layout import Screen

_CLEAR_SCREEN = "\x1b[H\x1b[2J"
# The rows that output cannot use: one for the command itself, and one for the next prompt.
_PROMPT_ROWS = 2


def is_capable_terminal(stream: TextIO) -> bool:
    """Whether a stream is a terminal on which the prompt can be drawn."""
    return is_terminal(stream) and os.environ.get("TERM", "").lower() not in ("dumb", "unknown")


def _takes_escape_codes(stream: TextIO) -> bool:
    return is_capable_terminal(stream) and enable_escape_codes(stream)


def _takes_colour(stream: TextIO) -> bool:
    return _takes_escape_codes(stream) and not os.environ.get("NO_COLOR")


def terminal_size(stream: TextIO) -> tuple[int, int | None]:
    """Return a terminal's columns and rows, or the default width and None for any other stream."""
    try:
        columns, rows = os.get_terminal_size(stream.fileno())
    except OSError:
        return Screen().width, None
    return columns or Screen().width, rows or 24


def error_line(error: Exception) -> str:
    """Format an exception as the single `error: ...` line that the user sees, even for a bug."""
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
    """Wraps a stream so that a closed pipe discards the output instead of raising an error."""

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


class Person(Protocol):
    """What the output needs to know about a person's prompt."""

    def player_names(self) -> Sequence[str]:
        """Return the names to colour."""

    def panel_rows(self) -> int:
        """Return how many rows the board and the toolbar take."""


class Output:
    """Prints results and messages.

    Attributes:
        results: The stream for results, normally standard output.
        messages: The stream for errors, warnings and notes, normally standard error.
        copy: Set by the recorder during a recording. It is called with all the text that belongs in
            the transcript.
    """

    def __init__(self, results: TextIO, messages: TextIO) -> None:
        self.results = results
        self.messages = messages
        self.copy: Callable[[str], None] | None = None
        self._person: Person | None = None

    def attach_person(self, person: Person) -> None:
        """From now on, colour the output, and fit it to a person's window."""
        self._person = person

    @property
    def has_person(self) -> bool:
        """Whether the output goes to a person at the prompt, and not to a script or a replay."""
        return self._person is not None

    @property
    def window(self) -> Screen:
        """The size of the whole terminal, or the default width and no height if there is none."""
        width, height = terminal_size(self.results)
        encodable = "▏".encode(self.results.encoding or "utf-8", "ignore") != b""
        return Screen(width, encodable and os.environ.get("TERM") != "dumb", height)

    @property
    def screen(self) -> Screen:
        """The space available for a command's output.

        At a person's prompt, this is the window minus the board, the toolbar and the prompt.
        Elsewhere the height is unlimited. A recording gets the default size, as its replay will.
        """
        if self.copy is not None:
            return Screen()
        window = self.window
        if self._person is None or window.height is None:
            return window._replace(height=None)
        return window._replace(height=window.height - self._person.panel_rows() - _PROMPT_ROWS)

    def write(self, text: str) -> None:
        """Print a result, and copy it to any recording. No newline is added."""
        self.show(text)
        if self.copy is not None:
            self.copy(text)

    def show(self, text: str) -> None:
        """Print text without recording it. For a person, it is wrapped and coloured."""
        if self._person is not None and is_terminal(self.results):
            text = wrap_lines(text, self.window.width)
            if _takes_colour(self.results):
                text = highlight(text, self._person.player_names())
        self.results.write(text)

    def write_report(self, text: str) -> None:
        """Print a result as `write` does, but in colour on any terminal, also for a tool."""
        if self._person is None and self.copy is None and _takes_colour(self.results):
            text = highlight(text, [])
        self.write(text)

    def clear_screen(self) -> None:
        """Clear a person's window."""
        if self.has_person and _takes_escape_codes(self.results):
            self.results.write(_CLEAR_SCREEN)

    def drop_results(self) -> None:
        """Redirect results to the null device, so that a broken stream causes no more errors."""
        _point_nowhere(self.results)

    @contextmanager
    def ignoring_closed_pipe(self) -> Iterator[None]:
        """Let the block finish even if the output pipe closes, then raise BrokenPipeError."""
        results = self.results
        forgiving = _ForgivingStream(results)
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
        self.write_data(json.dumps(document, indent=2) + "\n")

    def write_data(self, text: str) -> None:
        """Print a result for another program to read, which is never wrapped or coloured."""
        self.results.write(text)
        if self.copy is not None:
            self.copy(text)

    def tell_person(self, text: str) -> None:
        """Print a note only at a person's prompt, and leave it out of any recording.

        This is for notes about the user's own files, which a script or a replay does not have.
        """
        if self.has_person:
            self._show_message(printable(text), "quiet")

    def note(self, text: str) -> None:
        """Print a line that confirms or explains."""
        self._message(printable(text), "quiet")

    def remark(self, text: str) -> None:
        """Print a note that is meant to catch the eye."""
        self._message(printable(text), "doubt")

    def warn(self, text: str) -> None:
        """Print a warning about a problem that does not stop the command."""
        self._message(f"warning: {printable(text)}", "bad")

    def error(self, error: Exception) -> None:
        """Print an exception as one `error: ...` line."""
        self._message(error_line(error), "bad")

    def interrupted(self, interrupt: KeyboardInterrupt) -> None:
        """Print what Ctrl-C stopped, overwriting the `^C` that a terminal echoes."""
        self.results.flush()
        if is_terminal(self.messages):
            self.messages.write("\r")
        self.note(str(interrupt) or "Stopped.")

    def _message(self, line: str, role: str) -> None:
        """Print a line on standard error in the colour for `role`, and record it."""
        self._show_message(line, role)
        if self.copy is not None:
            self.copy(f"{line}\n")

    def _show_message(self, line: str, role: str) -> None:
        """Print a line on standard error, after the results so far."""
        self.results.flush()
        if self.has_person and is_terminal(self.messages):
            line = wrap_lines(line, terminal_size(self.messages)[0])
            line = paint(line, role) if _takes_colour(self.messages) else line
        # Messages matter less than results, so a closed standard error must not stop the command.
        messages = _ForgivingStream(self.messages)
        messages.write(f"{line}\n")
        messages.flush()
