"""The script front end: commands from a file, a pipe or `-c`, with no banner or prompt."""

import sys
from collections import deque
from collections.abc import Iterator, Sequence

from diceshell.common.reading import printable, standard_input, stream_lines
from diceshell.common.streams import is_terminal
from diceshell.shell.core.output import Output

_LINES_KEPT = 1000


def _input_lines() -> Iterator[str]:
    """Return the lines of standard input. A terminal's encoding is known, and a pipe's is not."""
    if is_terminal(sys.stdin):
        return (line.decode(sys.stdin.encoding, "replace") for line in sys.stdin.buffer)
    return stream_lines(standard_input(), "standard input")


class ScriptFrontEnd:
    """Takes the answers that no script supplies from standard input."""

    interactive = False

    def __init__(self, out: Output) -> None:
        self._out = out
        self._answers: Iterator[str] | None = None
        self._history: deque[str] = deque(maxlen=_LINES_KEPT)

    def keeping_history(self, lines: Iterator[str]) -> Iterator[str]:
        """Pass a script's lines on, keeping them for `history`."""
        for line in lines:
            if line.strip():
                self._history.append(line)
            yield line

    def history(self) -> Sequence[str]:
        """Return the latest lines of the script."""
        return self._history

    def answer(self, question: str) -> str | None:
        """Print the question, and then the answer unless a terminal has shown it."""
        self._out.results.write(question)
        self._out.results.flush()
        if self._answers is None:
            self._answers = _input_lines()
        try:
            line = next(self._answers, None)
        except KeyboardInterrupt:
            self._out.results.write("\n")
            raise
        if line is None or not (is_terminal(sys.stdin) and is_terminal(self._out.results)):
            self._out.results.write(f"{printable(line or '').strip()}\n")
        return line
