"""Records one run of a program through a transcript, and how it differs from the model."""

from itertools import accumulate
from operator import attrgetter
from typing import NamedTuple

from diceshell.checker.judging.by_transcript.format import Transcript
from diceshell.checker.reporting.requirement import Finding, unproved_fault
from diceshell.checker.running.run import Reply, Run

STILL_WAITS = "the program waits for an answer where it should end"
ENDS_EARLY = "the program ends where it should wait for an answer"
THROWS_ON = "the program throws more dice than the rules call for"

# Values of `Reply.topic`. TYPED marks an answer from the transcript, and LAST_ENTER the Enter that
# is tried once if the program still waits when it should have ended.
TYPED = "typed"
LAST_ENTER = "last enter"


class Difference(NamedTuple):
    """A place where a run departs from its transcript, with the fault that was found there.

    Attributes:
        step: The index of the step.
        line: The index, within the step, of the expected line that was not matched. If the
            difference comes after all the expected lines, this is their count.
        at: The index, within the step, of the line that the program printed instead.
        fault: What is wrong. One mistake has the same topic in every transcript.
    """

    step: int
    line: int
    at: int
    fault: Finding


def mismatch(message: str, topic: str) -> Finding:
    """Return the fault for a Difference. Its line and its details are added when it is reported."""
    return unproved_fault(0, message, topic)


class Feed(NamedTuple):
    """The input for one run of a program through a transcript.

    Attributes:
        transcript: Supplies the answers.
        faces: The faces to rig. They are the transcript's, except that a retry may add spare faces,
            drop wasted ones or replace the coin toss.
        skips_pauses: Whether to answer a "Press Enter" during the game with an empty line, instead
            of with the transcript's next answer.
        is_off_centre: Whether each draw comes from near one end of its face's sixth of the random
            numbers, and not from the middle. A fair die shows the same face either way.
    """

    transcript: Transcript
    faces: tuple[int, ...]
    skips_pauses: bool = False
    is_off_centre: bool = False


class Attempt(NamedTuple):
    """One run through a transcript. A judge fills in its differences.

    Attributes:
        feed: The input that the program was given.
        run: The raw record of the run.
        outputs: The lines printed in each step that the program reached.
        differences: Where it departs from the transcript.
    """

    feed: Feed
    run: Run
    outputs: list[list[str]]
    differences: tuple[Difference, ...] = ()

    @property
    def transcript(self) -> Transcript:
        """The transcript that the program was run through."""
        return self.feed.transcript

    @property
    def difference(self) -> Difference | None:
        """The earliest difference. None means a pass."""
        return min(self.differences, key=attrgetter("step", "line"), default=None)

    @property
    def progress(self) -> tuple[int, int]:
        """The (step, line) of the earliest difference, for comparing how far attempts got.

        An attempt that passes gets a higher value than any attempt that fails.
        """
        first = self.difference
        return (first.step, first.line) if first else (len(self.transcript.steps), 0)

    @property
    def answered(self) -> list[Reply]:
        """The transcript's answers that the program read."""
        return [reply for reply in self.run.replies if reply.topic == TYPED]

    @property
    def last_question(self) -> Reply | None:
        """Our reply to the first question after the transcript's answers ran out, if any."""
        unanswered = (each for each in self.run.replies if each.topic in (LAST_ENTER, "puzzled"))
        return next(unanswered, None)

    @property
    def was_stopped(self) -> bool:
        """Whether we stopped the run for exceeding a limit, such as on time or output."""
        return self.run.ending in ("stopped", "slow")

    def drawn_by(self, step: int) -> int:
        """Return how many draws the program had made by the end of a step."""
        answered = self.answered
        return answered[step].drawn if step < len(answered) else len(self.run.faces)

    def surplus_by(self, step: int) -> int:
        """Return how many more draws than the model the program had made by the end of a step.

        Spare faces are not counted. The result is negative if the program made fewer draws.
        """
        by_model = list(accumulate(len(each.faces) for each in self.transcript.steps))
        spare = len(self.feed.faces) - by_model[-1]
        return self.drawn_by(step) - spare - by_model[step]

    def differs_at_end(self, step: int, message: str) -> Difference:
        """Return a difference positioned after the last expected line of a step.

        For STILL_WAITS, it points at the unexpected question in the program's output.
        """
        printed = [line.strip() for line in self.outputs[step]]
        asked = self.last_question.question if self.last_question else None
        at = printed.index(asked) if message == STILL_WAITS and asked in printed else len(printed)
        lines = len(self.transcript.steps[step].expected)
        return Difference(step, lines, at, mismatch(message, topic=message))


def has_crashed(run: Run) -> bool:
    """Whether a run ended in a crash. A non-zero exit status alone does not count."""
    return bool(run.status) and run.has_crash_report


def trouble_in(run: Run) -> str:
    """Return a message about how a run crashed or hung, or "" if it did neither."""
    if run.ending == "slow":
        return "the program was still printing when its time was up"
    return run.trouble if run.ending == "stopped" or has_crashed(run) else ""


def trouble_at(attempt: Attempt, difference: Difference | None) -> str:
    """Return a message if the program crashed or hung in the step of a difference, or else "".

    A crash on the Enter that we tried at an unexpected question does not count. The question does.
    """
    if attempt.last_question and has_crashed(attempt.run):
        return ""
    is_last_step = difference is not None and difference.step >= len(attempt.answered)
    return trouble_in(attempt.run) if is_last_step else ""
