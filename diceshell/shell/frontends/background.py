"""Solves a human's game while they think, so that their first hint need not wait for it."""

from __future__ import annotations

from contextlib import suppress
from threading import Event, Thread
from typing import TYPE_CHECKING

# Only an annotation needs this, and importing it would delay the first prompt.
if TYPE_CHECKING:
    from diceshell.shell.core.session import Session


class _Stopped(Exception):
    """Raised inside the solver's thread to stop it, when its result is not wanted any more."""


class BackgroundSolver:
    """Solves one game at a time on a thread. A command that needs the answer waits for it."""

    def __init__(self) -> None:
        self._title = ""
        self._stop = Event()

    def start_for(self, session: Session | None) -> None:
        """Start solving the session's game, if a human is playing it.

        Nothing happens if the last solve that was started had the same rules.
        """
        if session and session.game and session.has_human and session.title != self._title:
            self.stop()
            self._title = session.title
            self._stop = Event()
            Thread(target=_solve, args=(session, self._stop)).start()

    def stop(self) -> None:
        """Ask the thread to stop. It does so at its next progress report, within milliseconds."""
        self._stop.set()


def _solve(session: Session, stop: Event) -> None:
    """Solve a session's game, until `stop` is set."""

    def check_still_wanted(done: int, total: int) -> None:
        if stop.is_set():
            raise _Stopped

    # A traceback here would be printed over the prompt. Ignoring the error is safe, because a
    # command that needs the solution will hit the same error and report it.
    with suppress(Exception):
        session.prepare_advice(check_still_wanted)
