"""The one reader of text files, however they were saved."""

import io
import re
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from pathlib import Path

from diceshell.common.errors import FileError, cause_of
from diceshell.common.limits import MAX_LINE, MEBIBYTE

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
# A stream's encoding is judged from its start: this much of a file, or a pipe's first delivery.
_SAMPLE = MEBIBYTE
_SMALLEST_CUT = 4096
_INVISIBLE = {**dict.fromkeys((0xA0, 0x2007, 0x202F), " "), 0xFEFF: ""}
_CONTROLS = {
    **dict.fromkeys((*range(32), *range(127, 160), *range(0xD800, 0xE000)), "\ufffd"),
    **dict.fromkeys((*range(0x202A, 0x202F), *range(0x2066, 0x206A)), "\ufffd"),
    **dict.fromkeys((*b"\t\n\v\f\r", 0x85, 0x2028, 0x2029), " "),
}


def encoding_of(data: bytes, name: object) -> str:
    """Return the encoding in which `data`, from the file `name`, was saved."""
    from charset_normalizer import from_bytes  # Importing it would slow the start.

    # Logs are full of digits and symbols, which the default threshold would take for noise.
    match = from_bytes(
        data, threshold=3, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    ).best()
    if match is None:
        raise FileError(f"{name} is not text, or not in UTF-8, UTF-16, UTF-32 or Windows-1252")
    return match.encoding


def plain_spaces(text: str) -> str:
    """Turn no-break spaces into spaces, and drop byte-order marks."""
    return text if text.isascii() else text.translate(_INVISIBLE)


def printable(text: str) -> str:
    """Return one line that is safe to show: nothing in it can steer a terminal."""
    return text if text.isprintable() else plain_spaces(text).translate(_CONTROLS)


def _sample(stream: io.BufferedReader) -> bytes:
    """Return the start of a stream without using it up, and without half a character."""
    sample = stream.peek(_SAMPLE)
    end = len(sample)
    while end >= _SMALLEST_CUT and (end % 4 or sample[end - 1] > 127):
        end -= 1
    return sample[:end]


@contextmanager
def as_file_error(verb: str, name: object) -> Iterator[None]:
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
    with as_file_error("read", name):
        encoding = encoding_of(_sample(stream), name)
    with as_file_error("read", name), io.TextIOWrapper(stream, encoding, "replace") as text:
        for number, line in enumerate(iter(lambda: text.readline(longest + 1), ""), 1):
            line = line.removesuffix("\n")
            if len(line) > longest:
                raise FileError(
                    f"line {number} of {name} is over the limit of {longest // MEBIBYTE} MiB"
                )
            yield plain_spaces(line)


def open_bytes(path: Path) -> io.BufferedReader:
    """Open a file for `stream_lines`."""
    with as_file_error("read", path):
        return io.BufferedReader(io.FileIO(path), _SAMPLE)


def standard_input() -> io.BufferedReader:
    """Open standard input for `stream_lines`; closing it leaves the real one open."""
    with as_file_error("read", "standard input"):
        return io.BufferedReader(io.FileIO(0, closefd=False), _SAMPLE)


def read_bytes(path: Path, limit: int) -> bytes:
    """Read a whole file of at most `limit` bytes."""
    with open_bytes(path) as stream, as_file_error("read", path):
        data = stream.read(limit + 1)
    if len(data) > limit:
        raise FileError(f"{path} is over the limit of {limit // MEBIBYTE} MiB")
    return data


def read_text(path: Path, limit: int) -> str:
    """Read a whole file of at most `limit` bytes as text."""
    data = read_bytes(path, limit)
    return plain_spaces(io.TextIOWrapper(io.BytesIO(data), encoding_of(data, path)).read())


def typed_text(line: str) -> str:
    """Return a line from a terminal, decoding afresh any bytes that were not in its encoding."""
    if not re.search("[\udc80-\udcff]", line):
        return line
    data = line.encode("utf-8", "surrogateescape")
    return data.decode(encoding_of(data, "the line"))
