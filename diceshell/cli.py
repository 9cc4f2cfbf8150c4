"""The entry point of the `diceshell` program, which puts the shell and the checker together.

Its imports wait until they are needed: the shell's for the reason in `main`, and the commands' so
that the first prompt appears sooner.
"""

import gc
import signal
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from diceshell.shell.core.catalog import Catalog

TOOLS = {
    "replay": "PATH... [--program PROGRAM]",
    "check": "FILE...",
    "grade": "FOLDER --game GAME",
}
"""The commands that can be named on the command line, each with its usage."""


def load_catalog() -> "Catalog":
    """Return the shell's commands and the checker's, in one catalog."""
    from diceshell.checker.commands.declarations import COMMANDS, FORMS
    from diceshell.shell import catalog

    return catalog.load_catalog(COMMANDS, FORMS)


def main() -> int:
    """Run diceshell, and return its exit status."""
    # Until the shell is loaded there is nothing to keep, so Ctrl-C may end the process at once.
    # That is why the import comes after this: Python's own handler would print a traceback.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    from diceshell.shell.command_line import Product, run_program

    status = run_program(Product(load_catalog, TOOLS))
    # As it exits, Python searches all its objects for garbage. That is an eighth of a short run.
    gc.freeze()
    return status
