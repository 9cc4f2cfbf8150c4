"""Solves a human's game while they think, so that their first hint need not wait for it."""

from __future__ import annotations

from contextlib import suppress
from threading import Event, Thread
from typing import TYPE_CHECKING

# Only an annotation needs this, and importing it would delay the first prompt.
if TYPE_CHECKING:
    from diceshell.shell.core.session import Session


class _Stopped(Exception):
    """The solve is no longer wanted."""


class BackgroundSolver:
    """Solves one game at a time on a thread. A command that needs the answer waits for it."""

    def __init__(self) -> None:
        self._title = ""
        self._stop = Event()

    def follow(self, session: Session | None) -> None:
        """Start on the game that a human is playing, unless it has these rules in hand already."""
        if session and session.game and session.has_human and session.title != self._title:
            self.stop()
            self._title = session.title
            self._stop = Event()
            Thread(target=_solve, args=(session, self._stop)).start()

    def stop(self) -> None:
        """Have the thread give up at its next step, which is a few milliseconds away."""
        self._stop.set()


def _solve(session: Session, stop: Event) -> None:
    """Solve a session's game, until `stop` is set."""

    def check_still_wanted(done: int, total: int) -> None:
        if stop.is_set():
            raise _Stopped

    # Nothing may be printed over the prompt. A command that needs the answer meets any fault again.
    with suppress(Exception):
        session.prepare_advice(check_still_wanted)
