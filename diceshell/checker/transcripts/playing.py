"""Runs a program through transcripts, and finds where it first differs from each."""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

from diceshell.checker.running.draws import draws_for, other_openings
from diceshell.checker.running.run import ENOUGH, PUZZLED, Plan, Reply, Run
from diceshell.checker.transcripts.comparing import (
    COMPARISONS,
    Comparison,
    lines_found,
    printed_lines,
    tidied,
)
from diceshell.checker.transcripts.format import Transcript
from diceshell.checker.transcripts.older import lines_as_once_read
from diceshell.transcript.format import ANY_LINES

if TYPE_CHECKING:
    from diceshell.checker.running.program import Program


class Difference(NamedTuple):
    """The place of a stretch that went wrong, and how many of its expected lines came first."""

    stretch: int
    found: int


class Attempt(NamedTuple):
    """One run through a transcript.

    Attributes:
        wasted: How many more faces than the transcript's were fed before the first question.
        outputs: The printed lines of each stretch that the program reached.
        difference: Where it first went wrong, if it did.
        is_read_as_once: Whether it passes only as an older release read its control codes.
    """

    transcript: Transcript
    run: Run
    wasted: int
    outputs: list[list[str]]
    difference: Difference | None
    is_read_as_once: bool = False

    def drawn_by(self, stretch: int) -> int:
        """Return how many draws the program had made by the end of a stretch."""
        replies = self.run.replies
        return replies[stretch].drawn if stretch < len(replies) else len(self.run.faces)

    def miscount(self) -> tuple[int, int] | None:
        """Return the program's draws and the model's, where they parted before the difference."""
        if self.difference is None:
            return None
        stretches = self.transcript.stretches
        by_model = list(accumulate(len(stretch.faces) for stretch in stretches))
        # A transcript with all its dice at the top does not say when the model drew them.
        says_when = by_model[0] < by_model[-1]
        for stretch in range(self.difference.stretch + 1):
            drawn = self.drawn_by(stretch) - self.wasted
            if drawn > by_model[stretch] or (says_when and drawn < by_model[stretch]):
                return drawn, by_model[stretch]
        return None


def outputs_of(run: Run) -> list[list[str]]:
    """Return the printed lines of each stretch. A run that was puzzled ends at its question."""
    outputs = [printed_lines(output) for output in run.outputs()]
    return outputs[:-1] if run.ending == "puzzled" else outputs


def _without_blank_start(lines: Sequence[str]) -> list[str]:
    """Drop the blank lines at the start of a screen, where a transcript has its heading."""
    first = next((at for at, line in enumerate(lines) if line.strip()), len(lines))
    return list(lines[first:])


def expected_and_printed(
    transcript: Transcript, stretch: int, printed: list[str]
) -> tuple[list[str], list[str]]:
    """Return the two sides of a stretch, as they are to be compared."""
    expected = list(transcript.stretches[stretch].expected)
    if stretch == len(transcript.stretches) - 1 and not transcript.must_exit:
        while expected and not expected[-1].strip():
            expected.pop()
        expected.append(ANY_LINES)
    if stretch == 0:
        return _without_blank_start(expected), _without_blank_start(printed)
    return expected, printed


def type_answers(transcript: Transcript, run: Run) -> Reply:
    """Type the transcript's answers in turn. A question after the last one ends the run."""
    answers = transcript.answers
    return Reply(answers[len(run.replies)], "typed") if len(run.replies) < len(answers) else PUZZLED


def _respond(transcript: Transcript, fits: Comparison, run: Run) -> Reply:
    """Type the answers. Unless the program must end, stop it once the last line is there."""
    reply = type_answers(transcript, run)
    if reply is PUZZLED and not transcript.must_exit:
        printed = printed_lines(run.since_answer)
        if fits(*expected_and_printed(transcript, len(run.replies), printed)):
            return ENOUGH
    return reply


