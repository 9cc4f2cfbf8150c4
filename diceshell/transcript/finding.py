"""Finds the transcripts that a folder stands for. `replay` and pytest both use this."""

import os
from collections.abc import Callable
from pathlib import Path

from diceshell.common.errors import DiceError
from diceshell.common.reading import as_file_error
from diceshell.transcript.file import TranscriptFile
from diceshell.transcript.format import MARKDOWN_SUFFIXES, is_markdown

TEXT_SUFFIXES = (".txt",)
SUFFIXES = (*TEXT_SUFFIXES, *MARKDOWN_SUFFIXES)

Allow = Callable[[Path], object]
"""Is called with each path before it is used, and may refuse it by raising DiceError."""


def _ignore(value: object) -> None:
    pass


def files_under(folder: Path, suffixes: tuple[str, ...], allow: Allow = _ignore) -> list[Path]:
    """Return the files under a folder that end in one of `suffixes`, in any letter case.

    Hidden folders and `.files` folders are skipped. Links are followed, but no folder is entered
    twice. A folder that cannot be read raises FileError, since its transcripts would go unrun.
    """
    found = []
    entered = set()
    waiting = [folder]
    while waiting:
        current = waiting.pop(0)
        allow(current)
        if os.path.realpath(current) in entered:
            continue
        entered.add(os.path.realpath(current))
        with as_file_error("read", current):
            for path in sorted(current.iterdir()):
                if not path.is_dir() and path.suffix.lower() in suffixes:
                    allow(path)
                    found.append(path)
                elif path.is_dir() and not path.name.startswith(".") and path.suffix != ".files":
                    waiting.append(path)
    return sorted(found)


def has_commands(path: Path) -> bool:
    """Whether a file has any `dice> ` command to run.

    A file that cannot be read or parsed may have some, so it counts. Its replay then says why.
    """
    try:
        return bool(TranscriptFile(path).steps)
    except DiceError:
        return True


def transcripts_under(
    folder: Path, allow: Allow = _ignore, warn: Callable[[str], object] = _ignore
) -> list[Path]:
    """Return every `.txt` file under a folder, and every Markdown file that has commands.

    Other Markdown files are no transcripts, but `warn` is called for any line of theirs that looks
    like a command.
    """
    found = []
    for path in files_under(folder, SUFFIXES, allow):
        if not is_markdown(path) or has_commands(path):
            found.append(path)
        else:
            for warning in TranscriptFile(path).unrun_warnings():
                warn(warning)
    return found
