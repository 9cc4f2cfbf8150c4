"""The Context: the state, the output and the other services that a handler is given."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeVar

from diceshell.common.errors import DiceError, join_words
from diceshell.common.reading import printable
from diceshell.common.slow_work import Progress, no_progress
from diceshell.common.streams import is_terminal
from diceshell.render.layout import shown_names
from diceshell.shell.core.autosave import Autosave
from diceshell.shell.core.exceptions import Declined, MoveAbandoned, Quit, ScriptError
from diceshell.shell.core.files import Files
from diceshell.shell.core.output import Output
from diceshell.shell.core.progress import progress_bar
from diceshell.shell.core.state import State

# Only annotations need these, and importing them would delay the first prompt.
if TYPE_CHECKING:
    from diceshell.shell.core.catalog import Catalog, Status
    from diceshell.shell.core.narrator import Narrator
    from diceshell.shell.core.recorder import Recorder
    from diceshell.shell.core.session import Session

Parsed = TypeVar("Parsed")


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
    """The file that was last saved or loaded, and the state in it."""

    path: Path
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

    @property
    def person_is_typing(self) -> bool:
        """Whether a person typed the current command, and not a script or a replay."""
        return self.out.has_person and not self.scripts

    @property
    def at_own_prompt(self) -> bool:
        """Whether a person is typing, and is not being recorded.

        Only then may the shell say less, or ask more, than it does in a script or a replay.
        """
        return self.person_is_typing and self.recorder is None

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
        """Make a person's game stand as it is now, whatever goes wrong later in this command.

        With real dice, one command asks for turn after turn, and can last for the whole game.
        """
        if self.out.has_person:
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
    def _real_state(self) -> State:
        return self._set_aside or self.state

    def snapshot(self, state: State) -> tuple[bytes, str]:
        """Return a save of a state with a table game in progress, and a line about that game."""
        assert state.session is not None
        position = self.catalog.games[state.session.name].status(state).position
        return self.catalog.encode(state), f"{state.session.name.capitalize()}: {position}"

    def save_progress(self) -> None:
        """Bring the automatic save up to date, if this shell keeps one."""
        if self.autosave is not None:
            self.autosave.update(self._real_state, self.coaching)

    def confirm_leaving(self) -> None:
        """Raise Declined if leaving would lose a game that the user wants to keep."""
        self.save_progress()
        if self.autosave is None:
            self.confirm_discard()
        elif self.autosave.saved_state is self._real_state:
            self.out.tip("Your game is saved; next time, resume carries on with it.")
        elif self.last_save is None or self.last_save.state is not self._real_state:
            self.confirm_discard()

    def narrator(self, show: str) -> Narrator:
        """Return the narrator of the current table at a `--show` level."""
        return self.session.narrator(self.state.settings.style, show)

    def stop_recording(self) -> None:
        """Finish the recording, if there is one."""
        recorder = self.recorder
        self.recorder = None
        if recorder is not None:
            recorder.close()

    def ask(self, question: str, parse: Callable[[str], Parsed], expected: str) -> Parsed:
        """Ask a question until `parse` accepts the answer, and return what it makes of it.

        `expected` tells a person in a few words what to type.
        """
        self.expected_answer = expected
        return self._ask(question, parse, self._read_answer)

    def _read_answer(self, question: str) -> str | None:
        """Take the answer from the running script, or else from the front end."""
        if not self.scripts:
            return self.front_end.answer(question)
        # The script may come through a pipe, from a program that waits to see the question.
        self.out.results.write(question)
        self.out.results.flush()
        line = None
        try:
            line = next(self.scripts[-1], None)
        finally:
            self.out.results.write(f"{printable(line or '').strip()}\n")
        return line

    def _ask(
        self, question: str, parse: Callable[[str], Parsed], read: Callable[[str], str | None]
    ) -> Parsed:
        """Read answers with `read` until one is good."""
        while True:
            self.save_progress()
            self.out.results.flush()
            line = read(question)
            if line is None:
                raise DiceError(
                    f"the input ended at '{question.strip()}'; give an answer on the next line"
                ) from EOFError()
            answer = printable(line).strip()
            if self.out.copy is not None:
                self.out.copy(f"{question}{answer}\n")
            try:
                return parse(answer)
            except DiceError as error:
                self.out.error(error)

    def confirm_discard(self) -> None:
        """Raise Declined if a human is in the middle of a table game and wants to keep it."""
        session = self._real_state.session
        if session and session.game is not None and session.has_human:
            self.confirm("Discard the game in progress? (y/n) ", "the game goes on")

    def confirm(self, question: str, after_no: str) -> None:
        """Ask a question, and unless the answer is yes, say `after_no` and raise Declined."""
        if self.front_end.interactive:
            self.expected_answer = "y or n"
            if not self._ask(question, _yes_or_no, self.front_end.answer):
                self.out.note(f"Nothing was changed; {after_no}.")
                raise Declined
        elif self.out.copy is not None:
            # A script is not asked, but its recording will be when it is replayed.
            self.out.copy(f"{question}y\n")

    def progress(
        self, label: str = "Solving", unit: str = "", wanted: bool = True
    ) -> AbstractContextManager[Progress]:
        """Return a `with` block that shows a progress bar, if the work is slow and watched."""
        if not wanted or self.files.confined or not is_terminal(self.out.messages):
            return nullcontext(no_progress)
        self.out.results.flush()
        return progress_bar(self.out.messages, label, unit)


def _yes_or_no(answer: str) -> bool:
    """Read a confirmation; just Enter is the safe answer."""
    if answer.lower() not in ("y", "yes", "n", "no", ""):
        raise DiceError("answer y or n")
    return answer.lower().startswith("y")
