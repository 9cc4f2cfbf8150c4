"""Starts a command under resource limits that the operating system enforces."""

from collections.abc import Sequence
from pathlib import Path

LAUNCHER = "diceshell-launcher"
"""The wrapper shell's name (`$0`). Its error message starts with this if the command cannot run."""


def in_limits(command: Sequence[str | Path], *steps: str) -> list[str]:
    """Wrap a command so that /bin/sh first runs `steps`, and then replaces itself with the command.

    Each step is a shell command, such as "ulimit -c 0". Python could set the limits itself with
    `preexec_fn`, but that can deadlock in a program that has threads.
    """
    # Errors are hidden: if the grader's own limit is lower, `ulimit` fails and that limit stays.
    script = "".join(f"{step} 2>/dev/null; " for step in steps) + 'exec "$@"'
    return ["/bin/sh", "-c", script, LAUNCHER, *map(str, command)]
