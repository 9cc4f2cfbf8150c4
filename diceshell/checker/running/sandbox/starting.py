"""Starts commands in the sandbox, and tests with a small probe script that the sandbox works."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from diceshell.checker.running.sandbox.access import SUPPORT, Access, own_python

if sys.platform == "linux":
    from diceshell.checker.running.sandbox import linux as system
else:
    from diceshell.checker.running.sandbox import macos as system

# $1 is the probe's folder, $2 is our Python, and $3 is a file of the rig.
_PROBE = """
read secret < "$1/outside.txt" && echo "$secret"
echo changed > "$1/outside.txt"
chmod 666 "$1/outside.txt"
"$2" -I -S -c "import sys; open(sys.argv[1]).read()" "$3" && echo ran > "$1/inside/ran.txt"
"""


class User(NamedTuple):
    """An account that root can run a program as."""

    id: int
    group: int


class Confinement(NamedTuple):
    """How this process confines the programs that it builds and runs.

    Attributes:
        uses_sandbox: Whether the operating system should enforce each command's `Access`.
        user: The account to run them as, or None for the current one.
    """

    uses_sandbox: bool
    user: User | None = None


_confinement: Confinement | None = None


@contextmanager
def confining(confinement: Confinement) -> Iterator[None]:
    """Use this confinement for all programs that are started during the `with` block."""
    global _confinement
    before = _confinement
    _confinement = confinement
    try:
        yield
    finally:
        _confinement = before


def current_confinement() -> Confinement:
    """Return the confinement set by `confining`. By default, the sandbox is used if it works."""
    return _confinement or Confinement(uses_sandbox=sandbox_works())


@cache
def sandbox_works() -> bool:
    """Whether a harmless probe can run in the sandbox, but not read or change a file outside it.

    The probe starts our Python and reads the rig, since on some disks, such as /mnt/c under WSL,
    the sandbox hides even what it is told to allow.
    """
    with tempfile.TemporaryDirectory(prefix="diceshell-") as name:
        outside = Path(name, "outside.txt").absolute()
        outside.write_text("secret\n")
        outside.chmod(0o600)
        inside = outside.with_name("inside")
        inside.mkdir()
        arguments = [str(outside.parent), sys.executable, str(SUPPORT / "sitecustomize.py")]
        command = ["/bin/sh", "-c", _PROBE, "probe", *arguments]
        access = Access(own_python(), [inside]).with_system()
        how = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        try:
            probe = system.start_confined(command, access, how)
        except OSError:
            return False
        printed, _ = probe.communicate()
        is_intact = outside.read_text() == "secret\n" and outside.stat().st_mode & 0o777 == 0o600
        return is_intact and b"secret" not in printed and (inside / "ran.txt").exists()


def not_stopped() -> list[str]:
    """List the things that this system's sandbox is too old to block."""
    return system.not_stopped()


def _hand_over(path: Path, user: User) -> None:
    """Make `user` the owner of a file, or of a folder and everything in it."""
    for each in [path, *path.rglob("*")]:
        os.chown(each, user.id, user.group, follow_symlinks=False)


def start(command: Sequence[str], access: Access | None, **how: Any) -> "subprocess.Popen[bytes]":
    """Start a command as `subprocess.Popen` does, but under the current confinement.

    Args:
        command: The program and its arguments.
        access: The files that it may use besides the system's, or None to run it unconfined.
        how: Further arguments for `Popen`.
    """
    if access is None:
        return subprocess.Popen(command, **how)
    uses_sandbox, user = current_confinement()
    if user:
        for path in access.writable:
            _hand_over(path, user)
        how |= {"user": user.id, "group": user.group, "extra_groups": []}
    if not uses_sandbox:
        return subprocess.Popen(command, **how)
    return system.start_confined(command, access.with_system(), how)
