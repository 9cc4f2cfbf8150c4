"""The entry point of the `diceshell` program."""

import signal


def main() -> int:
    """Run diceshell, and return its exit status."""
    # Until the shell is loaded there is nothing to keep, so Ctrl-C may end the process at once.
    # That is why the import comes after this: Python's own handler would print a traceback.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    from diceshell.shell.command_line import run_program

    return run_program()
