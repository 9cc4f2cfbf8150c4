"""Reads lines from a terminal, keeps their history, and splits pasted text into lines.

`Editor` uses prompt_toolkit. `read_plainly` is the fallback where a prompt cannot be drawn, as with
`TERM=dumb` or redirected output.
"""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from prompt_toolkit import PromptSession
from prompt_toolkit.auto_suggest import AutoSuggestFromHistory
from prompt_toolkit.completion import Completer
from prompt_toolkit.cursor_shapes import ModalCursorShapeConfig
from prompt_toolkit.enums import EditingMode
from prompt_toolkit.filters import is_done
from prompt_toolkit.history import FileHistory, History
from prompt_toolkit.key_binding import merge_key_bindings
from prompt_toolkit.key_binding.vi_state import InputMode
from prompt_toolkit.layout import ConditionalContainer, FormattedTextControl, HSplit, Window
from prompt_toolkit.output import ColorDepth, Output
from prompt_toolkit.output.vt100 import Vt100_Output

from diceshell.common.ending import ending_put_off, is_ending
from diceshell.common.errors import DiceError, cause_of
from diceshell.common.folders import state_folder
from diceshell.common.interrupts import interruptible
from diceshell.common.streams import is_terminal
from diceshell.shell.frontends.completion import tab_binding
from diceshell.shell.frontends.panel import Panel
from diceshell.shell.frontends.stray_keys import ESCAPE_SECONDS, stray_key_bindings
from diceshell.transcript.format import ends_in_tab
from diceshell.transcript.protocol import PROMPT

# A terminal's own line editing silently drops whatever is typed beyond this many bytes.
_LONGEST_PLAIN_LINE = 4095
_MENU_ROWS = 8
_ERASE_LINE, _ERASE_DOWN, _ONE_RIGHT = "\x1b[K", "\x1b[J", "\x1b[C"
_SAVE_CURSOR, _RESTORE_CURSOR = "\x1b7", "\x1b8"


def read_plainly(prompt: str, on_shown: Callable[[], None]) -> str:
    """Read a line without prompt_toolkit. After Ctrl-C or Ctrl-D, print a newline and re-raise.

    `on_shown` is called once the prompt has been printed.

    The built-in `input` is not used, for two reasons. It fails on a byte outside the terminal's
    encoding, and on Python 3.13 it prints a traceback if Ctrl-C comes when a garbage collection is
    due.
    """
    try:
        with interruptible():
            print(prompt, end="", flush=True)
            on_shown()
            line = sys.stdin.buffer.readline()
            if not line:
                raise EOFError
    except (KeyboardInterrupt, EOFError):
        print()
        raise
    if len(line) > _LONGEST_PLAIN_LINE and is_terminal(sys.stdin):
        raise DiceError(
            f"this terminal cuts lines off at {_LONGEST_PLAIN_LINE:,} bytes, so that one was "
            "not used; split it, or put it in a file for source"
        )
    return line.decode(sys.stdin.encoding, "replace").rstrip("\r\n")


class _ErasingOutput(Vt100_Output):
    """Terminal output that erases the board without leaving a copy in the scrollback."""

    def erase_down(self) -> None:
        """Erase from the cursor to the bottom of the window.

        If that is done from the top left corner, tmux and some terminals copy the old screen,
        including the board, to the scrollback. To avoid this, erase the current line first, and
        then erase down from one column to the right.
        """
        self.write_raw(_ERASE_LINE + _SAVE_CURSOR + _ONE_RIGHT + _ERASE_DOWN + _RESTORE_CURSOR)


def _terminal_output() -> Output | None:
    """Return the output for the prompt. On Windows, prompt_toolkit chooses its own."""
    if sys.platform == "win32":
        return None
    return _ErasingOutput.from_pty(sys.stdout, os.environ.get("TERM"), ColorDepth.from_env())


