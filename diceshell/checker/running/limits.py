"""Starts a command under limits that the system enforces."""

from collections.abc import Sequence
from pathlib import Path

LAUNCHER = "diceshell-launcher"
"""Starts the shell's own message if the command cannot be run."""


def in_limits(command: Sequence[str | Path], *steps: str) -> list[str]:
    """Return a command that has the system's shell take some steps, and then become `command`.

    Python could set the limits itself with `preexec_fn`, but that can deadlock beside threads.
    """
    # A limit cannot be raised past the grader's own, which then simply stays.
    script = "".join(f"{step} 2>/dev/null; " for step in steps) + 'exec "$@"'
    return ["/bin/sh", "-c", script, LAUNCHER, *map(str, command)]
