"""Runs a program once, and has a player answer whenever it waits."""

import codecs
import time
from collections.abc import Callable

from diceshell.checker.running.process import Launch, Process
from diceshell.checker.running.run import ENOUGH, PUZZLED, Answer, Run
from diceshell.common.limits import MEBIBYTE

Player = Callable[[Run, str, float], Answer | None]
"""Given the run, its latest line since the last answer and the seconds of silence, says what to
type. It may be asked again, since an answer that the program does not read is taken back."""

_MOST_OUTPUT = 4 * MEBIBYTE
_MOST_MEMORY = 1024 * MEBIBYTE
# Time spent waiting to answer is not the program's, but that excuse must end somewhere.
_MOST_EXCUSED = 30


class _Conversation:
    """The clock and the screen of one run."""

    def __init__(self, process: Process, run: Run, timeout: float) -> None:
        self._process, self._run, self._timeout = process, run, timeout
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        self._began = self._heard = time.monotonic()
        self._excused = self._longest_silence = self._next_guess = 0.0
        self._answered_up_to = 0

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
            self._heard, self._next_guess = time.monotonic(), 0.0
        return bool(chunk)

    def is_over_a_limit(self) -> bool:
        """Whether the run must be stopped. If so, its record says why."""
        run, elapsed = self._run, time.monotonic() - self._began
        if len(run.screen) > _MOST_OUTPUT:
            why = f"never stops printing; it was ended after {_MOST_OUTPUT // MEBIBYTE} MiB"
        elif elapsed > 0.1 and self._process.memory() > _MOST_MEMORY:
            why = f"takes too much memory; it was ended at {_MOST_MEMORY // MEBIBYTE:,} MiB"
        elif elapsed < self._timeout + min(self._excused, _MOST_EXCUSED):
            return False
        elif self.silence < max(self._timeout / 3, 1.5 * self._longest_silence):
            run.ending = "slow"
            return True
        else:
            last = f"after '{run.last_line[-60:]}'" if run.last_line else "without printing"
            why = f"hangs {last}; it was ended after {self._timeout:g} seconds"
        run.ending, run.why_stopped = "stopped", f"the program {why}"
        return True

    def answer(self, player: Player, before_typing: Callable[[], None]) -> bool:
        """Offer the player's answer, if it has one. Return whether the run should go on."""
        run, silence = self._run, self.silence
        line = run.last_line if run.screen[self._answered_up_to :].strip() else ""
        answer = player(run, line, silence)
        if answer is ENOUGH:
            return False
        if answer is None or silence < self._next_guess:
            return True
        before_typing()
        # A guess is left only for an instant, so that a sleeping program does not wake up to it.
        if not self._process.offer(answer.text, 0.005 if answer.is_guess else 0.05):
            self._next_guess = 1.4 * silence if answer.is_guess else 0.0
            return True
        number = run.first_line + run.screen.count("\n")
        run.answers.append(answer._replace(question=line or run.last_line, line=number))
        if answer is PUZZLED:
            run.ending = "puzzled"
            return False
        if not self._process.echoes:
            run.screen += f"{answer.text}\n"
        self._answered_up_to, self._excused = len(run.screen), self._excused + silence
        self._heard, self._next_guess = time.monotonic(), 0.0
        return True


def converse(
    launch: Launch, player: Player, timeout: float, first_line: int, tick: Callable[[], None]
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
            if not conversation.answer(player, tick):
                break
    return run