def has_crashed(run: Run) -> bool:
    """Whether a run ended in a crash. An odd exit status alone is none."""
    return bool(run.status) and run.has_crash_report


def _first_difference(
    transcript: Transcript, fits: Comparison, run: Run, outputs: list[list[str]]
) -> Difference | None:
    """Compare each stretch that was reached, and then the way in which the run ended."""
    for stretch, output in enumerate(outputs):
        expected, printed = expected_and_printed(transcript, stretch, output)
        if not fits(expected, printed):
            return Difference(stretch, lines_found(fits, expected, printed))
    has_ended = run.ending == "ended" and not has_crashed(run)
    if len(outputs) == len(transcript.stretches) and (has_ended or not transcript.must_exit):
        return None
    return Difference(len(outputs) - 1, len(expected))


def _passes_as_once_read(transcript: Transcript, fits: Comparison, run: Run) -> bool:
    """Whether the transcript holds just what an older release would have written of this run."""
    now = outputs_of(run)
    once = [tidied(lines_as_once_read(output)) for output in run.outputs()][: len(now)]
    # Overwritten text must not stand in for a number, so nothing looser than `words` will do.
    strictly = fits if fits is COMPARISONS["exact"] else COMPARISONS["words"]
    return once != now and _first_difference(transcript, strictly, run, once) is None


def _attempts(
    program: "Program", fits: Comparison, openings: Sequence[tuple[Transcript, list[int]]]
) -> list[Attempt]:
    """Run each transcript, with the faces beside it in place of those of its first stretch."""
    plans = []
    for transcript, opening in openings:
        later = transcript.faces[len(transcript.stretches[0].faces) :]
        plans.append(Plan(partial(_respond, transcript, fits), list(draws_for(opening + later))))
    attempts = []
    for (transcript, opening), run in zip(openings, program.try_all(plans), strict=True):
        wasted = len(opening) - len(transcript.stretches[0].faces)
        outputs = outputs_of(run)
        difference = _first_difference(transcript, fits, run, outputs)
        if difference and _passes_as_once_read(transcript, fits, run):
            attempts.append(Attempt(transcript, run, wasted, outputs, None, is_read_as_once=True))
        else:
            attempts.append(Attempt(transcript, run, wasted, outputs, difference))
    return attempts


def _openings_to_try(first: Attempt) -> list[list[int]]:
    """Return the other openings that may suit a program which failed with the transcript's own."""
    if first.difference is None:
        return []
    faces = first.transcript.stretches[0].faces
    drawn = first.drawn_by(0)
    opened_rightly = first.difference.stretch > 0 and drawn == len(faces)
    never_got_going = not first.run.replies and first.run.ending in ("stopped", "slow")
    return [] if opened_rightly or never_got_going else other_openings(faces, drawn)


def _progress(attempt: Attempt) -> tuple[Difference, bool, bool]:
    """Return the key that is highest for the attempt that got furthest."""
    beyond_the_end = Difference(len(attempt.transcript.stretches), 0)
    opens_alike = attempt.drawn_by(0) - attempt.wasted == len(attempt.transcript.stretches[0].faces)
    return attempt.difference or beyond_the_end, attempt.miscount() is None, opens_alike


def play(program: "Program", transcripts: Sequence[Transcript], fits: Comparison) -> list[Attempt]:
    """Return the program's best attempt at each transcript."""
    best = _attempts(program, fits, [(each, each.stretches[0].faces) for each in transcripts])
    untried = [_openings_to_try(attempt) for attempt in best]
    # Each round tries one more opening for every transcript that still fails.
    while places := [at for at, each in enumerate(best) if each.difference and untried[at]]:
        openings = [(transcripts[at], untried[at].pop(0)) for at in places]
        for at, attempt in zip(places, _attempts(program, fits, openings), strict=True):
            best[at] = max(best[at], attempt, key=_progress)
    for attempt in best:
        program.keep(attempt.run)
    return best
