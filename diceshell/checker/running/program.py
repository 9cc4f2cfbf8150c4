"""A program that is ready to be run again and again, each time with another clock."""

import os
import random
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from diceshell.checker.running.compilers import SANITIZER_SETTINGS, build_clock
from diceshell.checker.running.conversation import Player, converse
from diceshell.checker.running.process import Launch
from diceshell.checker.running.run import Run


class Program:
    """Runs a command, and keeps every run.

    Attributes:
        random: Drives the clock and the answers. It is seeded, so that a program which seeds
            itself from `time()` gets the same games, and the same verdict, in every check.
        patience: How many times as long as usual the whole check may take.
    """

    def __init__(
        self, command: Sequence[str], folder: Path | None, tools: Path, timeout: float, seed: int
    ) -> None:
        self._began = time.monotonic()
        self._clock_file, self._now = tools / "clock", 0
        environment = {**SANITIZER_SETTINGS, **os.environ, **build_clock(tools)}
        environment["DICESHELL_CLOCK"] = str(self._clock_file)
        self._launch, self._timeout = Launch(command, environment, folder), timeout
        self.random = random.Random(seed)
        self.patience = 3 if Path(command[0]).name == "java" else 1
        self.runs: list[Run] = []

    @property
    def seconds(self) -> float:
        """How long the check has taken so far."""
        return time.monotonic() - self._began

    def _tick(self) -> None:
        """Move the clock on, as a person who takes a few seconds to answer would."""
        self._now += 7
        with open(os.open(self._clock_file, os.O_WRONLY | os.O_CREAT), "w") as file:
            file.write(str(self._now))

    def run(self, player: Player) -> Run:
        """Run the program once."""
        self._now = self.random.randrange(10**9, 2 * 10**9)
        self._tick()
        first_line = self.runs[-1].last_line_number + 2 if self.runs else 1
        self.runs.append(converse(self._launch, player, self._timeout, first_line, self._tick))
        return self.runs[-1]

    def lines(self) -> Iterator[tuple[int, str]]:
        """Yield the numbered lines of all the screens."""
        for run in self.runs:
            yield from run.lines()
