"""Reads one line from a terminal: with prompt_toolkit, or plainly where nothing can be drawn."""

import os
import sys
from collections.abc import Callable

from prompt_toolkit import PromptSession
from prompt_toolkit.auto_suggest import AutoSuggestFromHistory
from prompt_toolkit.completion import Completer
from prompt_toolkit.filters import is_done
from prompt_toolkit.history import History
from prompt_toolkit.layout import ConditionalContainer, FormattedTextControl, HSplit, Window

from diceshell.common.errors import DiceError
from diceshell.common.interrupts import interruptible
from diceshell.shell.frontends.completion import tab_binding
from diceshell.shell.frontends.panel import Panel

# A terminal's own line editing silently drops whatever is typed beyond this many bytes.
_LONGEST_PLAIN_LINE = 4095
_MENU_ROWS = 8


def read_plainly(prompt: str) -> str:
    """Read a line without drawing anything, and end the line even after Ctrl-C or Ctrl-D.

    The built-in `input` will not do: it fails on a byte outside the terminal's encoding, and on
    Python 3.13 it prints a traceback if Ctrl-C comes when a garbage collection is due.
    """
    try:
        with interruptible():
            print(prompt, end="", flush=True)
            if not (line := sys.stdin.buffer.readline()):
                raise EOFError
    except (KeyboardInterrupt, EOFError):
        print()
        raise
    if len(line) > _LONGEST_PLAIN_LINE:
        raise DiceError(
            f"this terminal cuts lines off at {_LONGEST_PLAIN_LINE:,} bytes, so that one was "
            "not used; split it, or put it in a file for source"
        )
    return line.decode(sys.stdin.encoding, "surrogateescape").rstrip("\r\n")


class Editor:
    """A line editor, with the panel directly under the line."""

    def __init__(self, history: History, completer: Completer | None, panel: Panel | None) -> None:
        # Placing a toolbar at the window's foot means asking where the cursor is, and a terminal
        # that never answers would cost a wait at every line.
        os.environ["PROMPT_TOOLKIT_NO_CPR"] = "1"
        self._panel = panel
        self._on_shown: Callable[[], None] | None = None
        self._session: PromptSession[str] = PromptSession(
            history=history,
            completer=completer,
            complete_while_typing=False,
            key_bindings=tab_binding(),
            auto_suggest=AutoSuggestFromHistory(),
            enable_suspend=True,
        )
        self._session.app.before_render += self._fit_menu
        self._session.app.after_render += self._announce
        if panel is not None:
            # The menu of completions takes the place of the board.
            buffer = self._session.default_buffer
            text = FormattedTextControl(lambda: panel.formatted(buffer.complete_state is None))
            layout = self._session.layout.container
            assert isinstance(layout, HSplit)
            under = ConditionalContainer(Window(text, dont_extend_height=True), ~is_done)
            layout.children.append(under)

    def _fit_menu(self, app: object) -> None:
        """Leave the menu no more rows than the window has beside the toolbar."""
        rows = self._session.output.get_size().rows
        self._session.reserve_space_for_menu = max(0, min(_MENU_ROWS, rows - 2))

    def _announce(self, app: object) -> None:
        on_shown, self._on_shown = self._on_shown, None
        if on_shown is not None:
            on_shown()

    def read(self, prompt: str, on_shown: Callable[[], None]) -> str:
        """Read a line, and call `on_shown` once the prompt has been drawn."""
        self._on_shown = on_shown
        # Here Ctrl-C is a key. Handling the signal too would put Python's own handler back.
        return self._session.prompt(prompt, handle_sigint=False)
