"""Runs the model solution to fill in the expected output of transcripts.

This is what `replay --update --program` does. The teacher supplies only the dice and the answers.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING

from diceshell.checker.judging.by_transcript.answering import outputs_of, type_answers
from diceshell.checker.judging.by_transcript.attempt import has_crashed
from diceshell.checker.judging.by_transcript.by_lines import expected_and_printed
from diceshell.checker.judging.by_transcript.explaining import ellipsis_hints
from diceshell.checker.judging.by_transcript.format import (
    Step,
    Transcript,
    escaped,
    read_transcript,
)
from diceshell.checker.judging.by_transcript.reach import unreached_error
from diceshell.checker.running.draws import draws_for
from diceshell.checker.running.lines import quote
from diceshell.checker.running.run import Run, RunPlan
from diceshell.common.errors import DiceError
from diceshell.common.numbers import pluralize
from diceshell.transcript.diffs import dropped_prose
from diceshell.transcript.file import SavedText
from diceshell.transcript.format import is_fixed
from diceshell.transcript.matching import matches
from diceshell.transcript.results import ReplayResult, result_of
from diceshell.transcript.updating import updated

if TYPE_CHECKING:
    from diceshell.checker.running.program import Program


def _refuse_broken_run(transcript: Transcript, run: Run) -> None:
    """Raise DiceError if the model crashed, hung, left answers unread or failed to exit."""
    if run.ending == "stopped" or has_crashed(run):
        raise DiceError(run.trouble)
    if run.ending == "slow":
        raise DiceError("the program ran out of time; give a longer --timeout")
    unused = len(transcript.answers) - len(run.replies)
    if unused > 0:
        line = transcript.steps[len(run.replies)].answer_number
        raise DiceError(
            f"the program ended after {quote(run.last_line)}, with {pluralize(unused, 'answer')} "
            f"left over, from line {line} on"
        )
    if transcript.must_exit and run.ending == "puzzled":
        raise DiceError(
            f"the program still waits for an answer after {quote(run.replies[-1].question)}; "
            "add a type> line, or take exit> out"
        )


def _filled_in(transcript: Transcript, run: Run) -> Transcript:
    """Return a transcript with the model's output, and each die where the model drew it."""
    drawn = [0, *(reply.drawn for reply in run.replies[: len(transcript.answers)]), len(run.faces)]
    must_exit = run.ending == "ended"
    steps = []
    for place, (output, (start, end)) in enumerate(
        zip(outputs_of(run), pairwise(drawn), strict=True)
    ):
        old = transcript.steps[place]
        expected, printed = expected_and_printed(transcript, place, output)
        is_left_open = old.answer is None and not transcript.must_exit and old.expects_output
        if is_left_open and matches(expected, printed):
            # The teacher has chosen to stop the program here.
            lines = old.expected
            must_exit = False
        else:
            lines = updated(old.expected if old.expects_output else [], printed)
        faces = list(run.faces[start:end])
        is_at_top = place == 0 and not faces
        lines = [escaped(line, is_at_top and at == 0) for at, line in enumerate(lines)]
        steps.append(Step(faces, lines, answer=old.answer))
    # Faces that the model never drew are kept, for answers that may be added later.
    steps[-1].faces += transcript.faces[len(run.faces) :]
    return transcript._replace(steps=steps, must_exit=must_exit).with_ranges(run.ranges)


def _remarks(old: Transcript, new: Transcript, run: Run) -> Iterator[str]:
    """Yield the warnings and notes about an update, such as a dropped comment or unused faces."""
    for was, now in zip(old.steps, new.steps, strict=True):
        for at in dropped_prose(was.expected, now.expected):
            yield (
                f"warning: dropped line {was.numbers[at]}, which may be a comment: "
                f"{was.expected[at].strip()} (comments belong at the top)"
            )
    yield from (f"note: {hint}" for hint in ellipsis_hints(old))
    spare = len(old.faces) - len(run.faces)
    if spare > 0:
        yield f"note: the model never drew the last {pluralize(spare, 'face')}"
    if spare < 0:
        yield f"note: the rigged faces ran out, so the model drew {pluralize(-spare, 'more face')}"
    if run.ending == "puzzled" and not old.steps[-1].expects_output:
        yield "note: the program still waits for an answer, so it will be stopped there"


def _update(transcript: Transcript, run: Run) -> ReplayResult:
    """Rewrite a transcript's file from the model's run. On any error, leave the file unchanged."""
    try:
        _refuse_broken_run(transcript, run)
        new = _filled_in(transcript, run)
        if new.is_draft:
            raise DiceError("the program printed nothing")
        if list(new.lines()) == list(transcript.lines()):
            return result_of("passed", transcript.path)
        if is_fixed(transcript.heading):
            raise DiceError("the model's run differs, and the heading says update: never")
        file = SavedText(transcript.path)
        if read_transcript(transcript.path) != transcript:
            raise DiceError("it was edited during the replay; try again")
        note = file.replace_all(list(new.lines()))
    except DiceError as error:
        return result_of("failed", transcript.path, f"  {error}; the file was left as it was")
    remarks = list(_remarks(transcript, new, run))
    if note:
        remarks.append(f"note: {note}")
    return result_of("updated", transcript.path, *(f"  {remark}" for remark in remarks))


def update_all(model: "Program", transcripts: Sequence[Transcript]) -> Iterator[ReplayResult]:
    """Run the model through the transcripts, and rewrite each file as its result is taken."""
    plans = [
        RunPlan(partial(type_answers, each), list(draws_for(each.faces)), notes_ranges=True)
        for each in transcripts
    ]
    runs = model.run_all(plans)
    should_draw = any(each.faces for each in transcripts)
    if should_draw and not any(run.faces or has_crashed(run) for run in runs):
        raise unreached_error(model)
    for transcript, run in zip(transcripts, runs, strict=True):
        yield _update(transcript, run)
