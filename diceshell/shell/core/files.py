"""Turns the file names that users type into paths. Every command must go through `Files`.

Having one place for this lets a replay keep the shell inside its scratch folder, and lets a
recording see which files a command uses.
"""

import glob
import os
from collections.abc import Callable
from pathlib import Path

from diceshell.common.errors import DiceError, quoted
from diceshell.common.reading import shown_path
from diceshell.common.writing import Destination


def is_inside(path: Path, folder: Path) -> bool:
    """Whether `path` is in `folder`, once all links are followed."""
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


Fingerprint = tuple[int, ...] | None


def fingerprint(path: Path) -> Fingerprint:
    """Return a file's inode number, size and modification time, or None if there is no file.

    Comparing two fingerprints shows whether the file was written or replaced in between.
    """
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns


class Files:
    """Resolves file names, keeps a replayed shell in its folder, and notifies any recorder.

    Args:
        confined_to: For a replayed shell, the folder that it may not leave. None allows any path.

    Attributes:
        on_name: Called with a typed name and the paths that it stands for, written with `/`. A
            wildcard can stand for several.
        on_read: Called with each path that is about to be read.
        on_write: Called with each path that is about to be written.
    """

    def __init__(self, confined_to: Path | None = None) -> None:
        self._root = confined_to
        self.on_name: Callable[[str, list[str]], None] | None = None
        self.on_read: Callable[[Path], None] | None = None
        self.on_write: Callable[[Path], None] | None = None

    @property
    def confined(self) -> bool:
        """Whether this is a replayed shell, which may use only the files in its own folder."""
        return self._root is not None

    def _may_use(self, path: Path) -> bool:
        return self._root is None or is_inside(path, self._root)

    def locate(self, name: str | Path) -> Path:
        """Return the path for a file name, or raise DiceError if this shell may not use it.

        A string is treated as typed by the user, so `~` is expanded. A Path is only checked.
        """
        if not name:
            raise DiceError("a file name cannot be empty")
        if isinstance(name, str) and self.on_name is not None:
            self.on_name(name, [shown_path(name)])
        path = Path(os.path.expanduser(name)) if isinstance(name, str) else name
        if not path.is_absolute():
            try:
                Path.cwd()
            except FileNotFoundError:
                raise DiceError(
                    f"cannot use {path}: the folder that the shell was started in has been "
                    "deleted; give a full path"
                ) from None
        if not self._may_use(path):
            raise DiceError(
                f"{quoted(shown_path(name))} is outside the transcript's folder; "
                "put the file in NAME.files beside the transcript"
            )
        return path

    def expand(self, name: str) -> list[str]:
        """Return the sorted file names that match the wildcards `*` and `?` in `name`.

        The result is just `[name]` if it has no wildcard, if nothing matches, or if a file has
        exactly that name. A POSIX shell expands wildcards for the programs that it starts, but
        Windows does not, and at the `dice>` prompt no system shell is involved.
        """
        path = os.path.expanduser(name)
        has_wildcard = "*" in name or "?" in name
        if not has_wildcard or os.path.lexists(path):
            return [name]
        # Escape `[` for glob, so that it is an ordinary character in a name such as `hw[1].log`.
        found = glob.glob(path.replace("[", "[[]"))
        names = sorted(shown_path(match) for match in found if self._may_use(Path(match)))
        if not names:
            return [name]
        if self.on_name is not None:
            self.on_name(name, names)
        return names

    def to_read(self, name: str) -> Path:
        """Return the path of a file that is about to be read."""
        path = self.locate(name)
        if self.on_read is not None:
            self.on_read(path)
        return path

    def to_write(self, name: str, force: bool) -> Destination:
        """Return the destination for a file that is about to be written.

        Raises DiceError if it cannot be written, or if it exists and `force` is false.
        """
        # Without --force the outcome depends on whether the file exists, as if it were read.
        destination = Destination(self.locate(name) if force else self.to_read(name), force)
        destination.check()
        if self.on_write is not None:
            self.on_write(destination.path)
        return destination
