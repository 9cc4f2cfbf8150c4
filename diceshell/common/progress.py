"""How slow work tells its caller how far it has come."""

from collections.abc import Callable

Progress = Callable[[int, int], None]
"""A callback that is given the number of steps done, and the number in all."""


def no_progress(done: int, total: int) -> None:
    """Ignore a progress report. This is the default callback."""
