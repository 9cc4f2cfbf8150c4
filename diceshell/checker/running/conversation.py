"""One run of a program: listens to it, answers when it waits, and ends it at a limit.

Linux shows whether a program waits for its terminal, so nothing depends on the clock. Where that is
unknown, an answer is offered after a silence, and taken back if it is not read. A program that was
only pausing may wake just then, so such a run is marked as unsure.
"""

import codecs
import time
from collections.abc import Callable
from threading import Event

from diceshell.checker.running.process import Process
from diceshell.checker.running.rig import Rig
from diceshell.checker.running.run import ENOUGH, PUZZLED, Reply, Responder, Run, RunPlan
from diceshell.common.limits import MEBIBYTE

_MOST_ANSWERS = 20_000
_MOST_MEMORY = 1024 * MEBIBYTE
# How long a program that is not known to wait must be silent: before an answer, and before a guess.
_SHORT_WAIT = 0.03
_LONG_WAIT = 0.6
# The same in a patient run. Nobody pauses for just this long, so no pause ends at the first offer.
_PATIENT_WAIT = 0.67
# How long an answer is left for a program to read: if it is known to wait, and if it is not.
_SURE_OFFER = 5.0
_UNSURE_OFFER = 0.005


class Conversation:
    """The clock and the screen of one run.

    Attributes:
        reads_openly: Whether the terminal has shown this program reading, now or in an earlier
            run. Then a silence is never taken for a question.
    """

    def __init__(
        self,
        process: Process,
        rig: Rig | None,
        timeout: float,
        reads_openly: bool,
        is_patient: bool,
    ) -> None:
        self._process = process
        self._rig = rig
        self._timeout = timeout
        self.reads_openly = reads_openly
        self._is_patient = is_patient
        self._run = Run()
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        self._began = time.monotonic()
        self._heard = self._began
        self._longest_silence = 0.0
        # The seconds for which the program has waited for its answers.
        self._excused = 0.0
        # After an offer that was not read, how long the silence must be before the next.
        self._next_offer = 0.0

    def _end_silence(self) -> None:
        """Start timing a new silence, because something was printed or typed."""
        self._heard = time.monotonic()
        self._next_offer = 0.0

    @property
    def _silence(self) -> float:
        """The seconds since anything was printed or typed."""
        return time.monotonic() - self._heard

    def _listen(self, seconds: float) -> bool:
        """Add what is printed within `seconds` to the screen. Return whether there was any."""
        chunk = self._process.read(seconds)
        if chunk:
            self._run.screen += self._decode(chunk).replace("\r\n", "\n")
            self._longest_silence = max(self._longest_silence, self._silence)
            self._end_silence()
        return bool(chunk)

    def _is_out_of_time(self) -> bool:
        """Whether the program has had its time. Waiting, for us or for a busy machine, is free."""
        used = time.monotonic() - self._began - self._excused
        return used > self._timeout and used - self._process.seconds_queued() > self._timeout

    def _is_over_a_limit(self, most_output: int) -> bool:
        """Whether the run must be stopped. If so, its record says why."""
        run = self._run
        if len(run.screen) > most_output:
            why = f"never stops printing; it was ended after {most_output / MEBIBYTE:.2g} MiB"
        elif len(run.replies) > _MOST_ANSWERS:
            why = f"never stops asking; it was ended after {_MOST_ANSWERS:,} answers"
        elif time.monotonic() - self._began > 0.5 and self._process.memory() > _MOST_MEMORY:
            why = f"takes too much memory; it was ended at {_MOST_MEMORY // MEBIBYTE:,} MiB"
        elif not self._is_out_of_time():
            return False
        else:
            run.is_out_of_time = True
            if self._silence < max(self._timeout / 3, 1.5 * self._longest_silence):
                # The time is up, but the program is still printing at its own pace.
                run.ending = "slow"
                return True
            last = f"after '{run.last_line[-60:]}'" if run.last_line else "without printing"
            why = f"hangs {last}; it was ended after {self._timeout:g} seconds"
        run.ending = "stopped"
        run.why_stopped = f"the program {why}"
        return True

    def _is_reading(self) -> bool:
        """Whether the terminal shows the program waiting for a new line in an ordinary read."""
        if not self._process.is_reading():
            return False
        # While it is busy, it may still be finishing the read of the last answer.
        has_settled = self._silence > _LONG_WAIT or not self._process.is_busy()
        return has_settled and self._process.is_reading()

    def _type(self, reply: Reply, seconds: float) -> bool:
        """Offer an answer, and return whether it was read. If so, add it to the record."""
        run = self._run
        drawn = self._rig.drawn if self._rig else 0
        if self._rig and reply.draws:
            self._rig.replace(reply.draws)
        if not self._process.offer(reply.text, seconds):
            self._next_offer = 1.4 * self._silence
            return False
        run.add_reply(reply._replace(drawn=drawn))
        self._excused += self._silence
        self._end_silence()
        return True

    def _may_offer_blindly(self, reply: Reply) -> bool:
        """Whether a silence has been long enough to be taken for a question."""
        usual = _LONG_WAIT if reply.is_guess else _SHORT_WAIT
        patience = max(self._next_offer, _PATIENT_WAIT if self._is_patient else usual)
        return not self.reads_openly and self._silence >= patience

    def _answer(self, responder: Responder, before_typing: Callable[[], None]) -> bool:
        """Answer the program if it waits. Return whether the run should go on."""
        is_reading = self._is_reading()
        self.reads_openly |= is_reading
        if not is_reading and (self._silence < _SHORT_WAIT or self._process.is_busy()):
            return True
        is_waiting = is_reading or self._process.waits_for_terminal()
        # Whatever was printed just before the wait belongs before the answer.
        if self._listen(0) or self._process.exit_status() is not None:
            return True
        reply = responder(self._run)
        if reply is ENOUGH:
            self._run.ending = "enough"
            return False
        if is_waiting is False or (is_waiting is None and not self._may_offer_blindly(reply)):
            return True
        self._run.is_unsure |= is_waiting is None
        before_typing()
        if self._type(reply, _SURE_OFFER if is_waiting else _UNSURE_OFFER) and reply is PUZZLED:
            self._run.ending = "puzzled"
            return False
        return True

    def run(self, plan: RunPlan, before_typing: Callable[[], None], abandoned: Event) -> Run:
        """Talk to the program until it ends, passes a limit, or has shown enough."""
        self._run.signs_of_end = plan.signs_of_end
        while not abandoned.is_set() and not self._is_over_a_limit(plan.most_output):
            if self._rig:
                self._rig.top_up()
            status = self._process.exit_status()
            if self._listen(min(0.01, max(0.0005, self._silence / 8))):
                continue
            if status is not None:
                self._run.status = status
                break
            if not self._answer(plan.responder, before_typing):
                break
        if self._rig:
            # Ignore draws made after our blank test line.
            drawn = self._run.replies[-1].drawn if self._run.ending == "puzzled" else None
            self._run.faces = self._rig.faces[:drawn]
        return self._run
