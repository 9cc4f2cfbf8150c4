"""A process that imports the shell once, and then makes a copy of itself for each replay.

Imports are most of the time of a short replay. This process never runs a command itself, so each
copy starts as a new shell would. `warm_process.py` starts it, and sends it one request on each
line:

    {"start": {"terminal": "/dev/pts/3", "arguments": [...], ...}}    The reply is the copy's pid.
    {"end": 4711}                                                     The reply is an empty line.

multiprocessing has such a server too, but its copies would run the caller's main script again.
"""

import gc
import importlib
import json
import os
import pkgutil
import runpy
import signal
import sys
import traceback
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NoReturn

# What nearly every replay imports, besides all of diceshell.shell.
_MODULES = (
    *("diceshell.cli", "diceshell.checker.commands.declarations"),
    *("difflib", "platformdirs", "prompt_toolkit.input.vt100"),
    "prompt_toolkit.key_binding.bindings.search",
)


def _import_the_shell() -> None:
    """Import what the copies will need."""
    folders = importlib.import_module("diceshell.shell").__path__
    own = [module.name for module in pkgutil.walk_packages(folders, "diceshell.shell.")]
    for name in (*own, *_MODULES):
        importlib.import_module(name)
    # A collection would touch every object, and so make each copy duplicate all of the memory.
    gc.freeze()


def _become_shell(
    terminal: str, arguments: Sequence[str], environment: Mapping[str, str], folder: str
) -> NoReturn:
    """In a new copy, take over the terminal, report the pid, and run diceshell."""
    replies = os.dup(1)
    try:
        os.login_tty(os.open(terminal, os.O_RDWR))
    finally:
        os.write(replies, f"{os.getpid()}\n".encode())
        os.close(replies)
    # The old streams still take their files for pipes.
    sys.stdin = open(0, encoding="utf-8", closefd=False)  # noqa: SIM115
    sys.stdout = open(1, "w", encoding="utf-8", closefd=False)  # noqa: SIM115
    sys.stderr = open(2, "w", encoding="utf-8", closefd=False)  # noqa: SIM115
    os.environ.clear()
    os.environ.update(environment)
    sys.argv[1:] = arguments
    try:
        os.chdir(folder)
        runpy.run_module("diceshell", run_name="__main__")
    except Exception:
        traceback.print_exc()
    sys.exit(1)


def _end(pid: int) -> None:
    """Kill a copy and its process group. Until it is waited for, no other process has its pid."""
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(pid, signal.SIGKILL)
    os.waitpid(pid, 0)


def serve() -> None:
    """Answer requests until the input ends. Then end any copies that are left."""
    _import_the_shell()
    copies: set[int] = set()
    for line in sys.stdin:
        request = json.loads(line)
        if "end" in request:
            copies.remove(request["end"])
            _end(request["end"])
            os.write(1, b"\n")
        elif pid := os.fork():
            copies.add(pid)
        else:
            _become_shell(**request["start"])
    for pid in copies:
        _end(pid)


if __name__ == "__main__":
    serve()
