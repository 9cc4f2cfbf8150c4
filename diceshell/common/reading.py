"""The one reader of text files, however they were saved.

chardet tells the encoding. UTF-16 and UTF-32 apply to a whole file. Any other file is judged line
by line, because a pipe's later lines have not arrived yet, and a file may mix two encodings.
"""

import errno
import io
import os
import re
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from diceshell.common.errors import NO_SUCH_FILE, FileError, cause_of
from diceshell.common.limits import MAX_LINE, MEBIBYTE

WIDE_ENCODINGS = ("utf-16", "utf-16-le", "utf-16-be", "utf-32")
_LINE_ENCODINGS = ("utf-8", "cp1252")
_ASCII_BYTES = re.compile(rb"[\x00-\x7f]+")
# Python's "surrogateescape" keeps a byte that it cannot decode as one of these characters.
_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")

# Tables for `str.translate`. Where a character is listed twice, the later entry counts.
_NO_BREAK_SPACES = (0xA0, 0x2007, 0x202F)
_BYTE_ORDER_MARK = 0xFEFF
_INVISIBLE = {**dict.fromkeys(_NO_BREAK_SPACES, " "), _BYTE_ORDER_MARK: ""}

_CONTROL_CODES = (*range(32), *range(127, 160))
_SURROGATES = range(0xD800, 0xE000)
_DIRECTION_CHANGES = (*range(0x202A, 0x202F), *range(0x2066, 0x206A))
_TABS_AND_LINE_BREAKS = (*b"\t\n\v\f\r", 0x85, 0x2028, 0x2029)
_UNSAFE = {
    **dict.fromkeys((*_CONTROL_CODES, *_SURROGATES, *_DIRECTION_CHANGES), "\ufffd"),
    **dict.fromkeys(_TABS_AND_LINE_BREAKS, " "),
}


@lru_cache(maxsize=64)
def _detect(data: bytes, candidates: Sequence[str]) -> str:
    """Return the candidate that chardet takes `data` for. It names none for binary data."""
    import chardet  # Importing it would slow the start.

    found = chardet.detect(data, include_encodings=candidates, compat_names=False)
    return found["encoding"] or "utf-8"


def line_encoding(data: bytes) -> str:
    """Return whether bytes are UTF-8 or Windows-1252."""
    # The two agree on ASCII, so chardet is shown only the rest. Then neither colour codes nor a
    # name such as BMW look binary to it, and one answer serves every line of a long log. The
    # spaces at the end tell it that the last character, of up to four bytes, has not been cut off.
    return _detect(_ASCII_BYTES.sub(b" ", data) + b"   ", _LINE_ENCODINGS)


def decoded_line(line: str) -> str:
    """Decode a line that still has undecoded bytes, from a file or from a terminal."""
    if line.isascii() or not _UNDECODED_BYTE.search(line):
        return line
    data = line.encode("utf-8", "surrogateescape")
    return data.decode(line_encoding(data), "replace")


def open_text(stream: io.BufferedReader, newline: str | None = None) -> io.TextIOWrapper:
    """Return a stream as text. Unless it is UTF-16 or UTF-32, its lines need `decoded_line`."""
    encoding = _detect(stream.peek(), (*_LINE_ENCODINGS, "utf-8-sig", *WIDE_ENCODINGS))
    if encoding in WIDE_ENCODINGS:
        return io.TextIOWrapper(stream, encoding, "replace", newline)
    return io.TextIOWrapper(stream, "ascii", "surrogateescape", newline)


def plain_spaces(text: str) -> str:
    """Turn no-break spaces into spaces, and drop byte-order marks."""
    return text if text.isascii() else text.translate(_INVISIBLE)


def printable(text: str) -> str:
    """Return one line that is safe to show: nothing in it can steer a terminal."""
    return text if text.isprintable() else plain_spaces(text).translate(_UNSAFE)


def shown_path(path: str | Path) -> str:
    """Return a path as messages show it: with `/`, so that a transcript suits every system."""
    return str(path).replace(os.sep, "/")


@contextmanager
def as_file_error(verb: str, name: str | Path) -> Iterator[None]:
    """Turn the system's refusal to `verb` a file into a FileError."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        shown = printable(shown_path(name))[:200]
        # Windows calls a name such as *.log, which no file there can have, an invalid argument.
        is_impossible_name = error.errno == errno.EINVAL and error.filename is not None
        cause = NO_SUCH_FILE if verb == "read" and is_impossible_name else cause_of(error)
        raise FileError(f"cannot {verb} {shown}: {cause}") from error


def stream_lines(
    stream: io.BufferedReader, name: str, longest: int = MAX_LINE
) -> Generator[str, None, None]:
    """Yield a stream's lines without their ends, one at a time."""
    with as_file_error("read", name), open_text(stream) as text:
        # Reading at most one character over the limit keeps an endless line out of memory.
        lines = iter(lambda: text.readline(longest + 1), "")
        for number, line in enumerate(lines, 1):
            line = line.removesuffix("\n")
            if len(line) > longest:
                raise FileError(
                    f"line {number} of {name} is over the limit of {longest // MEBIBYTE} MiB"
                )
            yield line if line.isascii() else plain_spaces(decoded_line(line))


def open_bytes(path: Path) -> io.BufferedReader:
    """Open a file for `stream_lines`."""
    with as_file_error("read", path):
        if path.is_dir():
            # Windows would say "permission denied".
            raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR))
        return path.open("rb")


def standard_input() -> io.BufferedReader:
    """Open standard input for `stream_lines`; closing it leaves the real one open."""
    with as_file_error("read", "standard input"):
        return open(0, "rb", closefd=False)


def read_bytes(path: Path, limit: int) -> bytes:
    """Read a whole file of at most `limit` bytes."""
    with open_bytes(path) as stream, as_file_error("read", path):
        data = stream.read(limit + 1)
    if len(data) > limit:
        raise FileError(f"{shown_path(path)} is over the limit of {limit // MEBIBYTE} MiB")
    return data


def read_text(path: Path, limit: int) -> str:
    """Read a whole file of at most `limit` bytes as text."""
    text = open_text(io.BufferedReader(io.BytesIO(read_bytes(path, limit))))
    return "".join(plain_spaces(decoded_line(line)) for line in text)
