"""How slow work tells its caller how far it has come."""

from collections.abc import Callable

from diceshell.common.errors import DiceError

Progress = Callable[[int, int], None]
"""A callback that is given the number of steps done, and the number in all."""


def no_progress(done: int, total: int) -> None:
    """Ignore a progress report. This is the default callback."""


def check_progress(progress: Progress) -> None:
    """Refuse a `progress` argument of the Python API that cannot be called."""
    if not callable(progress):
        raise DiceError("progress must be a function of the steps done and the steps in all")
