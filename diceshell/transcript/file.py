"""Reads a transcript's file, and rewrites its expected output without touching another byte."""

import io
import re
from collections.abc import Sequence
from pathlib import Path

from diceshell.common.errors import FileError
from diceshell.common.limits import MAX_TRANSCRIPT, MEBIBYTE
from diceshell.common.reading import encoding_of, plain_spaces, read_bytes
from diceshell.common.writing import Destination, write_file
from diceshell.transcript.format import Step, parse

_MARK = "\ufeff"


def _line_end(line: str) -> str:
    return line[len(line.rstrip("\r\n")) :]


class TranscriptFile:
    """A transcript as it is saved: its `steps`, and its encoding and line ends."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._data = read_bytes(path, MAX_TRANSCRIPT)
        self._encoding = encoding_of(self._data, path)
        if re.fullmatch("utf_(16|32)", self._encoding):
            # With the byte order named, the mark stays in the text and is written back as it was.
            little = self._data.startswith(_MARK.encode(f"{self._encoding}_le"))
            self._encoding += "_le" if little else "_be"
        self._lines = list(io.StringIO(self._data.decode(self._encoding), newline=""))
        plain = [plain_spaces(line.rstrip("\r\n")) for line in self._lines]
        self.steps = parse(plain, markdown=path.suffix.lower() in (".md", ".markdown"))

    def update(self, steps: Sequence[Step]) -> None:
        """Save the file with these bodies in place of its own."""
        lines = list(self._lines)
        newline = _line_end(lines[0]) or "\n"
        ends_openly = not _line_end(lines[-1])
        if ends_openly:
            lines[-1] += newline
        for old, new in reversed(list(zip(self.steps, steps, strict=True))):
            if old.body != new.body:
                place = slice(old.number, old.number + len(old.body))
                as_saved = dict(zip(old.body, lines[place], strict=True))
                end = _line_end(lines[old.number - 1])
                lines[place] = [
                    as_saved.get(t) or (old.margin + t).rstrip() + end for t in new.body
                ]
        text = "".join(lines).removesuffix(newline) if ends_openly else "".join(lines)
        try:
            data = text.encode(self._encoding)
        except UnicodeEncodeError:
            raise FileError("its encoding cannot hold the new output; save it as UTF-8") from None
        if len(data) > MAX_TRANSCRIPT:
            raise FileError(f"it would grow past {MAX_TRANSCRIPT // MEBIBYTE} MiB")
        if read_bytes(self._path, MAX_TRANSCRIPT) != self._data:
            raise FileError("it was edited during the replay, so it was left alone; try again")
        write_file(Destination(self._path), data)
