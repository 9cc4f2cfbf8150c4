"""Confines a command with macOS's sandbox-exec. This has never been run on macOS."""

import os
import subprocess
from collections.abc import Mapping, Sequence
from typing import Any

from diceshell.checker.running.sandbox.access import Access

# A later rule overrules an earlier one. The system cannot start a program without listing /.
_RULES = """(version 1)
(allow default)
(deny network* file-read-data file-write* signal process-info* appleevent-send)
(allow signal process-info* (target same-sandbox))
(allow file-read-data (literal "/"))
"""


def not_stopped() -> list[str]:
    """List the things that this sandbox is known not to block. None are known on macOS."""
    return []


def confining_command(command: Sequence[str], access: Access) -> list[str]:
    """Return a command that runs `command` with only `access`."""
    rules = _RULES
    settings = []
    allowed = [(path, "file-read-data") for path in access.readable]
    allowed += [(path, "file-read-data file-write*") for path in access.writable]
    # Paths are passed as parameters, so that no character in one can be taken for a rule.
    for number, (path, operations) in enumerate(allowed):
        rules += f'(allow {operations} (subpath (param "P{number}")))\n'
        settings += ["-D", f"P{number}={os.path.realpath(path)}"]
    return ["/usr/bin/sandbox-exec", *settings, "-p", rules, *command]


def start_confined(
    command: Sequence[str], access: Access, how: Mapping[str, Any]
) -> "subprocess.Popen[bytes]":
    """Start a command with only `access`. `how` has further arguments for `Popen`."""
    return subprocess.Popen(confining_command(command, access), **how)
