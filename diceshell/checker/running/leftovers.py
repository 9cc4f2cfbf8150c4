"""Kills the processes that a program leaves running, even those that have left its session."""

import os
import signal
from contextlib import suppress
from pathlib import Path

CLOCK_VARIABLE = "DICESHELL_CLOCK"
"""The environment variable that names a run's clock file, in the check's scratch folder.

Every run has it and child processes inherit it, so it also identifies the processes of a check.
"""


def end_leftover_processes(scratch: Path) -> None:
    """Kill every process that came from a run under `scratch`. This works only on Linux."""
    mark = os.fsencode(f"{CLOCK_VARIABLE}={scratch}{os.sep}")
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if mark in (process / "environ").read_bytes():
                os.kill(int(process.name), signal.SIGKILL)
