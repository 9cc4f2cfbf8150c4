"""Runs a program on a pseudo-terminal, through pexpect."""

import os
import signal
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self, cast

from diceshell.common.errors import DiceError

ROWS, COLUMNS = 24, 80
_CHUNK = 2**16


def require_terminals() -> None:
    """Refuse on a system without pseudo-terminals."""
    if os.name != "posix":
        raise DiceError("replay and --program need a POSIX system; on Windows, use WSL")


class Terminal:
    """A running program. Leaving the `with` block ends it and everything that it started."""

    def __init__(
        self, command: Sequence[str], environment: Mapping[str, str], folder: Path | None = None
    ) -> None:
        require_terminals()
        import pexpect

        try:
            child = pexpect.spawn(
                command[0],
                list(command[1:]),
                cwd=str(folder) if folder else None,
                env=dict(environment),
                dimensions=(ROWS, COLUMNS),
                use_poll=True,
            )
        except (pexpect.ExceptionPexpect, OSError) as error:
            cause = getattr(error, "strerror", None) or "it was not found, or is not executable"
            raise DiceError(f"cannot run {command[0]}: {cause.lower()}") from error
        # Typed loosely, because the stubs leave out ptyproc.
        self._child = cast(Any, child)
        self._child.delaybeforesend = None
        self._child.ptyproc.delayafterclose = 0
        self.ended = False

    def __enter__(self) -> Self:
        """Return the terminal."""
        return self

    def __exit__(self, *exception: object) -> None:
        """End the program's whole process group."""
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._child.pid, signal.SIGKILL)
        self._child.wait()
        self._child.close()

    def read(self, seconds: float) -> bytes:
        """Return what is printed within `seconds`, as soon as there is any."""
        import pexpect

        try:
            return bytes(self._child.read_nonblocking(_CHUNK, max(0, seconds)))
        except pexpect.EOF:
            self.ended = True
        except pexpect.TIMEOUT:
            pass
        return b""

    def send(self, keys: str) -> None:
        """Type. Keys for a program that has just ended are dropped."""
        with suppress(OSError):
            self._child.send(keys.encode())
