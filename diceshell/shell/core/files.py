"""The one gate through which commands turn a typed name into a path."""

import os
from collections.abc import Callable
from pathlib import Path

from diceshell.common.errors import DiceError, quoted
from diceshell.common.reading import shown_path
from diceshell.common.writing import Destination


def is_inside(path: Path, folder: Path) -> bool:
    """Whether `path` is in `folder`, once all links are followed."""
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


class Files:
    """Keeps a replayed shell inside its folder, and tells a recording which files are used."""

    def __init__(self, confined_to: Path | None = None) -> None:
        self._root = confined_to
        self.on_name: Callable[[str], None] | None = None
        self.on_read: Callable[[Path], None] | None = None
        self.on_write: Callable[[Path], None] | None = None

    @property
    def confined(self) -> bool:
        """Whether this is a replayed shell."""
        return self._root is not None

    def locate(self, name: str | Path) -> Path:
        """Return the path that a typed name means, or a given path, if it may be used."""
        if not name:
            raise DiceError("a file name cannot be empty")
        if isinstance(name, str) and self.on_name is not None:
            self.on_name(name)
        path = Path(os.path.expanduser(name)) if isinstance(name, str) else name
        if not path.is_absolute():
            try:
                Path.cwd()
            except FileNotFoundError:
                raise DiceError(
                    f"cannot use {path}: the folder that the shell was started in has been "
                    "deleted; give a full path"
                ) from None
        if self._root and not is_inside(path, self._root):
            raise DiceError(
                f"{quoted(shown_path(name))} is outside the transcript's folder; "
                "put the file in NAME.files beside the transcript"
            )
        return path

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
