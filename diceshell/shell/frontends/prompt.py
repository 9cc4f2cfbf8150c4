"""The terminal front end, on prompt_toolkit."""

import sys
from collections import deque
from collections.abc import Callable, Sequence
from functools import cached_property

from prompt_toolkit import PromptSession
from prompt_toolkit.auto_suggest import AutoSuggestFromHistory
from prompt_toolkit.history import DummyHistory, InMemoryHistory

from diceshell import __version__
from diceshell.common.interrupts import interruptible
from diceshell.common.reading import printable, typed_text
from diceshell.render.layout import wrap_paragraphs
from diceshell.shell.core.context import Context
from diceshell.shell.core.exceptions import Declined, Quit
from diceshell.shell.core.interpreter import run_line
from diceshell.shell.core.output import Output, is_capable_terminal, terminal_width
from diceshell.shell.frontends.completion import ShellCompleter, tab_binding
from diceshell.shell.frontends.history import SavedHistory
from diceshell.shell.frontends.toolbar import toolbar_text
from diceshell.transcript.marks import COMMAND_ENDS, OUTPUT_STARTS, PROMPT, question_mark

_BANNER = f"""
diceshell {__version__}: play, simulate and solve Gutsy and Yahtzee.

  Gutsy    new gutsy; addplayer Amy 20; addplayer Ben 25; run 10
  Yahtzee  yahtzee, then reroll ace; or yahtzee full

Tab completes, help lists the commands, and Ctrl-D quits.
"""


def _plain_input(prompt: str) -> str:
    """Read a line without drawing anything, and end the line even after Ctrl-C or Ctrl-D.

    The built-in `input` will not do: it fails on a byte outside the terminal's encoding, and on
    Python 3.13 it prints a traceback if Ctrl-C comes when a garbage collection is due.
    """
    try:
        with interruptible():
            print(prompt, end="", flush=True)
            if not (line := sys.stdin.buffer.readline()):
                raise EOFError
        return line.decode(sys.stdin.encoding, "surrogateescape").rstrip("\r\n")
    except (KeyboardInterrupt, EOFError):
        print()
        raise


class PromptFrontEnd:
    """Reads commands and answers from a person, or from a replay that stands in for one."""

    interactive = True

    def __init__(self, out: Output, replayed: bool) -> None:
        self._out = out
        self._replayed = replayed
        self._history = InMemoryHistory() if replayed else SavedHistory(out.warn)
        self._pasted: deque[str] = deque()

    def history(self) -> Sequence[str]:
        """Return the lines entered so far, in earlier shells too."""
        return self._history.get_strings()

    @cached_property
    def _read_answer(self) -> Callable[[str], str]:
        """What reads answers, which stay out of the history."""
        if not is_capable_terminal(self._out.results):
            return _plain_input
        return PromptSession[str](history=DummyHistory()).prompt

    def _read_plainly(self, prompt: str) -> str:
        """Read a command where nothing can be drawn, with the terminal's own line editing."""
        line = _plain_input(prompt)
        if line.strip():
            self._history.append_string(line)
        return line

    def _command_reader(self, context: Context) -> Callable[[str], str]:
        """Return what reads commands."""
        if not is_capable_terminal(self._out.results):
            return self._read_plainly

        def toolbar() -> str:
            """Describe the state as it is now."""
            width = terminal_width(self._out.results)
            return toolbar_text(context, width)

        session: PromptSession[str] = PromptSession(
            history=self._history,
            completer=ShellCompleter(context),
            complete_while_typing=False,
            key_bindings=tab_binding(),
            auto_suggest=AutoSuggestFromHistory(),
            bottom_toolbar=toolbar,
        )
        return session.prompt

    def _mark(self, mark: str) -> None:
        """Tell the terminal, or a replay, where output starts and ends."""
        if is_capable_terminal(self._out.results):
            self._out.results.write(mark)
        self._out.results.flush()

    def _read(self, reader: Callable[[str], str], message: str) -> str:
        """Read one line. The lines of a paste are taken one by one, as if they were typed."""
        if self._pasted:
            self._out.results.write(f"{message}{printable(self._pasted[0])}\n")
        else:
            self._pasted.extend(reader(message).removesuffix("\n").split("\n"))
        return self._pasted.popleft()

    def answer(self, question: str) -> str | None:
        """Ask a question; Ctrl-D ends the input."""
        if self._replayed:
            self._mark(question_mark(question))
        try:
            return typed_text(self._read(self._read_answer, question))
        except EOFError:
            return None
        except KeyboardInterrupt:
            raise KeyboardInterrupt("Left the dialogue.") from None
        finally:
            self._mark(OUTPUT_STARTS)

    def _execute(self, context: Context, line: str) -> int:
        """Run a line, report what went wrong, and return its status."""
        try:
            with interruptible():
                run_line(context, typed_text(line))
        except Quit:
            raise
        except Declined:
            return 1
        except KeyboardInterrupt as interrupt:
            self._out.interrupted(interrupt)
            return 130
        except Exception as error:
            self._out.error(error)
            return 1
        return 0

    def run(self, context: Context) -> None:
        """Prompt for commands until the user leaves."""
        read_command = self._command_reader(context)
        self._out.results.write(wrap_paragraphs(_BANNER, self._out.screen))
        while True:
            try:
                self._out.results.flush()
                line = self._read(read_command, PROMPT)
                if isinstance(self._history, SavedHistory):
                    self._history.report_failure()
                self._mark(OUTPUT_STARTS)
                status = self._execute(context, line)
                if status:
                    self._pasted.clear()
                self._mark(COMMAND_ENDS.format(status))
            except KeyboardInterrupt:
                self._pasted.clear()
            except EOFError:
                return
