"""The one reader of text files. A file has one encoding, and chardet tells which."""

import errno
import io
import os
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from diceshell.common.errors import NO_SUCH_FILE, FileError, cause_of
from diceshell.common.limits import MAX_LINE, MEBIBYTE

# A few accents cannot tell one code page from another, so only the commonest is allowed for.
USUAL_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "cp1252"),
    *("utf-16", "utf-16-le", "utf-16-be", "utf-32"),
)
# A stream's encoding is told from this much of its start, so that a long log never fills memory.
_SAMPLE_BYTES = 8 * MEBIBYTE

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


def encoding_of(data: bytes, encodings: Sequence[str] = USUAL_ENCODINGS) -> str:
    """Return the one of `encodings` that some bytes are in."""
    import chardet  # Importing it would slow the start.

    found = chardet.detect(
        data, include_encodings=encodings, compat_names=False, max_bytes=max(1, len(data))
    )
    # chardet names none for text with many colour codes, unless that is UTF-8 with accents.
    encoding = found["encoding"] or "cp1252"
    # What starts as ASCII goes on as UTF-8, whether the rest comes from a pipe or from an update.
    return "utf-8" if encoding == "ascii" else encoding


def plain_spaces(text: str) -> str:
    """Turn no-break spaces into spaces, and drop byte-order marks."""
    # Neither is printable, and translating is slow.
    return text if text.isascii() or text.isprintable() else text.translate(_INVISIBLE)


def printable(text: str) -> str:
    """Return one line that is safe to show: nothing in it can steer a terminal."""
    return text if text.isprintable() else plain_spaces(text).translate(_UNSAFE)


def shown_path(path: str | Path) -> str:
    """Return a path as messages show it: with `/`, so that a transcript suits every system."""
    return str(path).replace(os.sep, "/")


@contextmanager
def as_file_error(verb: str, name: str | Path) -> Iterator[None]:
    """Turn the system's refusal to `verb` a file, or a failure to decode it, into a FileError."""
    try:
        yield
    except BrokenPipeError:
        raise
    except UnicodeDecodeError as error:
        raise FileError(
            f"cannot read {printable(shown_path(name))}: it is not text in one known encoding, "
            f"because of the byte 0x{error.object[error.start]:02X}; save it as UTF-8"
        ) from None
    except OSError as error:
        shown = printable(shown_path(name))[:200]
        # Windows calls a name such as *.log, which no file there can have, an invalid argument.
        is_impossible_name = error.errno == errno.EINVAL and error.filename is not None
        cause = NO_SUCH_FILE if verb == "read" and is_impossible_name else cause_of(error)
        raise FileError(f"cannot {verb} {shown}: {cause}") from error


def stream_lines(
    stream: io.BufferedReader, name: str, errors: str = "strict"
) -> Generator[str, None, None]:
    """Yield a stream's lines without their ends, one at a time.

    Args:
        stream: A file or a pipe. A pipe's encoding is told from whatever has arrived first.
        name: What errors call it.
        errors: "strict" refuses what cannot be decoded, and "replace" puts a mark in its place.
    """
    with (
        as_file_error("read", name),
        io.TextIOWrapper(stream, encoding_of(stream.peek()), errors) as text,
    ):
        # Reading at most one character over the limit keeps an endless line out of memory.
        lines = iter(lambda: text.readline(MAX_LINE + 1), "")
        for number, line in enumerate(lines, 1):
            line = line.removesuffix("\n")
            if len(line) > MAX_LINE:
                raise FileError(
                    f"line {number} of {name} is over the limit of {MAX_LINE // MEBIBYTE} MiB"
                )
            yield plain_spaces(line)


def open_bytes(path: Path) -> io.BufferedReader:
    """Open a file for `stream_lines`."""
    with as_file_error("read", path):
        if path.is_dir():
            # Windows would say "permission denied".
            raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR))
        return io.BufferedReader(io.FileIO(path), _SAMPLE_BYTES)


def standard_input() -> io.BufferedReader:
    """Open standard input for `stream_lines`; closing it leaves the real one open."""
    with as_file_error("read", "standard input"):
        return io.BufferedReader(io.FileIO(0, closefd=False), _SAMPLE_BYTES)


def read_bytes(path: Path, limit: int) -> bytes:
    """Read a whole file of at most `limit` bytes."""
    with open_bytes(path) as stream, as_file_error("read", path):
        data = stream.read(limit + 1)
    if len(data) > limit:
        raise FileError(f"{shown_path(path)} is over the limit of {limit // MEBIBYTE} MiB")
    return data


def read_text(path: Path, limit: int, encodings: Sequence[str] = USUAL_ENCODINGS) -> str:
    """Read a whole file of at most `limit` bytes as text, with LF for every kind of line end."""
    data = read_bytes(path, limit)
    with as_file_error("read", path):
        return plain_spaces(io.TextIOWrapper(io.BytesIO(data), encoding_of(data, encodings)).read())
