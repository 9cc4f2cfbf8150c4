"""The one gate through which commands turn a typed name into a path."""

import os
from collections.abc import Callable
from pathlib import Path

from diceshell.common.errors import DiceError, quoted
from diceshell.common.writing import check_target


class Files:
    """Keeps a replayed shell inside its folder, and tells a recording what is touched."""

    def __init__(self, confined_to: Path | None = None) -> None:
        self._root = confined_to
        self.on_read: Callable[[Path], None] | None = None
        self.on_write: Callable[[Path], None] | None = None

    @property
    def confined(self) -> bool:
        """Whether this is a replayed shell."""
        return self._root is not None

    def locate(self, name: str) -> Path:
        """Return the path that `name` means, if it may be used."""
        if not name:
            raise DiceError("a file name cannot be empty")
        path = Path(os.path.expanduser(name))
        if self._root and not Path(os.path.realpath(path)).is_relative_to(self._root):
            raise DiceError(
                f"{quoted(name)} is outside the transcript's folder; "
                "put the file in NAME.files beside the transcript"
            )
        return path

    def to_read(self, name: str) -> Path:
        """Return the path of a file that is about to be read."""
        path = self.locate(name)
        if self.on_read is not None:
            self.on_read(path)
        return path

    def to_write(self, name: str, force: bool) -> Path:
        """Return the path of a file that is about to be written, if it may be."""
        path = self.to_read(name) if not force else self.locate(name)
        check_target(path, force)
        if self.on_write is not None:
            self.on_write(path)
        return path
