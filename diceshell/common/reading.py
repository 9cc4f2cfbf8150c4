"""The one reader of text files, however they were saved."""

import codecs
import io
import re
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from diceshell.common.errors import FileError, cause_of
from diceshell.common.limits import MAX_LINE, MEBIBYTE

# UTF-32 comes first because its little-endian mark starts with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_NOT_UTF_8 = re.compile("[\udc80-\udcff]")
_INVISIBLE = {**dict.fromkeys((0xA0, 0x2007, 0x202F), " "), 0xFEFF: ""}
_CONTROLS = {
    **dict.fromkeys((*range(32), *range(127, 160), *range(0xD800, 0xE000)), "\ufffd"),
    **dict.fromkeys((*range(0x202A, 0x202F), *range(0x2066, 0x206A)), "\ufffd"),
    **dict.fromkeys((*b"\t\n\v\f\r", 0x85, 0x2028, 0x2029), " "),
}


def _repaired(line: str) -> str:
    """Resolve Windows-1252, no-break spaces and stray byte-order marks.

    Bytes that are not UTF-8 arrive as surrogates, and mark their line as Windows-1252. Deciding
    line by line needs no look ahead, so a pipe is read as it comes.
    """
    if line.isascii():
        return line
    if _NOT_UTF_8.search(line):
        with suppress(UnicodeEncodeError):
            line = line.encode("utf-8", "surrogateescape").decode("cp1252", "replace")
    return line.translate(_INVISIBLE)


def printable(text: str) -> str:
    """Return one line that is safe to show: nothing in it can steer a terminal."""
    return text if text.isprintable() else _repaired(text).translate(_CONTROLS)


def _decoded(stream: io.BufferedReader) -> IO[str]:
    """Wrap bytes as text in the encoding that their start reveals."""
    start = stream.peek(4)[:4]
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return io.TextIOWrapper(stream, encoding, "replace")
    for zeros, encoding in ((start[1::2], "utf-16-le"), (start[::2], "utf-16-be")):
        if zeros == b"\0\0" and start.count(0) == 2:
            return io.TextIOWrapper(stream, encoding, "replace")
    return io.TextIOWrapper(stream, "utf-8", "surrogateescape")


@contextmanager
def explained(verb: str, name: object) -> Iterator[None]:
    """Turn the system's refusal to `verb` a file into a FileError."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise FileError(f"cannot {verb} {printable(str(name))[:200]}: {cause_of(error)}") from error


def stream_lines(
    stream: io.BufferedReader, name: str, longest: int = MAX_LINE
) -> Generator[str, None, None]:
    """Yield a stream's lines without their ends, one at a time."""
    with explained("read", name), _decoded(stream) as text:
        for number, line in enumerate(iter(lambda: text.readline(longest + 1), ""), 1):
            line = line.removesuffix("\n")
            if len(line) > longest:
                raise FileError(
                    f"line {number} of {name} is over the limit of {longest // MEBIBYTE} MiB"
                )
            yield _repaired(line)


def open_bytes(path: Path) -> io.BufferedReader:
    """Open a file for `stream_lines`."""
    with explained("read", path):
        return path.open("rb")


def standard_input() -> io.BufferedReader:
    """Open standard input for `stream_lines`; closing it leaves the real one open."""
    with explained("read", "standard input"):
        return open(0, "rb", closefd=False)


def read_text(path: Path, limit: int) -> str:
    """Read a whole file of at most `limit` bytes, with `\\n` for every line end."""
    with open_bytes(path) as stream, explained("read", path):
        data = stream.read(limit + 1)
    if len(data) > limit:
        raise FileError(f"{path} is over the limit of {limit // MEBIBYTE} MiB")
    return "".join(map(_repaired, _decoded(io.BufferedReader(io.BytesIO(data)))))
