"""Starts a shell on a pseudo-terminal of its own, as a copy of `fork_server.py`. This needs Linux.

On macOS, a copy of a process that has loaded the system's libraries may crash.
"""

import atexit
import json
import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from threading import Lock

from pexpect.fdpexpect import fdspawn

from diceshell.transcript.terminal_process import new_terminal


class _Server:
    """A running `fork_server.py`, which takes one request at a time from any thread."""

    def __init__(self, environment: Mapping[str, str]) -> None:
        self._turn = Lock()
        # In a session of its own, it gets no Ctrl-C. It ends when its input does.
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "diceshell.transcript.fork_server"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # A copy has none of its original's threads, so NumPy must not start any.
            env={**environment, "OPENBLAS_NUM_THREADS": "1"},
            start_new_session=True,
        )
        atexit.register(self.process.communicate)

    def ask(self, request: Mapping[str, object]) -> bytes:
        """Send a request, and return its reply. Raise OSError if the server has ended."""
        assert self.process.stdin and self.process.stdout
        with self._turn:
            try:
                self.process.stdin.write(f"{json.dumps(request)}\n".encode())
                self.process.stdin.flush()
                reply = self.process.stdout.readline()
            except BaseException:
                # After Ctrl-C, say, the next request would get the reply to this one.
                self.process.kill()
                self.process.wait()
                raise
        if not reply:
            raise OSError("the process that starts the shells has ended")
        return reply


_servers: dict[tuple[tuple[str, str], ...], _Server] = {}
_starting = Lock()


def server_for(environment: Mapping[str, str]) -> _Server:
    """Return a server that was started with the same settings for Python, such as PYTHONPATH."""
    key = tuple(sorted(item for item in environment.items() if item[0].startswith("PYTHON")))
    with _starting:
        if key not in _servers or _servers[key].process.poll() is not None:
            _servers[key] = _Server(environment)
        return _servers[key]


class WarmProcess(fdspawn):  # type: ignore[type-arg]
    """A running shell, which is typed into with `send` and read with pexpect's methods."""

    def __init__(
        self,
        arguments: Sequence[str],
        environment: Mapping[str, str],
        folder: Path,
        size: tuple[int, int],
    ) -> None:
        """Start a shell.

        Args:
            arguments: Its command line, after the word diceshell.
            environment: All of its environment variables.
            folder: Its working folder.
            size: The terminal's rows and columns.
        """
        self._server = server_for(environment)
        with new_terminal(size) as (ours, theirs):
            start = {
                "terminal": os.ttyname(theirs),
                "arguments": arguments,
                "environment": dict(environment),
                "folder": str(folder.absolute()),
            }
            self._pid = int(self._server.ask({"start": start}))
        super().__init__(ours, use_poll=True)

    def close(self) -> None:
        """Kill the shell and every process in its process group, and close the terminal."""
        if not self.closed:
            with suppress(OSError):
                self._server.ask({"end": self._pid})
        super().close()
