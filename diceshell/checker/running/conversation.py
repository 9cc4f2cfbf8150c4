"""Drives one run of a program: reads its output, answers its questions and enforces the limits.

The hard part is knowing when to type. Linux shows whether a program is waiting for input, so there
the result does not depend on timing. Where the system cannot say, the checker *offers* an answer
after a silence: it types the line, and takes it back if it is not read. A program that was only
pausing may wake up just then and read it, so such a run is marked as unsure. A program that
fails in an unsure run is checked again in a *patient* one, which waits longer before each offer.
"""

import codecs
import time
from collections.abc import Callable
from threading import Event

from diceshell.checker.running.lines import quote
from diceshell.checker.running.process import Process
from diceshell.checker.running.rig import Rig
from diceshell.checker.running.run import ENOUGH, PUZZLED, Reply, Responder, Run, RunPlan
from diceshell.common.limits import MEBIBYTE

_MOST_ANSWERS = 20_000
# The seconds between two counts of a program's processes, memory and files.
_COUNTING_GAP = 0.1
# When it is not known whether the program is waiting, the seconds of silence needed before typing:
# the short wait for a recognised question, and the long one for a guess.
_SHORT_WAIT = 0.03
_LONG_WAIT = 0.6
# Replaces both waits in a patient run. It is an unusual delay, so that it will not coincide with
# the end of a program's own sleep.
_PATIENT_WAIT = 0.67
# The seconds that a program gets to read an answer, if it is known to be waiting and if it is not.
_SURE_OFFER = 5.0
_UNSURE_OFFER = 0.005
# After an offer that was not read, the silence must grow by this factor before the next one.
_BACK_OFF = 1.4


class Conversation:
    """Talks to one running program, keeps track of its time, and records the result as a Run.

    Attributes:
        was_seen_reading: Whether `Process.is_reading` has ever been true for this program, in this
            run or an earlier one. If so, its questions can be detected, and a mere silence is never
            treated as one.
    """

    def __init__(
        self,
        process: Process,
        rig: Rig | None,
        timeout: float,
        was_seen_reading: bool,
        is_patient: bool,
    ) -> None:
        """Start timing a run.

        Args:
            process: The program, which has just been started.
            rig: The pipe that feeds it dice, or None if the dice are not rigged.
            timeout: The time limit in seconds.
            was_seen_reading: Whether an earlier run of this program was seen reading its terminal.
            is_patient: Whether to use _PATIENT_WAIT before offering an answer into a silence.
        """
        self._process = process
        self._rig = rig
        self._timeout = timeout
        self.was_seen_reading = was_seen_reading
        self._is_patient = is_patient
        self._run = Run()
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        self._began = time.monotonic()
        self._heard = self._began
        self._counted = self._began
        self._longest_silence = 0.0
        # The seconds that the program has spent waiting for answers, which the time limit ignores.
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
        """Whether the time limit has passed, not counting waits for answers or for a processor."""
        used = time.monotonic() - self._began - self._excused
        return used > self._timeout and used - self._process.seconds_queued() > self._timeout

    def _excess(self) -> str:
        """Return `Process.excess`, or "" if it is too soon to count again."""
        if time.monotonic() - self._counted < _COUNTING_GAP:
            return ""
        excess = self._process.excess()
        self._counted = time.monotonic()
        return excess

    def _is_over_a_limit(self, most_output: int) -> bool:
        """Check the limits on output, answers, resources and time. Record any that is exceeded."""
        run = self._run
        if len(run.screen) > most_output:
            why = f"never stops printing; it was ended after {most_output / MEBIBYTE:.2g} MiB"
        elif len(run.replies) > _MOST_ANSWERS:
            why = f"never stops asking; it was ended after {_MOST_ANSWERS:,} answers"
        elif excess := self._excess():
            why = excess
        elif not self._is_out_of_time():
            return False
        else:
            run.is_out_of_time = True
            if self._silence < max(self._timeout / 3, 1.5 * self._longest_silence):
                # The time is up, but the program is still printing at its own pace.
                run.ending = "slow"
                return True
            last = f"after {quote(run.last_line[-60:])}" if run.last_line else "without printing"
            why = f"hangs {last}; it was ended after {self._timeout:g} seconds"
        run.ending = "stopped"
        run.why_stopped = f"the program {why}"
        return True

    def _is_reading(self) -> bool:
        """Whether the program is blocked in an ordinary `read` call, waiting for a new line."""
        if not self._process.is_reading():
            return False
        # While it is busy, it may still be finishing the read of the last answer.
        has_settled = self._silence > _LONG_WAIT or not self._process.is_busy()
        return has_settled and self._process.is_reading()

    def _type(self, reply: Reply, seconds: float) -> bool:
        """Offer an answer for up to `seconds`. Return whether it was read, and if so record it."""
        run = self._run
        drawn = self._rig.drawn if self._rig else 0
        if self._rig and reply.draws:
            self._rig.replace(reply.draws)
        if not self._process.offer(reply.text, seconds):
            self._next_offer = _BACK_OFF * self._silence
            return False
        run.add_reply(reply._replace(drawn=drawn))
        self._excused += self._silence
        self._end_silence()
        return True

    def _may_offer_blindly(self, reply: Reply) -> bool:
        """Whether the program has been silent for long enough to assume that it wants an answer."""
        usual = _LONG_WAIT if reply.is_guess else _SHORT_WAIT
        patience = max(self._next_offer, _PATIENT_WAIT if self._is_patient else usual)
        return not self.was_seen_reading and self._silence >= patience

    def _answer(self, responder: Responder, before_typing: Callable[[], None]) -> bool:
        """Answer the program if it waits. Return whether the run should go on."""
        is_reading = self._is_reading()
        self.was_seen_reading |= is_reading
        if not is_reading and (self._silence < _SHORT_WAIT or self._process.is_busy()):
            return True
        # This is True, False, or None if the system cannot say.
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
        """Talk to the program until it exits, exceeds a limit, or the responder ends the run.

        Args:
            plan: What to type, and how much output to allow.
            before_typing: Called before each answer is offered. It moves the fake clock on.
            abandoned: Set by another thread to end the run early, for example after Ctrl-C.
        """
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
            # Ignore draws made after PUZZLED, the empty line that we type when we have no answer.
            drawn = self._run.replies[-1].drawn if self._run.ending == "puzzled" else None
            self._run.faces = self._rig.faces[:drawn]
        return self._run
