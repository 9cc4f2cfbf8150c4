"""Makes the standard streams behave alike on every system, wherever they lead."""

import errno
import io
import os
import sys
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer


def is_terminal(stream: TextIO | None) -> bool:
    """Whether a stream is a terminal. Python has None for a standard stream that is closed."""
    if stream is None or not stream.isatty():
        return False
    if sys.platform == "win32":
        # There `isatty` is true of any device, NUL included. Only a console has a mode.
        import ctypes
        import msvcrt
        from ctypes.wintypes import DWORD, HANDLE

        handle = HANDLE(msvcrt.get_osfhandle(stream.fileno()))
        return bool(ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(DWORD())))
    return True


def enable_escape_codes(terminal: TextIO) -> bool:
    """Make a terminal obey escape codes, and return whether it does. Only Windows must be asked."""
    if sys.platform == "win32":
        from colorama.winterm import enable_vt_processing

        return bool(enable_vt_processing(terminal.fileno()))
    return True


class _FileOrPipe(io.FileIO):
    """An output that raises BrokenPipeError once its reader has gone, on Windows too."""

    def write(self, data: "ReadableBuffer") -> int:
        try:
            return super().write(data)
        except OSError as error:
            # Windows reports a closed pipe as "invalid argument".
            if sys.platform == "win32" and error.errno == errno.EINVAL:
                raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from error
            raise


def _for_terminal(stream: io.TextIOWrapper) -> TextIO:
    """Make a terminal show each line at once."""
    # The shell flushes when it matters; PYTHONUNBUFFERED would only slow long runs.
    stream.reconfigure(errors="replace", write_through=False, line_buffering=True)
    return stream


def _for_file_or_pipe(stream: io.TextIOWrapper) -> TextIO:
    """Return a stream that writes UTF-8 and LF, as we do in every file."""
    # Python's own choice on Windows is a code page, in which Łukasz has no Ł.
    encoding = stream.encoding if os.environ.get("PYTHONIOENCODING") else "utf-8"
    file = _FileOrPipe(stream.fileno(), "w", closefd=False)
    return io.TextIOWrapper(io.BufferedWriter(file), encoding, errors="replace", newline="\n")


def prepared_output(stream: TextIO | None) -> TextIO:
    """Return what to use in place of standard output or standard error."""
    if stream is None:
        return io.TextIOWrapper(io.FileIO(os.devnull, "w"), "utf-8", errors="replace")
    if not isinstance(stream, io.TextIOWrapper):
        return stream  # A host such as IDLE has put its own in place.
    return _for_terminal(stream) if is_terminal(stream) else _for_file_or_pipe(stream)
