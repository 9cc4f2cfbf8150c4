"""Delay KeyboardInterrupt until the current import or finaliser has finished.

Commands import their libraries on first use, and a half-imported NumPy cannot be imported again.
And Python only prints an exception that is raised in a finaliser, so the command would run on.
"""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Timer
from types import FrameType

_RETRY = 0.02


def _interrupt_later() -> None:
    """Press Ctrl-C again in a moment."""
    Timer(_RETRY, signal.raise_signal, [signal.SIGINT]).start()


def _interrupt(number: int, frame: FrameType | None) -> None:
    """Raise KeyboardInterrupt now, or try again in a moment if an import is under way."""
    while frame is not None:
        if frame.f_code.co_filename.startswith("<frozen importlib"):
            _interrupt_later()
            return
        frame = frame.f_back
    raise KeyboardInterrupt


@contextmanager
def deferred_interrupts() -> Iterator[None]:
    """Let imports and finalisers end before Ctrl-C takes effect in this block."""
    report = sys.unraisablehook

    def rescue(lost: "sys.UnraisableHookArgs") -> None:
        """Repeat a Ctrl-C that Python could not raise, and report anything else."""
        if lost.exc_type is KeyboardInterrupt:
            _interrupt_later()
        else:
            report(lost)

    previous = signal.signal(signal.SIGINT, _interrupt)
    sys.unraisablehook = rescue
    try:
        yield
    finally:
        sys.unraisablehook = report
        signal.signal(signal.SIGINT, previous)