class Editor:
    """A line editor, with the panel directly under the line."""

    def __init__(
        self, history: History, completer: Completer, panel: Panel | None, replayed: bool = False
    ) -> None:
        """Set up the editor.

        Args:
            history: The lines that Up and Ctrl-R recall.
            completer: Supplies Tab's choices.
            panel: The board and the toolbar, or None for neither.
            replayed: Whether a replay is typing. Then Tab, or a fault in any key's handler, ends
                `read` with an exception.
        """
        self._replayed = replayed
        # Stop prompt_toolkit from asking the terminal for the cursor position (CPR). Only a toolbar
        # at the bottom of the window needs it, and a terminal that never replies delays every line.
        os.environ["PROMPT_TOOLKIT_NO_CPR"] = "1"
        self._panel = panel
        self._on_shown: Callable[[], None] | None = None
        self._session: PromptSession[str] = PromptSession(
            history=history,
            completer=completer,
            complete_while_typing=False,
            key_bindings=merge_key_bindings([tab_binding(replayed), stray_key_bindings()]),
            auto_suggest=AutoSuggestFromHistory(),
            enable_suspend=True,
            output=_terminal_output(),
        )
        self._session.app.ttimeoutlen = ESCAPE_SECONDS
        self._session.app.before_render += self._fit_menu
        self._session.app.after_render += self._announce
        if panel is not None:
            # The menu of completions takes the place of the board.
            buffer = self._session.default_buffer
            text = FormattedTextControl(
                lambda: panel.formatted(buffer.complete_state is None, self._vi_mode())
            )
            layout = self._session.layout.container
            assert isinstance(layout, HSplit)
            under = ConditionalContainer(Window(text, dont_extend_height=True), ~is_done)
            layout.children.append(under)

    def _vi_mode(self) -> str:
        """Return "vi insert" or "vi command" for the toolbar, or "" if the vi keys are off."""
        app = self._session.app
        if app.editing_mode != EditingMode.VI:
            return ""
        return "vi insert" if app.vi_state.input_mode == InputMode.INSERT else "vi command"

    def _fit_menu(self, app: object) -> None:
        """Shrink the space reserved for the completion menu, so that it fits a short window."""
        rows = self._session.output.get_size().rows
        self._session.reserve_space_for_menu = max(0, min(_MENU_ROWS, rows - 2))

    def _announce(self, app: object) -> None:
        """Call `on_shown` after the first drawing of a prompt, and not after later ones."""
        on_shown = self._on_shown
        self._on_shown = None
        if on_shown is not None:
            on_shown()

    def read(self, prompt: str, vi_keys: bool, on_shown: Callable[[], None] | None = None) -> str:
        """Read a line, and call `on_shown` once the prompt has been drawn."""
        self._on_shown = on_shown
        self._session.editing_mode = EditingMode.VI if vi_keys else EditingMode.EMACS
        self._session.cursor = ModalCursorShapeConfig() if vi_keys else None
        # Allow a second between the keys of a vi command such as dd. With the emacs keys, a stray
        # Esc must time out quickly, or it would combine with the next key.
        self._session.app.timeoutlen = 1 if vi_keys else ESCAPE_SECONDS
        with ending_put_off(self._wake):
            return self._session.prompt(
                prompt,
                pre_run=self._before_keys,
                # Here Ctrl-C arrives as a key press. If prompt_toolkit handled SIGINT too, it would
                # replace the shell's signal handler with Python's default one.
                handle_sigint=False,
                # prompt_toolkit's exception handler waits for Enter, even if the window has closed.
                set_exception_handler=False,
            )

    def _before_keys(self) -> None:
        """Finish setting up a prompt, now that its event loop is running."""
        loop = self._session.app.loop
        if self._replayed and loop is not None:
            loop.set_exception_handler(self._leave_with_fault)
        self._leave_if_ending()

    def _leave_with_fault(self, loop: object, details: dict[str, Any]) -> None:
        """Make `read` raise an exception that the event loop would only have printed."""
        app = self._session.app
        if "exception" in details and app.future is not None and not app.future.done():
            app.exit(exception=details["exception"])

    def _wake(self) -> None:
        """Make the event loop call `_leave_if_ending`. This is called from a signal handler."""
        loop = self._session.app.loop
        if loop is not None:
            with suppress(RuntimeError):  # The loop has just closed by itself.
                loop.call_soon_threadsafe(self._leave_if_ending)

    def _leave_if_ending(self) -> None:
        """Close the prompt if the program has been told to end."""
        app = self._session.app
        if is_ending() and app.future is not None and not app.future.done():
            app.exit(result="")


class SavedHistory(FileHistory):
    """A history file that warns once, and carries on, if it cannot be used."""

    def __init__(self, warn: Callable[[str], None]) -> None:
        super().__init__(state_folder() / "history")
        self._warn = warn
        self._failure = ""
        self._warned = False

    def load_history_strings(self) -> Iterable[str]:
        """Return the saved lines, newest first."""
        try:
            return list(super().load_history_strings())
        except OSError as error:
            self._failure = cause_of(error)
            return []

    def store_string(self, string: str) -> None:
        """Add a line to the file."""
        try:
            Path(str(self.filename)).parent.mkdir(parents=True, exist_ok=True)
            super().store_string(string)
        except (OSError, UnicodeError) as error:
            self._failure = cause_of(error)

    def report_failure(self) -> None:
        """Warn, only once, if the history file could not be read or written.

        The failure happens while the prompt is being drawn, when printing would garble it. So the
        front end calls this after each line has been read.
        """
        if self._failure and not self._warned:
            self._warned = True
            self._warn(f"history is not kept in {self.filename!s}: {self._failure}")


class Paste:
    """The lines of pasted text that have not been run yet.

    If `may_be_transcript` is true and any line starts with `dice> `, the text is treated as a
    transcript. Then only its commands and answers are used. Its output is skipped, and so are the
    lines that press Tab, since they run nothing.
    """

    def __init__(self, text: str = "", may_be_transcript: bool = False) -> None:
        self._lines = deque(text.removesuffix("\n").split("\n") if text else [])
        has_prompts = any(line.lstrip().startswith(PROMPT) for line in self._lines)
        self._is_transcript = may_be_transcript and has_prompts

    def take(self, prompt: str) -> str | None:
        """Return the next line for this prompt or question, or None if the paste has none."""
        if not self._is_transcript:
            return self._lines.popleft() if self._lines else None
        while self._lines:
            if prompt != PROMPT and self._lines[0].lstrip().startswith(PROMPT):
                break  # Do not use the next command as the answer to this question.
            line = self._lines.popleft().lstrip()
            if line.startswith(prompt.rstrip()) and not ends_in_tab(line.rstrip()):
                return line.removeprefix(prompt.rstrip()).strip()
        return None
