"""Ends what a program leaves running, even if it has left the program's own session."""

import os
import signal
from contextlib import suppress
from pathlib import Path

CLOCK_VARIABLE = "DICESHELL_CLOCK"
"""Every run has this in its environment, and it names a file in the check's scratch folder."""


def end_leftover_processes(scratch: Path) -> None:
    """End every process that descends from a run in this folder. Only Linux can tell."""
    mark = os.fsencode(f"{CLOCK_VARIABLE}={scratch}{os.sep}")
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if mark in (process / "environ").read_bytes():
                os.kill(int(process.name), signal.SIGKILL)
