"""Reads a transcript's file, and rewrites its expected output while preserving everything else.

The encoding, byte-order mark, line endings and unchanged lines are all written back as they were.
"""

import codecs
import io
import os
import stat
from collections.abc import Sequence
from pathlib import Path

from diceshell.common.errors import FileError
from diceshell.common.limits import MAX_TRANSCRIPT, MEBIBYTE
from diceshell.common.reading import (
    as_file_error,
    encoding_of,
    plain_spaces,
    printable,
    read_bytes,
    shown_path,
)
from diceshell.common.writing import Destination, write_file
from diceshell.transcript.format import CommandStep, is_fixed, is_markdown, parse, unrun_commands
from diceshell.transcript.protocol import PROMPT

_BYTE_ORDER_MARK = "\ufeff"


def _line_end(line: str) -> str:
    """Return the characters that end a line; a file's last line may have none."""
    return line[len(line.rstrip("\r\n")) :]


def _is_read_only(path: Path) -> bool:
    """Whether a file is read-only. The mode bits are checked too, because root can ignore them."""
    return not os.access(path, os.W_OK) or "w" not in stat.filemode(path.stat().st_mode)


class SavedText:
    """A text file that can be written back with its original encoding and line endings.

    Attributes:
        plain: The file's lines without their endings, and with unusual spaces made ordinary.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._data = read_bytes(path, MAX_TRANSCRIPT)
        self._encoding = encoding_of(self._data)
        with as_file_error("read", path):
            text = self._data.decode(self._encoding)
        # Keep the raw lines too, so that unchanged lines can be written back exactly.
        self._lines = list(io.StringIO(text, newline=""))
        self.plain = [plain_spaces(line).rstrip("\r\n") for line in self._lines]

    def _in_own_encoding(self, text: str) -> bytes:
        """Encode text in the file's original encoding and byte order."""
        if self._encoding not in ("utf-16", "utf-32"):
            return text.encode(self._encoding)
        # Python would write these two in the machine's byte order, not the file's. One test serves
        # for both, because their little-endian byte-order marks start with the same two bytes.
        order = "le" if self._data.startswith(codecs.BOM_UTF16_LE) else "be"
        return (_BYTE_ORDER_MARK + text).encode(f"{self._encoding}-{order}")

    def _save(self, lines: Sequence[str]) -> str:
        """Write the file from lines that include their endings.

        Return a note for the user if the encoding had to change to UTF-8, or else "". Raise
        FileError if the file is read-only, would be too large, or was edited since it was read.
        """
        if _is_read_only(self._path):
            raise FileError("it is read-only; make it writable to update it")
        try:
            data = self._in_own_encoding("".join(lines))
            note = ""
        except UnicodeEncodeError:
            data = "".join(lines).encode()
            note = "it is now in UTF-8, because Windows-1252 cannot hold the new output"
        if len(data) > MAX_TRANSCRIPT:
            raise FileError(f"it would grow past {MAX_TRANSCRIPT // MEBIBYTE} MiB")
        if read_bytes(self._path, MAX_TRANSCRIPT) != self._data:
            raise FileError("it was edited during the replay, so it was left alone; try again")
        write_file(Destination(self._path), data)
        return note

    def replace_all(self, lines: Sequence[str]) -> str:
        """Replace all of the file's lines. Return a note if the encoding changed, or else ""."""
        newline = _line_end(self._lines[0]) or "\n"
        # A line that stays is written back as it was, odd spaces included.
        as_saved = dict(zip(self.plain, self._lines, strict=True))
        return self._save([as_saved.get(line, line).rstrip("\r\n") + newline for line in lines])


class TranscriptFile(SavedText):
    """The file of a shell transcript, parsed into steps.

    Attributes:
        steps: The commands, each with the lines that follow it.
        unrun: The line numbers of any commands in a Markdown file that are outside the transcript's
            blocks, and so are not run.
        is_fixed: Whether it is marked `update: never`.
    """

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.steps = parse(self.plain, is_markdown(path))
        self.unrun = unrun_commands(self.plain, self.steps) if is_markdown(path) else []
        self.is_fixed = is_fixed(self.plain)

    def unrun_warnings(self) -> tuple[str, ...]:
        """Return a warning for each command in a Markdown file that is outside its blocks."""
        return tuple(
            f"{printable(shown_path(self._path))}:{number}: warning: this command is not run; "
            f"put it in a plain fenced block that starts with '{PROMPT}'"
            for number in self.unrun
        )

    def update(self, steps: Sequence[CommandStep]) -> str:
        """Replace each step's body with the body of the matching step in `steps`, and save.

        Return a note if the encoding changed, or else "".
        """
        lines = list(self._lines)
        newline = _line_end(lines[0]) or "\n"
        lacks_last_end = not _line_end(lines[-1])
        if lacks_last_end:
            lines[-1] += newline
        # Work from the end, so that a change does not shift the lines of the steps still to do.
        for old, new in reversed(list(zip(self.steps, steps, strict=True))):
            if old.body != new.body:
                place = slice(old.number, old.number + len(old.body))
                # A line that stays is written back as it was, odd spaces included.
                as_saved = dict(zip(old.body, lines[place], strict=True))
                end = _line_end(lines[old.number - 1])
                lines[place] = [
                    as_saved.get(line) or (old.margin + line).rstrip() + end for line in new.body
                ]
        if lacks_last_end:
            lines[-1] = lines[-1].rstrip("\r\n")
        return self._save(lines)
