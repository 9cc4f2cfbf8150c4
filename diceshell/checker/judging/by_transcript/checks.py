"""Checks a program against transcripts, with one requirement for each transcript.

`try_out` is the entry point. It also collects the evidence that a teacher needs to review the mark
without running the program again.
"""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from diceshell.checker.judging.by_transcript.attempt import Attempt
from diceshell.checker.judging.by_transcript.by_facts import FactsJudge
from diceshell.checker.judging.by_transcript.by_lines import judge_by_lines
from diceshell.checker.judging.by_transcript.certainty import (
    first_difference,
    in_other_words,
    other_ranges,
    uneven_die,
)
from diceshell.checker.judging.by_transcript.comparing import COMPARISONS, FACTS, has_same_words
from diceshell.checker.judging.by_transcript.explaining import fault_of
from diceshell.checker.judging.by_transcript.format import Transcript
from diceshell.checker.judging.by_transcript.phrases import (
    Words,
    with_right_phrases,
    with_wrong_phrases,
)
from diceshell.checker.judging.by_transcript.playing import CachedRunner, play
from diceshell.checker.judging.by_transcript.reach import is_beyond_the_rig, unreached_error
from diceshell.checker.judging.by_transcript.showing import runs_seen
from diceshell.checker.reporting.checklist import Checklist
from diceshell.checker.reporting.report import TranscriptEvidence
from diceshell.checker.reporting.requirement import (
    PASSED,
    Findings,
    Requirement,
    inconclusive,
    requirement,
)
from diceshell.transcript.matching import Comparison

if TYPE_CHECKING:
    from diceshell.checker.running.program import Program


class _LinesJudge(NamedTuple):
    """Judges by `words`, `exact` or `numbers`, where each attempt is independent of the others."""

    fits: Comparison

    def alone(self, attempt: Attempt) -> Attempt:
        return judge_by_lines(self.fits, attempt)

    def together(self, attempts: Sequence[Attempt]) -> list[Attempt]:
        return list(attempts)


def _follows_transcript(attempt: Attempt) -> Findings:
    """Yield a fault for the attempt's earliest difference, or PASSED if it has none."""
    yield fault_of(attempt, attempt.difference) if attempt.difference else PASSED


@requirement("same_words", "The wording is the model's")
def the_wording_is_the_models(attempts: Sequence[Attempt]) -> Findings:
    # Compare only the steps before an attempt's first difference. From there on the words are
    # bound to differ, and the transcript's own requirement has already lost points for that.
    judged = [(judge_by_lines(has_same_words, each), each.progress[0]) for each in attempts]
    differing = [each for each, right_until in judged if each.progress[0] < right_until]
    first = min(differing, key=lambda each: each.progress, default=None)
    if first and first.difference:
        yield fault_of(first, first.difference)
    elif any(right_until for _, right_until in judged):
        yield PASSED
    else:
        yield inconclusive("every transcript went wrong before its wording could be compared")


def requirements_for(transcripts: Mapping[str, Transcript]) -> list[Requirement]:
    """Return a requirement for each transcript. The keys of `transcripts` become the ids."""
    return [
        Requirement(id, each.description or id, _follows_transcript)
        for id, each in transcripts.items()
    ]


class Rules(NamedTuple):
    """What an assignment says about its transcripts.

    Attributes:
        transcripts: The transcripts, keyed by requirement id.
        match: How to compare output: "words", "exact", "numbers" or "facts".
        answers: The extra answers, keyed by words that the question contains.
        words: The teacher's right and wrong phrases.
    """

    transcripts: Mapping[str, Transcript]
    match: str
    answers: Mapping[str, str]
    words: Words


def _evidence(
    runner: CachedRunner, judge: FactsJudge, attempts: Mapping[str, Attempt], words: Words
) -> TranscriptEvidence:
    """Work out whether the verdict on some attempts is certain, and if not, lay out their runs.

    Args:
        runner: Runs the program again, if its die must be tested.
        judge: Lines the numbers of each run up with the model's.
        attempts: The attempts that earn points, keyed by requirement id.
        words: The teacher's right and wrong phrases.
    """
    fits = with_right_phrases(has_same_words, words)
    has_failed = any(attempt.difference for attempt in attempts.values())
    reworded = in_other_words(attempts, fits)
    doubts = list(other_ranges(list(attempts.values())))
    if not (has_failed or reworded or doubts):
        doubts += uneven_die(runner, attempts, fits)
    if not (has_failed or reworded or doubts):
        uses_words = bool(words) and bool(in_other_words(attempts, has_same_words))
        return TranscriptEvidence(tuple(attempts), uses_words=uses_words)
    own_words = "" if has_failed else first_difference(reworded)
    seen = runs_seen(judge, attempts, reworded)
    return TranscriptEvidence(tuple(attempts), tuple(doubts), own_words, seen=seen)


def try_out(program: "Program", rules: Rules, checklist: Checklist) -> None:
    """Run a built program through every transcript, and add the findings to a checklist.

    The checklist also gets any remark, and the evidence for a teacher. Raises NotUnderstood if the
    rig does not control the program's dice.
    """
    listed = list(rules.transcripts.values())
    fits = with_right_phrases(COMPARISONS.get(rules.match, has_same_words), rules.words)
    runner = CachedRunner(program, rules.answers, fits)
    judge = FactsJudge(runner, listed, rules.words)
    attempts = play(runner, judge if rules.match == FACTS else _LinesJudge(fits), listed)
    for attempt in attempts:
        program.keep(attempt.run)
    if is_beyond_the_rig(program, attempts):
        raise unreached_error(program)

    has_failed = any(attempt.difference for attempt in attempts)
    if rules.match != FACTS and has_failed and not any(each.was_stopped for each in attempts):
        by_facts = (with_wrong_phrases(rules.words, each) for each in play(runner, judge, listed))
        if not any(attempt.difference for attempt in by_facts):
            checklist.remark(f'it passes under match = "{FACTS}"')
    attempts = [with_wrong_phrases(rules.words, attempt) for attempt in attempts]
    by_id = dict(zip(rules.transcripts, attempts, strict=True))
    for one in requirements_for(rules.transcripts):
        checklist.check([one], [by_id[one.id]])
    checklist.check([the_wording_is_the_models], [attempts])
    if marked := {id: attempt for id, attempt in by_id.items() if checklist.has(id)}:
        checklist.evidence = _evidence(runner, judge, marked, rules.words)
