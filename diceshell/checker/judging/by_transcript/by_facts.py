"""Judges attempts under `--match facts`, where a program may use its own wording.

Three things are checked: the facts (`figures.py`), the outcomes (`announcements.py`), and the
*course* of the game, which means where the program asks for input, throws dice and ends. A step
that has the same words as the model always passes.
"""

from collections.abc import Iterator, Sequence

from diceshell.checker.judging.by_transcript.announcements import (
    Found,
    another_outcome,
    one_text_for_two,
)
from diceshell.checker.judging.by_transcript.attempt import (
    ENDS_EARLY,
    LAST_ENTER,
    STILL_WAITS,
    THROWS_ON,
    TYPED,
    Attempt,
    Difference,
    trouble_in,
)
from diceshell.checker.judging.by_transcript.by_lines import judge_by_lines, step_fits
from diceshell.checker.judging.by_transcript.comparing import has_same_words, printed_lines
from diceshell.checker.judging.by_transcript.facts import ExpectedStep, learn_facts
from diceshell.checker.judging.by_transcript.figures import StepComparison, wrong_figure
from diceshell.checker.judging.by_transcript.format import Transcript
from diceshell.checker.judging.by_transcript.outcomes import learn_outcomes
from diceshell.checker.judging.by_transcript.phrases import Words, with_right_phrases
from diceshell.checker.judging.by_transcript.playing import CachedRunner
from diceshell.checker.judging.by_transcript.sentences import last_shape, sentences_of


def _wrong_ending(last: StepComparison) -> str:
    """Return ENDS_EARLY or STILL_WAITS if a program's run ends wrongly, or else "".

    `last` is the last step that the program reached.
    """
    attempt = last.attempt
    run = attempt.run
    question = attempt.last_question
    if not last.is_last:
        return ENDS_EARLY
    if last.expected.is_end:
        # The program may ask one extra question and say goodbye, but it must not throw again.
        throws_again = question is not None and len(run.faces) > question.drawn
        has_ended = run.ending == "ended" and not trouble_in(run)
        return "" if has_ended and not throws_again else STILL_WAITS
    is_waiting = question is not None or run.ending == "enough"
    return "" if is_waiting or last.expected.is_cut_short else ENDS_EARLY


def _questions(attempt: Attempt) -> list[tuple[str, str]]:
    """Return the topic of each reply, with the shape of the question that it answered."""
    shapes = (last_shape(sentences_of(printed_lines(text))) for text in attempt.run.outputs())
    return [(reply.topic, shape) for reply, shape in zip(attempt.run.replies, shapes, strict=False)]


def _misplaced_questions(last_steps: Sequence[StepComparison]) -> Found:
    """Yield a difference where a program's last question shows that it misjudged the game's end.

    A program that wrongly asks "Roll again?" after the game is over may exit when we press Enter,
    just like one that asks "Press Enter to close". The other transcripts show which kind a question
    is. It is wrong to ask an in-game question after the model has ended, or a closing question
    while the model is still playing.

    `last_steps` holds the last step that each attempt reached.
    """
    asked = {step: _questions(step.attempt) for step in last_steps}
    in_game = {shape for each in asked.values() for topic, shape in each if topic == TYPED}
    last_asked = {
        step: each[-1][1] for step, each in asked.items() if each and each[-1][0] != TYPED
    }
    at_exit = {shape for step, shape in last_asked.items() if step.expected.is_end} - in_game
    for step, questions in asked.items():
        if any(topic == LAST_ENTER and shape in in_game for topic, shape in questions):
            yield step, step.attempt.differs_at_end(step.place, STILL_WAITS)
        elif step.is_last and step.expected.question and last_asked.get(step) in at_exit:
            yield step, step.attempt.differs_at_end(step.place, ENDS_EARLY)


class FactsJudge:
    """Judges one program by the facts of an exercise's transcripts.

    Attributes:
        outcomes: The phrases with which the model announces its outcomes.
    """

    def __init__(
        self, runner: CachedRunner, transcripts: Sequence[Transcript], words: Words
    ) -> None:
        """Learn the facts and the outcomes. `words` has the teacher's right and wrong phrases."""
        self._runner = runner
        self._words = words
        self._has_same_words = with_right_phrases(has_same_words, words)
        self._expected = learn_facts(transcripts)
        self.outcomes = learn_outcomes(self._expected)

    def expected_steps(self, transcript: Transcript) -> list[ExpectedStep]:
        """Return what the model printed and did in each step of a transcript."""
        return self._expected[transcript.path]

    def steps(self, attempt: Attempt) -> list[StepComparison]:
        """Return a comparison with the model for each step that an attempt reached."""
        expected = self.expected_steps(attempt.transcript)
        return [
            StepComparison(
                attempt, place, expected[place], step_fits(self._has_same_words, attempt, place)
            )
            for place in range(len(attempt.outputs))
        ]

    def _wrong_course(self, steps: Sequence[StepComparison]) -> Iterator[Difference]:
        """Yield a difference if one attempt ends at the wrong point, or plays with extra dice."""
        last = steps[-1]
        attempt = last.attempt
        message = _wrong_ending(last)
        if message and judge_by_lines(self._has_same_words, attempt).differences:
            yield attempt.differs_at_end(last.place, message)
        elif not any(step.missing for step in steps):
            also_later = not last.expected.is_cut_short and not last.has_same_words
            is_models = all(step.has_same_words for step in steps)
            if not is_models and self._runner.shows_other_dice(attempt, also_later):
                yield attempt.differs_at_end(last.place, THROWS_ON)

    def alone(self, attempt: Attempt) -> Attempt:
        """Return the attempt with its wrong figures and any wrong course as its differences."""
        steps = self.steps(attempt)
        figures = filter(None, map(wrong_figure, steps))
        return attempt._replace(differences=(*figures, *self._wrong_course(steps)))

    def together(self, attempts: Sequence[Attempt]) -> list[Attempt]:
        """Add the differences that only all the transcripts together can show.

        The attempts must have been judged by `alone`.
        """
        by_attempt = list(map(self.steps, attempts))
        found = list(_misplaced_questions([steps[-1] for steps in by_attempt]))
        # After a difference the two may be playing different games, with different outcomes.
        misplaced = {step for step, _ in found}
        in_step = [
            step
            for steps in by_attempt
            for step in steps
            if step.place < step.attempt.progress[0] and step not in misplaced
        ]
        found += another_outcome(in_step, self.outcomes)
        found += one_text_for_two(in_step, self.outcomes, self._words)

        def judged(attempt: Attempt) -> Attempt:
            more = [difference for step, difference in found if step.attempt is attempt]
            return attempt._replace(differences=(*attempt.differences, *more))

        return list(map(judged, attempts))
