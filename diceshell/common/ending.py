"""Ends the program in good order when its window is closed, or when it is told to end.

The signal usually raises SystemExit, so that `finally` blocks put a recording in place and delete
scratch files. But inside an event loop, an exception can strike between a future's end and the
waking of its task. The loop then waits for that task for ever. So the prompt puts the ending off.
"""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType

from diceshell.common.interrupts import uninterrupted

# If tidying up takes longer than this, the system ends the program.
_GRACE_SECONDS = 30
_status: int | None = None
_on_ending: Callable[[], None] | None = None


def is_ending() -> bool:
    """Whether the program has been told to end."""
    return _status is not None


def _on_signal(number: int, frame: FrameType | None) -> None:
    """Begin to end. A closed window sends several signals, and only the first may interrupt."""
    global _status
    if is_ending():
        return
    _status = 128 + number
    if sys.platform != "win32":
        signal.alarm(_GRACE_SECONDS)
    if _on_ending is None:
        sys.exit(_status)
    _on_ending()


def handle_ending_signals() -> None:
    """From now on, end in good order. A signal that is ignored, as under nohup, stays so."""
    for name in ("SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, _on_signal)


@contextmanager
def ending_put_off(on_ending: Callable[[], None]) -> Iterator[None]:
    """Raise no SystemExit until the block is over. `on_ending` must make it finish soon."""
    global _on_ending
    _on_ending = on_ending
    try:
        yield
    finally:
        _on_ending = None
        if is_ending():
            sys.exit(_status)


@contextmanager
def undisturbed() -> Iterator[None]:
    """Let the block finish in spite of Ctrl-C, a closed window or SIGTERM.

    Each of them takes effect as soon as the block is done.
    """
    with uninterrupted(), ending_put_off(lambda: None):
        yield
