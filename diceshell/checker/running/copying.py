"""Copies a submission to a scratch folder, so that checking it never changes the original."""

import os
import re
import shutil
from collections.abc import Mapping
from pathlib import Path

from diceshell.checker.running.archives import Limits, is_archive, stem_of, unpack
from diceshell.common.errors import FileError
from diceshell.common.limits import MEBIBYTE

UNPACKED = " (unpacked)"
"""The suffix of the folder that replaces an archive: `hw1.zip` becomes `hw1 (unpacked)`."""

_LIMITS = Limits(files=2_000, mebibytes=64)
_LARGEST_FILE = 16 * MEBIBYTE
_MOST_NESTED_ARCHIVES = 2
# For example, `.git`, `Debug` or `cmake-build-debug`.
_LEFT_OUT_FOLDER = re.compile(
    r"\..*|__MACOSX|__pycache__|Debug|Release|x64|ipch|venv|cmake-build.*|CMakeFiles"
)
# For example, `.gitignore`, `README.md` or `report.pdf`.
_LEFT_OUT_FILE = re.compile(
    r"\..*|readme(?:[-_ ].*)?(?:\.(?:txt|md))|readme|.*\.pdf", re.IGNORECASE
)
_LOG_SUFFIXES = (".log", ".txt")
_DOCUMENTS = (
    *_LOG_SUFFIXES,
    ".doc",
    ".docx",
    ".odt",
    ".rtf",
    ".md",
    ".pdf",
    ".csv",
    ".xlsx",
    ".html",
    ".png",
    ".jpg",
)

Files = Mapping[Path, Path]
"""The files of a submission, as a map from each relative path in the copy to the original file."""


def is_students_work(name: Path) -> bool:
    """Whether a file is worth copying, unlike a PDF, a README, a hidden file or build output."""
    is_in_left_out_folder = any(map(_LEFT_OUT_FOLDER.fullmatch, name.parent.parts))
    return not is_in_left_out_folder and not _LEFT_OUT_FILE.fullmatch(name.name)


def is_document(path: Path) -> bool:
    """Whether a file's suffix shows that it is a document or an archive, rather than code."""
    return path.suffix.lower() in _DOCUMENTS or is_archive(path)


def is_log(path: Path) -> bool:
    """Whether a file's suffix suggests that it holds a program's saved output."""
    return path.suffix.lower() in _LOG_SUFFIXES


def files_of(source: Path) -> Files:
    """Return the files of a submission, which is either a single file or a folder.

    In a folder, symbolic links are skipped, and so are hidden and build sub-folders.
    """
    if not source.is_dir():
        return {Path(source.name): source}
    paths: list[Path] = []
    for parent, folders, names in os.walk(source):
        folders[:] = [name for name in folders if not _LEFT_OUT_FOLDER.fullmatch(name)]
        paths += (Path(parent, name) for name in names)
        if len(paths) > _LIMITS.files:
            raise FileError(f"it has over {_LIMITS.files:,} files; name the program's own folder")
    ordinary = (path for path in sorted(paths) if path.is_file() and not path.is_symlink())
    return {path.relative_to(source): path for path in ordinary}


def _open_archive(path: Path, folder: Path) -> None:
    """Unpack an archive into a folder. Raise FileError if any entry is bad."""
    if bad_members := unpack(path, folder, _LIMITS, is_students_work):
        raise FileError(f"cannot unpack {path.name}: {bad_members[0].message}")


def _open_archives(folder: Path) -> None:
    """Replace each zip or tar under a folder with a folder of its files, up to two levels deep."""
    for _ in range(_MOST_NESTED_ARCHIVES):
        paths = list(files_of(folder).values())
        has_only_documents = all(map(is_document, paths))
        sizes: list[int] = []
        for path in filter(is_archive, paths):
            unpacked = path.with_name(f"{stem_of(path.name)}{UNPACKED}")
            try:
                _open_archive(path, unpacked)
            except FileError:
                # If there is code outside the archive, the archive may be only data or a backup.
                if has_only_documents:
                    raise
            path.unlink()
            # The limits hold for all the archives together, so that many cannot fill the disk.
            sizes += (each.stat().st_size for each in unpacked.rglob("*") if each.is_file())
            if len(sizes) > _LIMITS.files or sum(sizes) > _LIMITS.mebibytes * MEBIBYTE:
                raise FileError(
                    f"its archives hold over {_LIMITS.files:,} files or {_LIMITS.mebibytes} MiB"
                )


def copy_submission(files: Files, folder: Path) -> list[Path]:
    """Copy a submission into an empty folder, open its archives, and return all the files there."""
    for name, path in files.items():
        if not is_students_work(name):
            continue
        if is_archive(path) or path.stat().st_size <= _LARGEST_FILE:
            copy = folder / name
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)
            copy.chmod(0o755 if os.access(path, os.X_OK) else 0o644)
    _open_archives(folder)
    return list(files_of(folder).values())
