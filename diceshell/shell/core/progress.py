"""A progress bar that appears only if the work turns out to be slow."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread
from typing import TextIO

from diceshell.common.slow_work import Progress
from diceshell.shell.core.output import terminal_size

_DELAY = 0.8
_REFRESH = 0.2
# Room for the ^C that a terminal echoes after the bar.
_ECHO = 2
_COUNTING = (
    "{desc} {percentage:3.0f}%|{bar}| {n_fmt}/{total_fmt}, {rate_noinv_fmt}, {remaining} left"
)
_SOLVING = "{desc} {percentage:3.0f}%|{bar}| {remaining} left"


class _Bar(Thread):
    """A thread that draws the bar, so that it keeps updating even during one long step."""

    def __init__(self, stream: TextIO, label: str, unit: str) -> None:
        super().__init__(daemon=True)
        self._stream = stream
        self._label = label
        self._unit = unit
        self._began = time.monotonic()
        self._counts = (0, 0)
        self.finished = Event()

    def report(self, done: int, total: int) -> None:
        """Store the latest counts for the next redraw."""
        self._counts = (done, total)

    def run(self) -> None:
        """Redraw until the work is finished, then wipe the line."""
        if self.finished.wait(_DELAY):
            return
        from tqdm import tqdm  # Importing it would slow the start.

        widest = 0
        while not self.finished.is_set():
            done, total = self._counts
            line = tqdm.format_meter(
                done,
                total or 1,
                time.monotonic() - self._began,
                ncols=max(10, min(terminal_size(self._stream)[0], 80) - _ECHO - 1),
                prefix=self._label,
                ascii="utf" not in (self._stream.encoding or "").lower(),
                unit=f" {self._unit}",
                unit_scale=total >= 1000,
                bar_format=_COUNTING if self._unit else _SOLVING,
            )
            self._draw(line.ljust(widest))
            widest = max(widest, len(line))
            self.finished.wait(_REFRESH)
        self._draw(" " * (widest + _ECHO) + "\r")

    def _draw(self, line: str) -> None:
        """Overwrite the current line."""
        self._stream.write(f"\r{line}")
        self._stream.flush()


@contextmanager
def progress_bar(stream: TextIO, label: str, unit: str) -> Iterator[Progress]:
    """Show a progress bar during the block, and yield a function to call with (done, total).

    If `unit` is not empty, the bar also shows the counts and their rate.
    """
    bar = _Bar(stream, label, unit)
    bar.start()
    try:
        yield bar.report
    finally:
        bar.finished.set()
        bar.join()
