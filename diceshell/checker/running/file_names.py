"""Lets a program find its own files as it would on Windows: in any letter case, and with `\\`."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

_QUOTED = re.compile(r"""(?=["']([^"'\n]{1,200})["'])""")


def found_as_on_windows(folder: Path, name: str) -> Path | None:
    """Return the file or folder that Windows would find under a relative name, if there is one."""
    path = folder
    for part in re.split(r"[\\/]+", name):
        if not os.path.exists(path / part):
            others = os.listdir(path) if os.path.isdir(path) else []
            alike = sorted(other for other in others if other.casefold() == part.casefold())
            if not alike:
                return None
            part = alike[0]
        path = path / part
    return Path(os.path.normpath(path))


def _spellings(text: str, own_names: set[str]) -> Iterator[str]:
    """Yield each quoted string in a source that ends in the name of one of the student's files.

    `own_names` has the names of those files, case-folded.
    """
    for quoted in set(_QUOTED.findall(text)):
        if re.split(r"[\\/]", quoted)[-1].casefold() in own_names:
            # A backslash is doubled in a string literal but not in an #include, so try both.
            yield from {quoted, quoted.replace("\\\\", "\\")}


def add_other_spellings(folder: Path, texts: Iterable[str]) -> None:
    """Add a symbolic link for each file name in the sources that would work only on Windows.

    For `#include "Die.h"` beside die.h, this makes a link called Die.h. A name with a backslash
    becomes a link with that backslash in its name.

    Args:
        folder: The scratch copy of a submission.
        texts: The text of each of its sources.
    """
    paths = sorted(folder.rglob("*"))
    own_names = {path.name.casefold() for path in paths}
    places = [folder, *filter(Path.is_dir, paths)]
    for name in sorted({name for text in texts for name in _spellings(text, own_names)}):
        for place in places:
            link = Path(os.path.normpath(place / name))
            # The path may pass through links made earlier, so resolve it before checking that it is
            # still inside the copy.
            parent = Path(os.path.realpath(link.parent))
            target = found_as_on_windows(place, name)
            if not target or os.path.lexists(link):
                continue
            if parent.is_relative_to(folder.resolve()) and target.is_relative_to(folder):
                with suppress(OSError):
                    parent.mkdir(parents=True, exist_ok=True)
                    link.symlink_to(os.path.relpath(target.resolve(), parent))
