"""Starts a shell as a copy of a process that has already imported everything. It needs Linux.

Imports are most of the time of a short session. This is for tests of what a window shows, and of
what a replay does with its files. The golden transcripts, and the examples in the docs, get a new
process.
"""

import multiprocessing
import os
import pkgutil
import sys
import termios
from multiprocessing.connection import Connection

from pexpect.fdpexpect import fdspawn

import diceshell.shell
from diceshell.cli import main
from diceshell.transcript import connections

LIBRARIES = ["chardet", "matplotlib.backends.backend_agg", "matplotlib.figure", "pexpect.fdpexpect"]
SHELL = [each.name for each in pkgutil.walk_packages(diceshell.shell.__path__, "diceshell.shell.")]
SERVER = multiprocessing.get_context("forkserver")
SERVER.set_forkserver_preload([*LIBRARIES, *SHELL])


def run_shell(terminal, arguments, environment, folder):
    os.login_tty(os.dup(terminal.fileno()))
    sys.stdin, sys.stdout, sys.stderr = (
        open(number, mode, encoding="utf-8")  # noqa: SIM115
        for number, mode in enumerate("rww")
    )
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(folder)
    sys.argv = arguments
    sys.exit(main())


class WarmShell(fdspawn):
    """A warm shell on a terminal, which is typed into and read as a child of pexpect is."""

    def __init__(self, command, environment, folder, dimensions):
        ours, theirs = os.openpty()
        termios.tcsetwinsize(theirs, dimensions)
        arguments = command[command.index("diceshell") :]
        # A Connection is the wrapping in which an open file can be sent to another process.
        with Connection(theirs) as terminal:
            self._process = SERVER.Process(
                target=run_shell, args=(terminal, arguments, environment, folder)
            )
            self._process.start()
        super().__init__(ours, use_poll=True)

    def close(self):
        self._process.kill()
        self._process.join()
        super().close()


class WarmTerminal(connections.Terminal):
    def __init__(self, command, environment, folder):
        dimensions = (connections._ROWS, connections._COLUMNS)
        self._child = WarmShell(command, environment, folder, dimensions)

    def close(self):
        self._child.close()
