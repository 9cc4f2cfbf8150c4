"""What a confined command may read and write."""

import os
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

# Software keeps its files in these parts of a prefix such as /usr. The prefix as a whole is never
# allowed, since it may be a home folder, or have a course's files beside those parts.
_PARTS_OF_A_PREFIX = (
    *("bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "etc"),
    *("conf", "pyvenv.cfg", "*-linux-gnu", "Cellar", "Python", "Resources/Python.app"),
)
_SYSTEM_PREFIXES = ("/", "/usr", "/usr/local")
_SYSTEM_FOLDERS = (
    *("/proc", "/sys", "/usr/share", "/nix/store", "/gnu/store", "/snap"),
    *("/System/Library", "/Library/Developer", "/Library/Java", "/Library/Preferences"),
    *("/Applications/Xcode.app", "/opt/homebrew", "/private/var/db", "/private/var/select"),
)
_DEVICES = ("/dev/null", "/dev/zero", "/dev/random", "/dev/urandom", "/dev/tty")


class Access(NamedTuple):
    """The files and folders that a command may use, besides the system's.

    Attributes:
        readable: It may read these, and run what is in them.
        writable: It may do anything in these.
    """

    readable: Sequence[Path]
    writable: Sequence[Path]

    def with_system(self) -> "Access":
        """Return the same with the system's own files, which every program needs."""
        devices = filter(Path.exists, map(Path, _DEVICES))
        return Access([*_system_files(), *self.readable], [*devices, *self.writable])


def software_in(prefixes: Iterable[str | Path]) -> list[Path]:
    """Return the folders in which software is installed under these prefixes."""
    paths = (Path(prefix).glob(part) for prefix in set(prefixes) for part in _PARTS_OF_A_PREFIX)
    return [path for found in paths for path in found if path.exists()]


@cache
def installed_with(program: str) -> list[Path]:
    """Return the software that comes with a program such as ~/jdk/bin/javac, or a link to it."""
    return software_in(Path(path).parent.parent for path in (program, os.path.realpath(program)))


@cache
def _system_files() -> list[Path]:
    return [*software_in(_SYSTEM_PREFIXES), *filter(Path.exists, map(Path, _SYSTEM_FOLDERS))]
