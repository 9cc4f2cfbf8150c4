"""Feeds a program its dice.

A small piece for each language, in `support/`, answers every call for a random number with a
draw that it reads from a pipe. What is left in the pipe tells how many draws were made.
"""

import fcntl
import os
import re
import select
import struct
import termios
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Self

from diceshell.checker.running.draws import DRAW, draws_for, face_of
from diceshell.dice import seeded_hand

PIPE_VARIABLE = "DICESHELL_DICE"
RANGES_VARIABLE = "DICESHELL_RANGES"
"""Names a file to which the rig adds a line such as `1 6` for each draw from a range."""
# A write of this many bytes reaches a pipe whole, or not at all.
_DRAWS_A_WRITE = select.PIPE_BUF // DRAW.size
_FEWEST_READY = 64


def ranges_in(path: Path) -> list[tuple[int, int]]:
    """Read the ranges that the rig has noted."""
    with path.open("rb") as file:
        noted = re.findall(rb"(-?\d{1,20}) (-?\d{1,20})\n", file.read(2**16))
    return [(int(low), int(high)) for low, high in noted]


class Rig:
    """The pipe of one run. After the given draws come the faces of seed 0, without end."""

    def __init__(self, path: Path, draws: Iterable[int]) -> None:
        os.mkfifo(path)
        # Having both ends keeps the pipe open, and shows how much is left in it.
        self._outlet = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
        self._inlet = os.open(path, os.O_WRONLY | os.O_NONBLOCK)
        self._faces_written = bytearray()
        self._coming: Iterator[int] = iter(())
        self._next_write: list[int] = []
        self.replace(draws)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        os.close(self._inlet)
        os.close(self._outlet)

    def _ready(self) -> int:
        """Return how many draws are waiting in the pipe."""
        answer = fcntl.ioctl(self._outlet, termios.FIONREAD, struct.pack("i", 0))
        (unread_bytes,) = struct.unpack("i", answer)
        return int(unread_bytes) // DRAW.size

    @property
    def drawn(self) -> int:
        """How many draws the program has made."""
        return len(self._faces_written) - self._ready()

    @property
    def faces(self) -> bytes:
        """The faces that the program has drawn."""
        return bytes(self._faces_written[: self.drawn])

    def top_up(self) -> None:
        """Keep as many draws ready as have been made, or as the pipe will take."""
        wanted = max(_FEWEST_READY, self.drawn)
        with suppress(BlockingIOError):
            while self._ready() < wanted:
                if not self._next_write:
                    self._next_write = list(islice(self._coming, min(wanted, _DRAWS_A_WRITE)))
                os.write(self._inlet, b"".join(map(DRAW.pack, self._next_write)))
                self._faces_written.extend(map(face_of, self._next_write))
                self._next_write = []

    def replace(self, draws: Iterable[int]) -> None:
        """Put these draws in place of those that the program has not made yet."""
        del self._faces_written[self.drawn :]
        with suppress(BlockingIOError):
            os.read(self._outlet, self._ready() * DRAW.size)
        self._coming = chain(draws, draws_for(seeded_hand(0)))
        self._next_write = []
        self.top_up()
