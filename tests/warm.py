"""Starts the shell of a replay as a copy of a process that has already imported everything.

Imports are most of the time of a short replay. This is for tests of what a replay does with its
files. The golden transcripts, and the examples in the docs, get a new process.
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


class WarmTerminal(connections.Terminal):
    def __init__(self, command, environment, folder):
        ours, theirs = os.openpty()
        termios.tcsetwinsize(theirs, (connections._ROWS, connections._COLUMNS))
        arguments = command[command.index("diceshell") :]
        # A Connection is the wrapping in which an open file can be sent to another process.
        with Connection(theirs) as terminal:
            self._shell = SERVER.Process(
                target=run_shell, args=(terminal, arguments, environment, folder)
            )
            self._shell.start()
        self._child = fdspawn(ours, use_poll=True)

    def close(self):
        self._shell.kill()
        self._shell.join()
        self._child.close()
