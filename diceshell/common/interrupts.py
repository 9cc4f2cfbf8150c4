"""Turns Ctrl-C into one KeyboardInterrupt, at a moment when that is safe.

Python's own handler raises at once and on every press. That goes wrong in three ways:

- A repeating key raises again while the first interrupt is being cleaned up, and files are lost.
- Libraries are imported on first use, and a half-imported NumPy cannot be imported again.
- An exception in a finaliser is only printed, so the command would run on.
"""

import signal
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from threading import Timer
from types import FrameType

_RETRY_SECONDS = 0.02
_is_allowed = False
_is_waiting = False
"""Whether Ctrl-C has been pressed since it was last allowed."""


def _set_allowed(allowed: bool) -> None:
    """Say whether Ctrl-C may now raise KeyboardInterrupt."""
    global _is_allowed
    _is_allowed = allowed


def _press_again_soon() -> None:
    """Send this process another Ctrl-C in a moment."""
    Timer(_RETRY_SECONDS, signal.raise_signal, [signal.SIGINT]).start()


def _is_importing(frame: FrameType | None) -> bool:
    """Whether a frame, or any that called it, belongs to an import."""
    while frame is not None:
        if frame.f_code.co_filename.startswith("<frozen importlib"):
            return True
        frame = frame.f_back
    return False


def _on_ctrl_c(signal_number: int, frame: FrameType | None) -> None:
    """Raise KeyboardInterrupt if it is allowed, after any import that is under way."""
    global _is_waiting
    if not _is_allowed:
        _is_waiting = True
        return
    # This comes first, because the next press of a repeating key can interrupt this very function.
    _set_allowed(False)
    if not _is_importing(frame):
        raise KeyboardInterrupt
    _set_allowed(True)
    _press_again_soon()


def _on_lost_exception(lost: "sys.UnraisableHookArgs") -> None:
    """Repeat a Ctrl-C that Python could not raise, and report anything else."""
    if lost.exc_type is KeyboardInterrupt:
        _set_allowed(True)
        _press_again_soon()
    else:
        sys.__unraisablehook__(lost)


def install_handler() -> None:
    """From now on, let Ctrl-C take effect only inside `interruptible`, and only once there."""
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
        signal.signal(signal.SIGINT, _on_ctrl_c)
        sys.unraisablehook = _on_lost_exception


@contextmanager
def _allowing(allowed: bool) -> Iterator[None]:
    """Allow or ignore Ctrl-C within a `with` block, and then go back to how it was."""
    before = _is_allowed
    try:
        _set_allowed(allowed)
        yield
    finally:
        _set_allowed(before)


def interruptible() -> AbstractContextManager[None]:
    """Return a `with` block that the first Ctrl-C stops."""
    return _allowing(True)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Put Ctrl-C off until the block is over, for short steps that must finish.

    Where Ctrl-C is not allowed anyway, as while an earlier one is being cleaned up, it is dropped.
    """
    global _is_waiting
    if _is_allowed:
        _is_waiting = False
    with _allowing(False):
        yield
    if _is_waiting and _is_allowed:
        _set_allowed(False)
        raise KeyboardInterrupt
