"""The real prompt on a pseudo-terminal, read through an emulated screen."""

import os
import re
import sys
import time
from pathlib import Path

import pexpect
import pyte
from helpers import DICESHELL

TAB, ENTER, UP, RIGHT = "\t", "\r", "\x1b[A", "\x1b[C"
CTRL_C, CTRL_D, CTRL_R = "\x03", "\x04", "\x12"


def on_terminal(command, environment=os.environ, size=(24, 80)):
    """Start a new process on a pseudo-terminal. Windows cannot even import what that needs."""
    from diceshell.transcript.terminal_process import TerminalProcess

    child = TerminalProcess(command, environment, Path.cwd(), size)
    child.timeout = 60
    return child


class Window:
    """A terminal window with the shell in it.

    The shell is a warm copy where that is possible. Ask for a `fresh` process to test how one
    starts, ends or takes a signal, or to set a variable that Python itself reads.
    """

    def __init__(self, columns=80, rows=40, start=r"^dice>$", fresh=False, **environment):
        environment = (
            os.environ | {"TERM": "xterm", "PYTHONUTF8": "1", "NO_COLOR": ""} | environment
        )
        command = [*DICESHELL, "--seed", "7"]
        size = (rows, columns)
        if fresh or sys.platform != "linux":
            self.child = on_terminal(command, environment, size)
        else:
            from diceshell.transcript.warm_process import WarmProcess

            self.child = WarmProcess(["--seed", "7"], environment, Path.cwd(), size)
        self.screen = pyte.Screen(columns, rows)
        self.stream = pyte.ByteStream(self.screen)
        self.raw = b""
        self.press("", start)

    @property
    def text(self):
        """The screen's rows. pyte's own `display` is slow, since it measures every blank cell."""
        rows = (self.screen.buffer[number] for number in range(self.screen.lines))
        widths = ((row, min(max(row, default=-1) + 1, self.screen.columns)) for row in rows)
        return "\n".join("".join(row[x].data for x in range(end)).rstrip() for row, end in widths)

    def press(self, keys, expected):
        """Send keys, and wait until the screen shows `expected`."""
        self.child.send(keys)
        deadline = time.monotonic() + 30
        while not (found := re.search(expected, self.text, re.MULTILINE)):
            assert time.monotonic() < deadline, self.text
            if self.child.expect([b"(?s).+", pexpect.TIMEOUT], timeout=1) == 0:
                self.raw += self.child.after
                self.stream.feed(self.child.after)
        return found

    def enter(self, line, expected=""):
        """Run a line, and wait for `expected` and the next prompt."""
        return self.press(line + ENTER, rf"{expected}(?s:.*)\ndice>$")

    def leave(self, keys):
        """Send keys that end a fresh shell, and return its exit status."""
        self.child.send(keys)
        self.child.expect(pexpect.EOF)
        return self.child.process.wait()

    def colour_of(self, pattern):
        """Return the colour in which the first match of `pattern` starts."""
        rows = enumerate(self.screen.display)
        row, found = next((at, m) for at, line in rows if (m := re.search(pattern, line)))
        return self.screen.buffer[row][found.start()].fg
