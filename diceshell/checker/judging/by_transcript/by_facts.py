"""Judges attempts under `--match facts`, where a program may use its own wording.

Three things are checked: the facts (`figures.py`), the outcomes (`announcements.py`), and the
*course* of the game, which means where the program asks for input, throws dice and ends. A step
that has the same words as the model always passes.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from diceshell.checker.judging.by_transcript import figures
from diceshell.checker.judging.by_transcript.announcements import OutcomeJudge, announcements_in
from diceshell.checker.judging.by_transcript.attempt import (
    ENDS_EARLY,
    LAST_ENTER,
    STILL_WAITS,
    THROWS_ON,
    TYPED,
    Attempt,
    Difference,
    OwnWords,
    trouble_in,
)
from diceshell.checker.judging.by_transcript.by_lines import judge_by_lines
from diceshell.checker.judging.by_transcript.comparing import has_same_words, printed_lines
from diceshell.checker.judging.by_transcript.facts import learn_facts
from diceshell.checker.judging.by_transcript.figures import Found, StepComparison
from diceshell.checker.judging.by_transcript.format import Transcript
from diceshell.checker.judging.by_transcript.outcomes import learn_outcomes
from diceshell.checker.judging.by_transcript.playing import CachedRunner
from diceshell.checker.judging.by_transcript.sentences import (
    Sentence,
    last_shape,
    numbers_in,
    sentences_of,
)
from diceshell.checker.running.lines import quote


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
    """Judges one program by the facts of an exercise's transcripts."""

    def __init__(self, runner: CachedRunner, transcripts: Sequence[Transcript]) -> None:
        self._runner = runner
        self._expected = learn_facts(transcripts)
        self._outcomes = learn_outcomes(self._expected)

    def _steps(self, attempt: Attempt) -> Iterator[StepComparison]:
        """Yield a comparison with the model for each step that an attempt reached."""
        for place, output in enumerate(attempt.outputs):
            sentences = sentences_of(output)
            numbers = list(numbers_in(sentences, also_spelled=True))
            expected = self._expected[attempt.transcript.path][place]
            yield StepComparison(attempt, place, expected, sentences, numbers)

    def _wrong_course(self, steps: Sequence[StepComparison]) -> Found:
        """Yield a difference if one attempt ends at the wrong point, or plays with extra dice."""
        last = steps[-1]
        attempt = last.attempt
        message = _wrong_ending(last)
        if message and judge_by_lines(has_same_words, attempt).differences:
            yield last, attempt.differs_at_end(last.place, message)
        elif not any(step.missing for step in steps):
            also_later = not last.expected.is_cut_short and not last.has_same_words
            is_models = all(step.has_same_words for step in steps)
            if not is_models and self._runner.shows_other_dice(attempt, also_later):
                yield last, attempt.differs_at_end(last.place, THROWS_ON)

    def alone(self, attempt: Attempt) -> Attempt:
        """Return the attempt with its missing facts and any wrong course as its differences."""
        steps = list(self._steps(attempt))
        found = [*figures.missing_figures(steps), *self._wrong_course(steps)]
        return attempt._replace(differences=tuple(difference for _, difference in found))

    def _after_banner(self, step: StepComparison) -> list[Sentence]:
        """Return a step's sentences, without those before the transcript's first figure."""
        earlier = self._expected[step.attempt.transcript.path][: step.place]
        if any(each.facts for each in earlier):
            return step.sentences
        return step.sentences[next(iter(step.shown.values())).sentence :] if step.shown else []

    def _judge_outcomes(
        self, steps: Sequence[StepComparison]
    ) -> Iterator[tuple[StepComparison, Difference | OwnWords]]:
        """Yield each outcome that is not announced in the model's words, or is announced early."""
        announcements = {step: list(announcements_in(step, self._outcomes)) for step in steps}
        quiet = [
            each for each in steps if not announcements[each] and not each.expected.is_cut_short
        ]
        judge = OutcomeJudge(
            self._outcomes,
            [each for of_step in announcements.values() for each in of_step],
            [sentence for step in quiet for sentence in self._after_banner(step)],
        )
        for step, of_step in announcements.items():
            if of_step and not step.has_same_words:
                yield from ((step, verdict) for verdict in map(judge.judge, of_step) if verdict)
        for step in quiet:
            for sentence in self._after_banner(step) if step.expected.facts else ():
                if self._outcomes.get(sentence.phrase) and not step.has_same_words:
                    message = f"printed {quote(sentence.text)} where nothing is decided yet"
                    early = step.attempt.differs_at_end(step.place, message)
                    yield step, early._replace(at=sentence.line, essence="an early outcome")

    def _all_steps(self, attempts: Sequence[Attempt]) -> list[StepComparison]:
        """Return the steps of all the attempts, adjusted for what they show when taken together.

        Numbers that are only wording are dropped, and `left_out` is filled in.
        """
        steps = figures.without_wording([step for each in attempts for step in self._steps(each)])
        left_out = figures.figure_left_out(steps)
        return [replace(step, left_out=left_out) for step in steps]

    def figure_left_out(self, attempts: Sequence[Attempt]) -> str:
        """Return a model sentence with [..] for the figure that the program usually omits.

        A teacher can put this in the transcripts to make the figure optional. The result is "" if
        there is no such figure.
        """
        steps = self._all_steps(attempts)
        for step in steps:
            for fact in step.missing:
                if fact.blank == step.left_out:
                    return figures.with_wildcard(step.expected.sentences[fact.sentence], fact)
        return ""

    def together(self, attempts: Sequence[Attempt]) -> list[Attempt]:
        """Judge the attempts afresh, with the checks that need every transcript."""
        steps = self._all_steps(attempts)
        by_attempt = [[step for step in steps if step.attempt is each] for each in attempts]
        off_course = dict(_misplaced_questions([each[-1] for each in by_attempt]))
        for of_attempt in by_attempt:
            off_course |= self._wrong_course(of_attempt)
        found: list[tuple[StepComparison, Difference | OwnWords]] = [*off_course.items()]
        found += figures.missing_figures(steps)

        in_step = [step for each in by_attempt for step in _steps_in_sync(each, off_course)]
        complete = [step for step in in_step if not step.missing]
        found += figures.figures_shown_by_luck(complete)
        found += self._judge_outcomes(in_step)
        doubts = list(figures.mislabelled_figures(complete))

        def judged(attempt: Attempt) -> Attempt:
            own = [each for step, each in found if step.attempt is attempt]
            return attempt._replace(
                differences=tuple(each for each in own if isinstance(each, Difference)),
                own_words=tuple(each for each in own if isinstance(each, OwnWords)),
                doubts=tuple(each for step, each in doubts if step.attempt is attempt),
            )

        return list(map(judged, attempts))


def _steps_in_sync(
    steps: Sequence[StepComparison], off_course: dict[StepComparison, Difference]
) -> Iterator[StepComparison]:
    """Yield the steps of one attempt in which the program's game is in sync with the model's.

    A step is in sync if no fact has been missed so far, or if the program has made as many draws as
    the model. Otherwise the two may be playing different games, and comparing their outcomes would
    be meaningless. `off_course` holds the steps that asked, threw or ended wrongly.
    """
    is_right_so_far = True
    for step in steps:
        attempt = step.attempt
        is_right_so_far &= not step.missing
        has_same_dice = attempt.surplus_by(step.place) == 0
        if step in off_course:
            # The program may have asked an extra question, and then played the whole step once we
            # pressed Enter. In that case the step can still be compared.
            question = attempt.last_question
            if has_same_dice and question and question.drawn < len(attempt.run.faces):
                yield step
        elif is_right_so_far or has_same_dice:
            yield step
