"""Writes files so that a crash, a full disk or another writer never costs anyone a file."""

import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain, count
from pathlib import Path
from typing import IO, NamedTuple

from diceshell.common.errors import DiceError, FileError
from diceshell.common.interrupts import uninterrupted
from diceshell.common.limits import MEBIBYTE
from diceshell.common.reading import as_file_error, shown_path

# Names made from the destination's use only so much of it, to stay within the system's limit.
_LONGEST_STEM = 40
_IN_USE = "it is open in another program, or protected"


def _output_descriptor(path: Path) -> int | None:
    """Return the descriptor of an open output that `path` means, as `/dev/stdout` does."""
    descriptors = [1, 2]  # Standard output and standard error.
    if path.match("fd/*") and path.name.isdecimal():
        descriptors.append(int(path.name))
    for descriptor in descriptors:
        with suppress(OSError, OverflowError):
            status = path.stat()
            # Windows gives every device and pipe the number 0, so that they would all seem one.
            if status.st_ino != 0 and os.path.samestat(status, os.fstat(descriptor)):
                return descriptor
    return None


class Destination(NamedTuple):
    """A file to write.

    Attributes:
        force: Whether an existing file may be replaced.
        keeps_spare: Whether finished data that cannot have this name is kept under another.
        printer: For the name `-`, which means standard output: the function that prints text.
    """

    path: Path
    force: bool = True
    keeps_spare: bool = True
    printer: Callable[[str], None] | None = None

    def __str__(self) -> str:
        return shown_path(self.path)

    @property
    def is_open_output(self) -> bool:
        """Whether it is an output such as `/dev/stdout`, which is added to and never replaced."""
        return self.printer is not None or _output_descriptor(self.path) is not None

    def check(self) -> None:
        """Refuse now, before any slow work, what could not be written later."""
        with as_file_error("write", self.path):
            if self.is_open_output:
                return
            if not self.path.exists():
                Draft(self).discard()
                return
            if not self.path.is_file():
                raise FileError(f"cannot write {self}: it is not an ordinary file")
            if not self.force:
                raise DiceError(f"{self} exists; add --force to replace it")
            try:
                # This changes nothing. Windows refuses it if the file is open, as in Excel.
                self.path.rename(self.path)
            except PermissionError as error:
                raise FileError(
                    f"cannot write {self}: {_IN_USE}; close it, or choose another name"
                ) from error
            Draft(self).discard()


def beside_finished(destination: Destination) -> Destination:
    """Return where the result of an unfinished run goes, so that it replaces no finished file."""
    if not destination.path.is_file() or destination.is_open_output:
        return destination
    return Destination(spare_path(destination.path, "unfinished"), force=False)


def spare_path(path: Path, word: str) -> Path:
    """Return a free name beside `path`, such as marks-unfinished.csv or marks-unfinished-2.csv."""
    stem = f"{path.stem[:_LONGEST_STEM]}-{word}"
    spares = chain([stem], (f"{stem}-{number}" for number in count(2)))
    return next(spare for spare in map(path.with_stem, spares) if not os.path.lexists(spare))


class Draft:
    """A temporary `file`, which becomes the destination only on `commit`."""

    def __init__(self, destination: Destination) -> None:
        self._path = destination.path
        self._destination = destination
        # Following links means that a link stays one, and the file behind it is replaced.
        self._target = Path(os.path.realpath(self._path))
        self._tag = os.urandom(4).hex()
        self._descriptor = _output_descriptor(self._path)
        self._is_open_output = destination.is_open_output
        # A rename is all or nothing only within one file system, so the draft is kept close by.
        folder = Path(tempfile.gettempdir()) if self._is_open_output else self._target.parent
        self._draft = folder / f".{self._target.name[:_LONGEST_STEM]}.{self._tag}.part"
        with as_file_error("write", self._path):
            self.file: IO[bytes] = self._draft.open("x+b")
        # A file that is replaced keeps its permissions.
        with suppress(OSError):
            self._draft.chmod(self._target.stat().st_mode & 0o777)

    def mark_unfinished(self) -> Destination:
        """Make sure that `commit` replaces no finished file, and return where the draft will go."""
        # Behind a link, the spare name must be in the folder where the draft is.
        real = Destination(self._target) if self._path.is_symlink() else self._destination
        place = beside_finished(real)
        if not self._is_open_output and place is not real:
            self._destination = place
            self._path = self._target = place.path
        return self._destination

    def commit(self) -> None:
        """Put the finished draft in place."""
        try:
            with uninterrupted(), as_file_error("write", self._path):
                self.file.flush()
                if self._destination.printer is not None:
                    self._print_with(self._destination.printer)
                elif self._descriptor is not None:
                    self._append_to(self._descriptor)
                else:
                    os.fsync(self.file.fileno())
                    self.file.close()
                    self._rename()
        finally:
            self.discard()

    def _print_with(self, printer: Callable[[str], None]) -> None:
        """Print the draft as text, a part at a time."""
        with self._draft.open(encoding="utf-8", newline="") as text:
            while part := text.read(MEBIBYTE):
                printer(part)

    def _append_to(self, descriptor: int) -> None:
        """Add the draft to an open output, after what has been printed there."""
        sys.stdout.flush()
        self.file.seek(0)
        with open(descriptor, "wb", closefd=False) as stream:
            shutil.copyfileobj(self.file, stream)

    def _rename(self) -> None:
        """Take the destination's name, unless someone else has taken or opened it meanwhile."""
        try:
            if not self._destination.force:
                # Creating a file either succeeds or finds one, so only one writer gets the name.
                self._target.touch(exist_ok=False)
            self._draft.replace(self._target)
        except FileExistsError:
            raise self._give_way("something else has just made that file") from None
        except PermissionError as error:
            raise self._give_way(_IN_USE) from error

    def _give_way(self, reason: str) -> FileError:
        """Keep the draft under a spare name if that is wanted, and return the error to raise."""
        message = f"cannot write {self._destination}: {reason}"
        if not self._destination.keeps_spare:
            return FileError(message)
        spare = self._target.with_stem(f"{self._target.stem[:_LONGEST_STEM]}-{self._tag}")
        self._draft.replace(spare)
        return FileError(f"{message}; yours is beside it, as {spare.name}")

    def discard(self) -> None:
        """Delete the draft, and leave the destination as it is."""
        with suppress(OSError):
            self.file.close()
        with suppress(OSError):
            self._draft.unlink()


@contextmanager
def drafting(destination: Destination) -> Iterator[Draft]:
    """Yield a draft, which is committed unless the block raises."""
    draft = Draft(destination)
    try:
        with as_file_error("write", destination.path):
            yield draft
        draft.commit()
    finally:
        draft.discard()


@contextmanager
def atomic_write(destination: Destination) -> Iterator[IO[bytes]]:
    """Yield a temporary file, which becomes the destination unless the block raises."""
    with drafting(destination) as draft:
        yield draft.file


def write_file(destination: Destination, data: bytes) -> None:
    """Write a whole file, all or nothing."""
    with atomic_write(destination) as file:
        file.write(data)
