"""Holds Ctrl-C back during an import.

Commands import their libraries on first use, and a half-imported NumPy cannot be imported again,
which would cripple the rest of the session.
"""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Timer
from types import FrameType

_RETRY = 0.02


def _interrupt(number: int, frame: FrameType | None) -> None:
    """Raise KeyboardInterrupt now, or try again in a moment if an import is under way."""
    while frame is not None:
        if frame.f_code.co_filename.startswith("<frozen importlib"):
            Timer(_RETRY, signal.raise_signal, [number]).start()
            return
        frame = frame.f_back
    raise KeyboardInterrupt


@contextmanager
def whole_imports() -> Iterator[None]:
    """Let imports finish before Ctrl-C takes effect in this block."""
    previous = signal.signal(signal.SIGINT, _interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)
