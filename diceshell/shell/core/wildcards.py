"""Expands `*` and `?` in file names, which Windows's own shells leave to each program."""

import glob
import os
from collections.abc import Iterable

from diceshell.common.errors import DiceError


def _files_matching(pattern: str) -> list[str]:
    """Return the names that fit a pattern, in order. There must be one."""
    # On Windows a bracket is an ordinary character, as in `hw[1].log`. To glob, `[[]` is one.
    escaped = os.path.expanduser(pattern).replace("[", "[[]")
    names = sorted(glob.glob(escaped))
    if not names:
        raise DiceError(f"no file matches {pattern}")
    return names


def expand_wildcards(words: Iterable[str]) -> list[str]:
    """Return the words, with the matching files in place of each that has a wildcard."""
    expanded = []
    for word in words:
        if "*" in word or "?" in word:
            expanded += _files_matching(word)
        else:
            expanded.append(word)
    return expanded
