"""Decides what to type at each question while a program is run through a transcript."""

from collections.abc import Mapping

from diceshell.checker.judging.by_transcript.attempt import LAST_ENTER, TYPED, Feed
from diceshell.checker.judging.by_transcript.by_lines import expected_and_printed
from diceshell.checker.judging.by_transcript.comparing import printed_lines
from diceshell.checker.judging.by_transcript.format import Step, Transcript
from diceshell.checker.running.lines import contains_words
from diceshell.checker.running.run import ENOUGH, PUZZLED, Reply, Run
from diceshell.checker.running.small_talk import assigned_words, is_pause, question_in
from diceshell.transcript.matching import Comparison

# A program is assumed to be in a loop once it has read this many answers more than the transcript
# has dice and answers together.
_MOST_EXTRA_ANSWERS = 50
# Comparing is slow, so keep only this many characters of the step in which a program was stopped.
_MOST_READ_OF_RUNAWAY = 10_000


def outputs_of(run: Run) -> list[list[str]]:
    """Return the lines printed in each step that a run reached.

    Only an answer from the transcript starts a new step. Output after any other reply, such as
    Enter at a pause, belongs to the current step. A crash report is left out.
    """
    first, *later = run.outputs()
    texts = [first]
    for reply, text in zip(run.replies, later, strict=True):
        if reply.topic == TYPED:
            texts.append(text)
        elif reply.topic != PUZZLED.topic:
            texts[-1] += f"\n{text}" if text else ""
    texts[-1] = run.without_crash_report(texts[-1])
    if run.ending in ("stopped", "slow"):
        texts[-1] = texts[-1][:_MOST_READ_OF_RUNAWAY]
    return list(map(printed_lines, texts))


def _current_step(run: Run) -> int:
    """Return the index of the step that a run has reached."""
    return sum(reply.topic == TYPED for reply in run.replies)


def type_answers(transcript: Transcript, run: Run) -> Reply:
    """Return the transcript's next answer, or PUZZLED, which ends the run, if none is left."""
    answer = transcript.steps[_current_step(run)].answer
    return PUZZLED if answer is None else Reply(answer, TYPED)


def _extra_answer(feed: Feed, answers: Mapping[str, str], step: Step, run: Run) -> Reply | None:
    """Return the reply to a question that the model does not ask here, or None.

    Two kinds are recognised: a question listed in the assignment's `[answers]`, and a pause such as
    "Press Enter".

    Args:
        feed: The transcript, and whether to skip pauses during the game.
        answers: The assignment's extra answers, keyed by words that the question contains.
        step: The step that the run has reached.
        run: The run so far.
    """
    by_model = question_in(step.expected)
    words = assigned_words(run, answers)
    if words and not contains_words(by_model, words):
        return Reply(answers[words], "assigned")
    is_after_game = step.answer is None and feed.transcript.must_exit
    is_own_pause = feed.skips_pauses and not is_pause(by_model)
    if is_pause(run.question) and (is_after_game or is_own_pause):
        return Reply("", "pause")
    return None


def next_reply(feed: Feed, answers: Mapping[str, str], fits: Comparison, run: Run) -> Reply:
    """Return what to type at the program's current question.

    Usually that is the transcript's next answer. The special replies ENOUGH and PUZZLED end the
    run: ENOUGH when all the expected output has been seen, and PUZZLED when we have no answer.

    Args:
        feed: The transcript, and whether to skip pauses during the game.
        answers: The assignment's extra answers, keyed by words that the question contains.
        fits: Compares output with expected lines. For a transcript without `exit>`, it decides when
            the program has printed enough and can be stopped.
        run: The run so far.
    """
    transcript = feed.transcript
    place = _current_step(run)
    step = transcript.steps[place]
    is_left_open = step.answer is None and not transcript.must_exit
    if is_left_open and fits(*expected_and_printed(transcript, place, outputs_of(run)[-1])):
        return ENOUGH
    if len(run.replies) > len(transcript.answers) + len(feed.faces) + _MOST_EXTRA_ANSWERS:
        return PUZZLED
    if extra := _extra_answer(feed, answers, step, run):
        return extra
    # The program may ask one extra question at the end, such as "Play again?". Try Enter once, in
    # case that makes it exit.
    has_had_enter = any(reply.topic == LAST_ENTER for reply in run.replies)
    if step.answer is None and transcript.must_exit and not has_had_enter:
        return Reply("", LAST_ENTER, is_guess=True)
    return type_answers(transcript, run)
