"""The scratch folders in which programs are built and run."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from diceshell.checker.requirement import NotUnderstood
from diceshell.checker.running.sandbox.starting import current_confinement
from diceshell.common.limits import MEBIBYTE


def new_folder(scratch: Path) -> Path:
    """Make a folder in `scratch`. Whoever may enter that may read this one."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    folder.chmod(0o755)
    return folder


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    """Yield an empty folder that lasts as long as the block, by default in the system's own."""
    with tempfile.TemporaryDirectory("", "diceshell-", parent, ignore_cleanup_errors=True) as name:
        folder = Path(name).absolute()
        if current_confinement().user:
            folder.chmod(0o755)
        yield folder


def is_full(folder: Path) -> bool:
    """Whether a folder's disk, or our share of it, has next to no room left."""
    try:
        with tempfile.TemporaryFile(dir=folder, buffering=0) as file:
            file.write(b"room")
    except OSError:
        return True
    return shutil.disk_usage(folder).free < MEBIBYTE


def full_disk_error() -> NotUnderstood:
    """Build the error for a check that may have failed for lack of room."""
    return NotUnderstood(
        "this machine's scratch disk is full, so nothing could be checked; "
        "make room, or name another folder in TMPDIR"
    )
