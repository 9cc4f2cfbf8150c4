"""Describes which files and folders a confined command may read and write."""

import os
import site
import sys
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

SUPPORT = Path(__file__).parents[1] / "support"
"""The folder with each language's piece of the rig, which every command may read."""

# A prefix is a folder that software is installed under, such as /usr or ~/jdk. Only these parts of
# it are allowed, since the prefix itself may be a home folder, or may also hold a course's files.
_PARTS_OF_A_PREFIX = (
    *("bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "etc"),
    *("conf", "pyvenv.cfg", "*-linux-gnu", "Cellar", "Python", "Resources/Python.app"),
    "share/terminfo",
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
        readable: The paths that it may read, and run programs from.
        writable: The paths that it may also change.
        is_for_compiler: Whether it may set the modes of files, as a linker must.
    """

    readable: Sequence[Path]
    writable: Sequence[Path]
    is_for_compiler: bool = False

    def with_system(self) -> "Access":
        """Return a copy that also allows the system files and devices that every program needs."""
        # A toolchain is often among the system's files. Each path costs time in every run.
        readable = dict.fromkeys([*_system_files(), SUPPORT, *self.readable])
        return self._replace(readable=list(readable), writable=[*_devices(), *self.writable])


def software_in(prefixes: Iterable[str | Path]) -> list[Path]:
    """Return the folders in which software is installed under these prefixes."""
    paths = (Path(prefix).glob(part) for prefix in set(prefixes) for part in _PARTS_OF_A_PREFIX)
    return [path.resolve() for found in paths for path in found if path.exists()]


@cache
def installed_with(program: str) -> list[Path]:
    """Return the folders that are installed with a program, such as ~/jdk/lib for ~/jdk/bin/javac.

    If `program` is a symbolic link, the folders around both the link and its target are included.
    """
    return software_in(Path(path).parent.parent for path in (program, os.path.realpath(program)))


@cache
def own_python() -> list[Path]:
    """Return the folders of the Python that runs diceshell, and of its libraries."""
    libraries = [site.getusersitepackages()] if site.ENABLE_USER_SITE else []
    software = software_in([sys.prefix, sys.base_prefix, sys.base_exec_prefix])
    return [*software, *installed_with(sys.executable), *filter(Path.exists, map(Path, libraries))]


@cache
def _system_files() -> list[Path]:
    return [*software_in(_SYSTEM_PREFIXES), *filter(Path.exists, map(Path, _SYSTEM_FOLDERS))]


@cache
def _devices() -> list[Path]:
    return list(filter(Path.exists, map(Path, _DEVICES)))
