"""One run of a program through a transcript, and where it first went wrong."""

from itertools import accumulate
from typing import NamedTuple

from diceshell.checker.running.run import Run
from diceshell.checker.transcripts.comparing import printed_lines
from diceshell.checker.transcripts.format import Transcript

STILL_WAITS = "the program waits for an answer where it should end"
ENDS_EARLY = "the program ends where it should wait for an answer"


class Difference(NamedTuple):
    """Where a program first differs from a transcript, and how.

    Attributes:
        stretch: The place of the stretch.
        line: The place of the expected line that it lacks; the stretch's length if it lacks none.
        at: The place of the printed line that stands there instead.
        message: What is wrong, in one line.
        cause: Is the same for all differences that look like one mistake.
    """

    stretch: int
    line: int
    at: int
    message: str
    cause: str


class Attempt(NamedTuple):
    """One run through a transcript.

    Attributes:
        fed: The faces that it was given: the transcript's, perhaps with spare ones among them.
        outputs: The printed lines of each of the transcript's stretches that the program reached.
        difference: Where it first went wrong, once it has been judged and if it did.
    """

    transcript: Transcript
    fed: tuple[int, ...]
    run: Run
    outputs: list[list[str]]
    difference: Difference | None = None

    @property
    def progress(self) -> tuple[int, int]:
        """The stretch and the line that it reached. That is highest for an attempt that passes."""
        if self.difference is None:
            return len(self.transcript.stretches), 0
        return self.difference.stretch, self.difference.line

    @property
    def asks_at_the_end(self) -> bool:
        """Whether the program read another line after the transcript's last answer."""
        return len(self.run.replies) > len(self.transcript.answers)

    def drawn_by(self, stretch: int) -> int:
        """Return how many draws the program had made by the end of a stretch."""
        replies = self.run.replies
        return replies[stretch].drawn if stretch < len(replies) else len(self.run.faces)

    def surplus_by(self, stretch: int) -> int:
        """Return how many more draws than the model's it had made by then, spare faces aside."""
        by_model = list(accumulate(len(each.faces) for each in self.transcript.stretches))
        spare = len(self.fed) - by_model[-1]
        return self.drawn_by(stretch) - spare - by_model[stretch]

    def differs_at_end(self, stretch: int, message: str) -> Difference:
        """Return a difference that shows after all the lines of a stretch."""
        lines = len(self.transcript.stretches[stretch].expected)
        return Difference(stretch, lines, len(self.outputs[stretch]), message, message)


def outputs_of(run: Run, transcript: Transcript) -> list[list[str]]:
    """Return the printed lines of each stretch that a run reached."""
    return list(map(printed_lines, run.outputs()[: len(transcript.stretches)]))


def has_crashed(run: Run) -> bool:
    """Whether a run ended in a crash. An odd exit status alone is none."""
    return bool(run.status) and run.has_crash_report


def trouble_in(run: Run) -> str:
    """Say how a run crashed or hung, if it did."""
    if run.ending == "slow":
        return "the program ran out of time"
    return run.trouble if run.ending == "stopped" or has_crashed(run) else ""


def trouble_at_difference(attempt: Attempt) -> str:
    """Say how the program crashed or hung, if it did so in the stretch that differs."""
    difference = attempt.difference
    is_last_stretch = difference is not None and difference.stretch >= len(attempt.run.replies)
    return trouble_in(attempt.run) if is_last_stretch else ""
