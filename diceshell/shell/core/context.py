"""The Context: the state, the output and the other services that a handler is given."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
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


class FrontEnd(Protocol):
    """Where a shell's lines and answers come from."""

    @property
    def interactive(self) -> bool:
        """Whether someone is there to confirm things."""

    def answer(self, question: str) -> str | None:
        """Show a question and return its answer, or None if the input has ended."""

    def history(self) -> Sequence[str]:
        """Return the lines entered so far, oldest first."""


class LastSave(NamedTuple):
    """The file that was last saved or loaded, as it was then, and the state in it."""

    path: Path
    fingerprint: Fingerprint
    state: State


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
        """Whether the coach comments on moves. It is no part of the state, and so of no save."""
        self.keys = "emacs"
        """The prompt's editing keys. They belong to the person, and so to no save."""
        self.autosave: Autosave | None = None
        self.last_save: LastSave | None = None
        self.expected_answer = ""
        """While a question is open, what would answer it, for the toolbar."""
        self.answer_choices: Sequence[str] = ()
        """The words that Tab offers at the latest question."""
        self._set_aside: State | None = None
        """The real state, while `state` is only a position to look at."""
        self._fallbacks: list[State] = []
        """The state that each running command goes back to if it fails, the innermost last."""

    @cached_property
    def catalog(self) -> Catalog:
        """The games and commands. They are loaded on first use, so that the start is quick."""
        return self._load_catalog()

    @property
    def session(self) -> Session:
        """The current table, which must exist."""
        if self.state.session is None:
            ways = join_words(f"new {name}" for name in self.catalog.empty_tables)
            raise DiceError(f"there is no table yet; type {ways}")
        return self.state.session

    @property
    def statuses(self) -> list[Status]:
        """How each unfinished game stands. Moves go to the first."""
        return [self.catalog.games[name].status(self.state) for name in self.state.games_in_play]

    def player_names(self) -> list[str]:
        """Return the names at the table as they are printed."""
        session = self.state.session
        return shown_names(session.table.names, self.state.settings.style) if session else []

    @contextmanager
    def undoing_on_error(self) -> Iterator[None]:
        """Take back what a command has changed if it fails, as far as the last `keep_moves`."""
        self._fallbacks.append(self.state)
        try:
            yield
        except (MoveAbandoned, ScriptError, Quit):
            # What was done before these, such as the earlier commands of a script, stands.
            raise
        except Exception:
            self.state = self._fallbacks[-1]
            raise
        finally:
            self._fallbacks.pop()

    def keep_moves(self) -> None:
        """Make the game stand as it is now, whatever goes wrong later in this command.

        With real dice, one command asks for turn after turn, and can last for the whole game.
        """
        self._fallbacks = [self.state for _ in self._fallbacks]

    @contextmanager
    def looking_at(self, state: State) -> Iterator[None]:
        """Show another state on the board for a while. Nothing that happens to it is kept."""
        real = self._set_aside = self.state
        self.state = state
        try:
            yield
        finally:
            self.state = real
            self._set_aside = None

    @property
    def real_state(self) -> State:
        """The state of the shell itself, even while `looking_at` another."""
        return self._set_aside or self.state

    def snapshot(self, state: State) -> tuple[bytes, str]:
        """Return a save of a state with a table game in progress, and a line about that game."""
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
        """Return a `with` block that shows a progress bar, if the work is slow and watched."""
        if not wanted or self.files.confined or not is_terminal(self.out.messages):
            return nullcontext(no_progress)
        self.out.results.flush()
        return progress_bar(self.out.messages, label, unit)
