"""The script front end: commands from a file, a pipe or `-c`, with no banner or prompt."""

import sys
from collections import deque
from collections.abc import Iterator, Sequence

from diceshell.common.reading import printable, standard_input, stream_lines
from diceshell.common.streams import is_terminal
from diceshell.shell.core.output import Output

_LINES_KEPT = 1000


def _input_lines() -> Iterator[str]:
    """Return the lines of standard input.

    A terminal's encoding is known. For a pipe or a file, `stream_lines` has to detect it.
    """
    if is_terminal(sys.stdin):
        return (line.decode(sys.stdin.encoding, "replace") for line in sys.stdin.buffer)
    return stream_lines(standard_input(), "standard input")


class ScriptFrontEnd:
    """The front end for a shell that is not interactive.

    A script file answers questions with its own next line. Commands given with `-c` cannot, so
    their answers come from this class, which reads standard input.
    """

    interactive = False

    def __init__(self, out: Output) -> None:
        self._out = out
        self._answers: Iterator[str] | None = None
        self._history: deque[str] = deque(maxlen=_LINES_KEPT)

    def keeping_history(self, lines: Iterator[str]) -> Iterator[str]:
        """Yield a script's lines unchanged, storing them for the `history` command."""
        for line in lines:
            if line.strip():
                self._history.append(line)
            yield line

    def history(self) -> Sequence[str]:
        """Return the latest lines of the script."""
        return self._history

    def start_over(self) -> bool:
        """Return whether the answers are being typed, and not read from a file or a pipe."""
        return is_terminal(sys.stdin)

    def answer(self, question: str) -> str | None:
        """Print a question, and read its answer from standard input, or None at the end.

        The answer is printed too, unless a terminal has already echoed it.
        """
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
