"""Runs a program again and again, each time with another clock, and answers when it waits."""

import codecs
import os
import random
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from diceshell.checker.running.building import SANITIZER_SETTINGS, build_clock
from diceshell.checker.running.process import Launch, Process
from diceshell.checker.running.run import ENOUGH, PUZZLED, Reply, Run
from diceshell.common.limits import MEBIBYTE

Responder = Callable[[Run, str, float], Reply | None]
"""Given the run, its latest line since the last answer and the seconds of silence, says what to
type. It may be asked again, since an answer that the program does not read is taken back."""

_MOST_OUTPUT = 4 * MEBIBYTE
_MOST_MEMORY = 1024 * MEBIBYTE
# Time spent waiting to answer is not the program's, but that excuse must end somewhere.
_MOST_EXCUSED = 30


class _Conversation:
    """The clock and the screen of one run."""

    def __init__(self, process: Process, run: Run, timeout: float) -> None:
        self._process = process
        self._run = run
        self._timeout = timeout
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        self._began = time.monotonic()
        self._heard = self._began
        self._longest_silence = 0.0
        # The seconds for which the program has waited for its answers.
        self._excused = 0.0
        # After a guess that was not read, how long the silence must be before the next.
        self._next_guess = 0.0
        # How long the screen was after the last answer.
        self._answered_up_to = 0

    def _end_silence(self) -> None:
        """Start timing a new silence, because something was printed or typed."""
        self._heard = time.monotonic()
        self._next_guess = 0.0

    @property
    def silence(self) -> float:
        """The seconds since anything was printed or typed."""
        return time.monotonic() - self._heard

    def listen(self) -> bool:
        """Add what is printed in the next moment to the screen. Return whether there was any."""
        chunk = self._process.read(min(0.02, max(0.0005, self.silence / 2)))
        if chunk:
            self._run.screen += self._decode(chunk).replace("\r\n", "\n")
            self._longest_silence = max(self._longest_silence, self.silence)
            self._end_silence()
        return bool(chunk)

    def is_over_a_limit(self) -> bool:
        """Whether the run must be stopped. If so, its record says why."""
        run = self._run
        elapsed = time.monotonic() - self._began
        if len(run.screen) > _MOST_OUTPUT:
            why = f"never stops printing; it was ended after {_MOST_OUTPUT // MEBIBYTE} MiB"
        elif elapsed > 0.1 and self._process.memory() > _MOST_MEMORY:
            why = f"takes too much memory; it was ended at {_MOST_MEMORY // MEBIBYTE:,} MiB"
        elif elapsed < self._timeout + min(self._excused, _MOST_EXCUSED):
            return False
        elif self.silence < max(self._timeout / 3, 1.5 * self._longest_silence):
            # The time is up, but the program is still printing at its own pace.
            run.ending = "slow"
            return True
        else:
            last = f"after '{run.last_line[-60:]}'" if run.last_line else "without printing"
            why = f"hangs {last}; it was ended after {self._timeout:g} seconds"
        run.ending = "stopped"
        run.why_stopped = f"the program {why}"
        return True

    def reply(self, responder: Responder, before_typing: Callable[[], None]) -> bool:
        """Offer the responder's answer, if it has one. Return whether the run should go on."""
        run = self._run
        silence = self.silence
        line = run.last_line if run.screen[self._answered_up_to :].strip() else ""
        reply = responder(run, line, silence)
        if reply is ENOUGH:
            return False
        if reply is None or silence < self._next_guess:
            return True
        before_typing()
        # A guess is left only for an instant, so that a sleeping program does not wake up to it.
        if not self._process.offer(reply.text, 0.005 if reply.is_guess else 0.05):
            self._next_guess = 1.4 * silence if reply.is_guess else 0.0
            return True
        number = run.first_line + run.screen.count("\n")
        run.replies.append(reply._replace(question=line or run.last_line, line=number))
        if reply is PUZZLED:
            run.ending = "puzzled"
            return False
        if not self._process.echoes:
            run.screen += f"{reply.text}\n"
        self._answered_up_to = len(run.screen)
        self._excused += silence
        self._end_silence()
        return True


def _converse(
    launch: Launch, responder: Responder, timeout: float, first_line: int, tick: Callable[[], None]
) -> Run:
    """Run the program until it ends or passes a limit. `tick` is called before each answer."""
    run = Run(first_line)
    with Process(launch) as process:
        conversation = _Conversation(process, run, timeout)
        while not conversation.is_over_a_limit():
            status = process.exit_status()
            if conversation.listen():
                continue
            if status is not None:
                run.status = status
                break
            if not conversation.reply(responder, tick):
                break
    return run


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
        self._clock_file = tools / "clock"
        self._now = 0
        environment = {**SANITIZER_SETTINGS, **os.environ, **build_clock(tools)}
        environment["DICESHELL_CLOCK"] = str(self._clock_file)
        self._launch = Launch(command, environment, folder)
        self._timeout = timeout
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
        # The file is overwritten without being emptied, since the program may be reading it.
        with open(os.open(self._clock_file, os.O_WRONLY | os.O_CREAT), "w") as file:
            file.write(str(self._now))

    def run(self, responder: Responder) -> Run:
        """Run the program once."""
        self._now = self.random.randrange(10**9, 2 * 10**9)
        self._tick()
        first_line = self.runs[-1].last_line_number + 2 if self.runs else 1
        self.runs.append(_converse(self._launch, responder, self._timeout, first_line, self._tick))
        return self.runs[-1]

    def lines(self) -> Iterator[tuple[int, str]]:
        """Yield the numbered lines of all the screens."""
        for run in self.runs:
            yield from run.lines()
