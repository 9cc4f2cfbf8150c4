"""The one gate through which commands turn a typed name into a path."""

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
    """Return what changes when a file is written or replaced, or None if there is no file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns


class Files:
    """Keeps a replayed shell inside its folder, and tells a recording which files are used.

    Attributes:
        on_name: Is given a typed name, and the paths that it means as every system writes them.
    """

    def __init__(self, confined_to: Path | None = None) -> None:
        self._root = confined_to
        self.on_name: Callable[[str, list[str]], None] | None = None
        self.on_read: Callable[[Path], None] | None = None
        self.on_write: Callable[[Path], None] | None = None

    @property
    def confined(self) -> bool:
        """Whether this is a replayed shell."""
        return self._root is not None

    def _may_use(self, path: Path) -> bool:
        return self._root is None or is_inside(path, self._root)

    def locate(self, name: str | Path) -> Path:
        """Return the path that a typed name means, or a given path, if it may be used."""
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
        """Return the names that fit the `*` and `?` in `name`, in order, or else `name` itself.

        A POSIX shell does this for its programs. Windows leaves it to them.
        """
        path = os.path.expanduser(name)
        has_wildcard = "*" in name or "?" in name
        if not has_wildcard or os.path.lexists(path):
            return [name]
        # A bracket is an ordinary character here, as in `hw[1].log`. glob writes that one as `[[]`.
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
        """Return a file that is about to be written, if it may be."""
        # Without --force the outcome depends on whether the file exists, as if it were read.
        destination = Destination(self.locate(name) if force else self.to_read(name), force)
        destination.check()
        if self.on_write is not None:
            self.on_write(destination.path)
        return destination
