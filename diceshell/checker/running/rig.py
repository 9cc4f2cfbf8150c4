"""Feeds a program the dice that the checker has chosen.

A little code for each language, in `support/`, replaces the random number generator. It answers
each call by reading one draw (see draws.py) from a named pipe. This module keeps that pipe filled,
and works out how many draws the program has made from how much is still unread.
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
"""Names a file in which the rig logs each range asked for: the line `1 6` for `randint(1, 6)`."""
# A write of up to PIPE_BUF bytes is atomic, so a draw is never half written.
_DRAWS_A_WRITE = select.PIPE_BUF // DRAW.size
_FEWEST_READY = 64


def ranges_in(path: Path) -> list[tuple[int, int]]:
    """Read the (lowest, highest) pairs from the file in which the rig logs the ranges asked for."""
    with path.open("rb") as file:
        noted = re.findall(rb"(-?\d{1,20}) (-?\d{1,20})\n", file.read(2**16))
    return [(int(low), int(high)) for low, high in noted]


class Rig:
    """The named pipe that supplies one run with draws.

    After the given draws come the faces from seed 0, endlessly, so that a program never runs out.
    """

    def __init__(self, path: Path, draws: Iterable[int]) -> None:
        os.mkfifo(path)
        # Holding both ends keeps the pipe open, and lets us count or remove the unread draws.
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
        """Refill the pipe, without blocking if it is full.

        The target is as many unread draws as the program has made so far, and at least
        _FEWEST_READY. So a short game costs little, and a long simulation gets ever larger batches.
        """
        wanted = max(_FEWEST_READY, self.drawn)
        with suppress(BlockingIOError):
            while self._ready() < wanted:
                if not self._next_write:
                    self._next_write = list(islice(self._coming, min(wanted, _DRAWS_A_WRITE)))
                os.write(self._inlet, b"".join(map(DRAW.pack, self._next_write)))
                self._faces_written.extend(map(face_of, self._next_write))
                self._next_write = []

    def replace(self, draws: Iterable[int]) -> None:
        """Discard the draws that the program has not read yet, and supply these instead."""
        del self._faces_written[self.drawn :]
        with suppress(BlockingIOError):
            os.read(self._outlet, self._ready() * DRAW.size)
        self._coming = chain(draws, draws_for(seeded_hand(0)))
        self._next_write = []
        self.top_up()
