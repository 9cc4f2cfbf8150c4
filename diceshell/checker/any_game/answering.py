"""Decides what to type at each question of a program that is taken through a transcript."""

from collections.abc import Mapping

from diceshell.checker.any_game.attempt import LAST_ENTER, TYPED, Feed
from diceshell.checker.any_game.by_lines import expected_and_printed
from diceshell.checker.any_game.comparing import Comparison, printed_lines
from diceshell.checker.any_game.format import Step, Transcript
from diceshell.checker.lines import contains_words
from diceshell.checker.running.run import ENOUGH, PUZZLED, Reply, Run
from diceshell.checker.running.small_talk import assigned_words, is_pause, question_in

# After so many answers more than a transcript has dice and answers, a program is going round.
_MOST_EXTRA_ANSWERS = 50
# Comparing is slow, and a runaway program's first lines show all that there is to see.
_MOST_READ_OF_RUNAWAY = 10_000


def outputs_of(run: Run) -> list[list[str]]:
    """Return the printed lines of each step that a run reached. Only a `type>` ends a step."""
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


def _place_in(run: Run) -> int:
    """Return the place of the step that a run has reached."""
    return sum(reply.topic == TYPED for reply in run.replies)


def type_answers(transcript: Transcript, run: Run) -> Reply:
    """Type the transcript's answers in turn. A question after the last one ends the run."""
    answer = transcript.steps[_place_in(run)].answer
    return PUZZLED if answer is None else Reply(answer, TYPED)


def _extra_answer(feed: Feed, answers: Mapping[str, str], step: Step, run: Run) -> Reply | None:
    """Return the answer to a question that the model does not ask here, if there is one."""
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
    """Return what to type after a run so far.

    Args:
        feed: The transcript, and how to treat pauses.
        answers: The assignment's own answers, by words of their questions.
        fits: Says when a program that need not end has printed all that is expected.
        run: The run so far.
    """
    transcript = feed.transcript
    place = _place_in(run)
    step = transcript.steps[place]
    is_left_open = step.answer is None and not transcript.must_exit
    if is_left_open and fits(*expected_and_printed(transcript, place, outputs_of(run)[-1])):
        return ENOUGH
    if len(run.replies) > len(transcript.answers) + len(feed.faces) + _MOST_EXTRA_ANSWERS:
        return PUZZLED
    if extra := _extra_answer(feed, answers, step, run):
        return extra
    # A last question of its own, such as "Play again?", gets Enter once. That may end it.
    has_had_enter = any(reply.topic == LAST_ENTER for reply in run.replies)
    if step.answer is None and transcript.must_exit and not has_had_enter:
        return Reply("", LAST_ENTER, is_guess=True)
    return type_answers(transcript, run)
