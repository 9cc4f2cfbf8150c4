"""Defines the Context, which gives a handler the state, the output and the other services."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

from diceshell.common.errors import DiceError, join_words
from diceshell.common.slow_work import Progress, no_progress
from diceshell.common.streams import is_terminal
from diceshell.render.layout import shown_names
from diceshell.shell.core.autosave import Autosave
from diceshell.shell.core.exceptions import MoveAbandoned, Quit, ScriptError
from diceshell.shell.core.files import Files, Fingerprint
from diceshell.shell.core.output import Output
from diceshell.shell.core.progress import progress_bar
from diceshell.shell.core.state import State

# Only annotations need these, and importing them would delay the first prompt.
if TYPE_CHECKING:
    from diceshell.shell.core.catalog import Catalog, Status
    from diceshell.shell.core.narrator import Narrator
    from diceshell.shell.core.recorder import Recorder
    from diceshell.shell.core.session import Session


GOING_BACK = "Ctrl-C goes back"
"""How to leave any question."""


class FrontEnd(Protocol):
    """The source of a shell's input, such as the prompt or a script."""

    @property
    def interactive(self) -> bool:
        """Whether someone is there to answer a confirmation. It is false for a script."""

    def answer(self, question: str) -> str | None:
        """Show a question and return its answer, or None if the input has ended."""

    def start_over(self) -> bool:
        """Prepare to ask again after a refused answer, and return whether that is possible.

        It is only if someone sees the error before they answer. Lines that were written in advance
        were meant for the later questions.
        """

    def history(self) -> Sequence[str]:
        """Return the lines entered so far, oldest first."""


class LastSave(NamedTuple):
    """The file that was last saved or loaded, which `save` uses when given no name.

    Attributes:
        fingerprint: The file's fingerprint at that time, to detect a later change by someone else.
        state: The state that the file holds.
    """

    path: Path
    fingerprint: Fingerprint
    state: State


class Question(NamedTuple):
    """A question that a command asks, and what helps the user to answer it.

    Attributes:
        text: What is printed before the answer, on the same line.
        expected: A few words for the toolbar that say what to type, such as "y or n".
        choices: The answers that Tab offers, each with a short description.
        takes_any_command: Whether every command may be typed in place of an answer, and not only
            those such as `help` and `quit`.
        is_in_dialogue: Whether it belongs to `play`, whose dialogues ask again after a refused
            answer even in a script.
    """

    text: str
    expected: str = ""
    choices: Mapping[str, str] = {}
    takes_any_command: bool = False
    is_in_dialogue: bool = False


class Context:
    """One running shell. A handler reads `state`, and replaces it to change anything."""

    def __init__(
        self,
        state: State,
        load_catalog: Callable[[], Catalog],
        front_end: FrontEnd,
        out: Output,
        files: Files,
    ) -> None:
        """Set up a shell, without loading its commands yet.

        Args:
            state: The state to start from.
            load_catalog: Imports the commands and games. It is called when they are first needed.
            front_end: Supplies the answers to questions, and the history.
            out: Prints results and messages.
            files: Turns typed file names into paths.
        """
        self.state = state
        self._load_catalog = load_catalog
        self.front_end = front_end
        self.out = out
        self.files = files
        self.recorder: Recorder | None = None
        self.scripts: list[Iterator[str]] = []
        """The lines still to come in each running script, the innermost last."""
        self.source_depth = 0
        self.coaching = False
        """Whether the coach comments on moves. It is outside the state, so `save` omits it."""
        self.keys = "emacs"
        """The prompt's editing keys. This is a personal preference, so `save` omits it."""
        self.autosave: Autosave | None = None
        self.last_save: LastSave | None = None
        self.question = Question("")
        """The latest question, for the toolbar and for Tab."""
        self._set_aside: State | None = None
        """The real state, while `temporary_state` has put a temporary one in `state`."""
        self._fallbacks: list[State] = []
        """The state that each running command goes back to if it fails, the innermost last."""

    @cached_property
    def catalog(self) -> Catalog:
        """The games and commands. They are loaded on first use, so that the start is quick."""
        return self._load_catalog()

    @property
    def session(self) -> Session:
        """The current table. Raises DiceError if there is none."""
        if self.state.session is None:
            ways = join_words(f"new {name}" for name in self.catalog.empty_tables)
            raise DiceError(f"there is no table yet; type {ways}")
        return self.state.session

    @property
    def statuses(self) -> list[Status]:
        """The status of each unfinished game. The first is the game that receives moves."""
        return [self.catalog.games[name].status(self.state) for name in self.state.games_in_play]

    def player_names(self) -> list[str]:
        """Return the names at the table as they are printed."""
        session = self.state.session
        return shown_names(session.table.names, self.state.settings.style) if session else []

    @contextmanager
    def undoing_on_error(self) -> Iterator[None]:
        """Restore the state if the block raises an error.

        The state goes back to what it was at the start of the block, or at the latest call of
        `checkpoint`. Ctrl-C restores nothing, so an interrupted run keeps its finished games.
        """
        self._fallbacks.append(self.state)
        try:
            yield
        except (MoveAbandoned, ScriptError, Quit):
            # These keep the work done so far, such as the earlier commands of a script.
            raise
        except Exception:
            self.state = self._fallbacks[-1]
            raise
        finally:
            self._fallbacks.pop()

    def checkpoint(self) -> None:
        """Make the current state the one to go back to if the running command fails later.

        With real dice, one command asks for turn after turn, and can last for the whole game. An
        error near the end must not undo all those turns.
        """
        self._fallbacks = [self.state for _ in self._fallbacks]

    @contextmanager
    def temporary_state(self, state: State) -> Iterator[None]:
        """Replace the state for the length of the block, then restore the real one.

        `retry` uses this to show an old position on the board. Changes to that state are discarded.
        """
        real = self._set_aside = self.state
        self.state = state
        try:
            yield
        finally:
            self.state = real
            self._set_aside = None

    @property
    def real_state(self) -> State:
        """The shell's own state, even inside a `temporary_state` block."""
        return self._set_aside or self.state

    def snapshot(self, state: State) -> tuple[bytes, str]:
        """Return the save file and a one-line description of a state's unfinished table game."""
        assert state.session is not None
        position = self.catalog.games[state.session.name].status(state).position
        return self.catalog.encode(state), f"{state.session.name.capitalize()}: {position}"

    def save_progress(self) -> None:
        """Bring the automatic save up to date, if this shell keeps one."""
        if self.autosave is not None:
            self.autosave.update(self.real_state, self.coaching)

    def narrator(self, show: str) -> Narrator:
        """Return the narrator of the current table at a `--show` level."""
        return self.session.narrator(self.state.settings.style, show)

    def stop_recording(self) -> None:
        """Finish the recording, if there is one."""
        recorder = self.recorder
        self.recorder = None
        if recorder is not None:
            recorder.close()

    def progress(
        self, label: str = "Solving", unit: str = "", wanted: bool = True
    ) -> AbstractContextManager[Progress]:
        """Return a context manager that shows a progress bar if the work is slow.

        It yields a function to call with (done, total). The bar appears only on a terminal, and
        never in a replay.

        Args:
            label: The text in front of the bar.
            unit: What is being counted, such as "games". If empty, no counts are shown.
            wanted: Pass False to show no bar at all.
        """
        if not wanted or self.files.confined or not is_terminal(self.out.messages):
            return nullcontext(no_progress)
        self.out.results.flush()
        return progress_bar(self.out.messages, label, unit)
