"""Makes the temporary "scratch" folders in which programs are built and run."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from diceshell.checker.reporting.requirement import NotUnderstood
from diceshell.checker.running.sandbox.starting import current_confinement
from diceshell.common.limits import MEBIBYTE


def new_folder(scratch: Path) -> Path:
    """Make a new folder in `scratch`, readable by any user who can enter `scratch`."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    folder.chmod(0o755)
    return folder


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    """Yield a new, empty folder, which is deleted when the `with` block ends.

    It is made in `parent`, or by default in the system's temporary folder.
    """
    with tempfile.TemporaryDirectory("", "diceshell-", parent, ignore_cleanup_errors=True) as name:
        folder = Path(name).absolute()
        if current_confinement().user:
            folder.chmod(0o755)
        yield folder


def is_full(folder: Path) -> bool:
    """Whether a folder's disk has under 1 MiB free, or even a tiny file cannot be written there."""
    try:
        with tempfile.TemporaryFile(dir=folder, buffering=0) as file:
            file.write(b"room")
    except OSError:
        return True
    return shutil.disk_usage(folder).free < MEBIBYTE


def full_disk_error() -> NotUnderstood:
    """Build the error for a check that may have failed only because the disk was full."""
    return NotUnderstood(
        "this machine's scratch disk is full, so nothing could be checked; "
        "make room, or name another folder in TMPDIR"
    )
