"""One run of a program through a transcript, and the ways in which it differs from the model."""

from itertools import accumulate
from typing import NamedTuple

from diceshell.checker.any_game.format import Transcript
from diceshell.checker.running.run import Reply, Run

STILL_WAITS = "the program waits for an answer where it should end"
ENDS_EARLY = "the program ends where it should wait for an answer"
THROWS_ON = "the program throws more dice than the rules call for"

# The topics of the replies. Any other reply answers a question that the model does not ask.
TYPED = "typed"
LAST_ENTER = "last enter"


class Difference(NamedTuple):
    """One way in which a program differs from a transcript.

    Attributes:
        step: The place of the step, from 0.
        line: The place of the expected line that it lacks; the number of them if it lacks none.
        at: The place of the printed line that stands there instead.
        message: What is wrong, in one line.
        cause: Is the same for the differences that one mistake makes in several transcripts.
        essence: All that was seen, without the program's own wording. Two programs differ from the
            model in the same way only if this is the same.
    """

    step: int
    line: int
    at: int
    message: str
    cause: str
    essence: str


class OwnWords(NamedTuple):
    """An outcome that a program does not tell in the model's words, so that a teacher must judge.

    Attributes:
        outcome: The model's words.
        text: The program's words, or "" if it says nothing.
        seems_right: Whether the program mostly uses these words for this outcome.
        if_wrong: The difference, should they be wrong.
    """

    outcome: str
    text: str
    seems_right: bool
    if_wrong: Difference


class Feed(NamedTuple):
    """How a program is taken through a transcript.

    Attributes:
        faces: The transcript's, perhaps with spare ones among them.
        skips_pauses: Whether a "Press Enter" in the game gets Enter, and not the next answer.
    """

    transcript: Transcript
    faces: tuple[int, ...]
    skips_pauses: bool = False


class Attempt(NamedTuple):
    """One run through a transcript. The last three fields are filled in when it is judged.

    Attributes:
        outputs: The printed lines of each of the transcript's steps that the program reached.
        differences: All that were found, apart from those that depend on what its own words mean.
        own_words: The outcomes that it tells in its own words.
        doubts: What is no proof of a fault, but needs a look.
    """

    feed: Feed
    run: Run
    outputs: list[list[str]]
    differences: tuple[Difference, ...] = ()
    own_words: tuple[OwnWords, ...] = ()
    doubts: tuple[Difference, ...] = ()

    @property
    def transcript(self) -> Transcript:
        """What it was compared with."""
        return self.feed.transcript

    @property
    def difference(self) -> Difference | None:
        """The first difference, counting own words that seem wrong. With None, it passes."""
        in_words = [each.if_wrong for each in self.own_words if not each.seems_right]
        return min([*self.differences, *in_words], default=None)

    @property
    def progress(self) -> tuple[int, int]:
        """The step and the line that it reached. That is highest for an attempt that passes."""
        first = self.difference
        return (first.step, first.line) if first else (len(self.transcript.steps), 0)

    @property
    def answered(self) -> list[Reply]:
        """The transcript's answers that the program read."""
        return [reply for reply in self.run.replies if reply.topic == TYPED]

    @property
    def last_question(self) -> Reply | None:
        """The first question that the program asked once the transcript had no answer left."""
        unanswered = (each for each in self.run.replies if each.topic in (LAST_ENTER, "puzzled"))
        return next(unanswered, None)

    @property
    def was_stopped(self) -> bool:
        """Whether the run passed a limit, so that another would only waste as much time."""
        return self.run.ending in ("stopped", "slow")

    def drawn_by(self, step: int) -> int:
        """Return how many draws the program had made by the end of a step."""
        answered = self.answered
        return answered[step].drawn if step < len(answered) else len(self.run.faces)

    def surplus_by(self, step: int) -> int:
        """Return how many more draws than the model's it had made by then, spare faces aside."""
        by_model = list(accumulate(len(each.faces) for each in self.transcript.steps))
        spare = len(self.feed.faces) - by_model[-1]
        return self.drawn_by(step) - spare - by_model[step]

    def differs_at_end(self, step: int, message: str) -> Difference:
        """Return a difference that shows after all the lines of a step, or at a last question."""
        printed = [line.strip() for line in self.outputs[step]]
        asked = self.last_question.question if self.last_question else None
        at = printed.index(asked) if message == STILL_WAITS and asked in printed else len(printed)
        lines = len(self.transcript.steps[step].expected)
        return Difference(step, lines, at, message, message, message)


def has_crashed(run: Run) -> bool:
    """Whether a run ended in a crash. An odd exit status alone is none."""
    return bool(run.status) and run.has_crash_report


def trouble_in(run: Run) -> str:
    """Say how a run crashed or hung, if it did."""
    if run.ending == "slow":
        return "the program was still printing when its time was up"
    return run.trouble if run.ending == "stopped" or has_crashed(run) else ""


def trouble_at(attempt: Attempt, difference: Difference | None) -> str:
    """Say how the program crashed or hung, if it did so in the step of this difference."""
    is_last_step = difference is not None and difference.step >= len(attempt.answered)
    return trouble_in(attempt.run) if is_last_step else ""
