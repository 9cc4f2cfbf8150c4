"""Checks a program against transcripts, with one requirement for each transcript.

`try_out` is the entry point. It also collects the evidence that a teacher needs to review the mark
without running the program again.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from diceshell.checker.judging.by_transcript.attempt import (
    Attempt,
    Difference,
    OwnWords,
    has_crashed,
)
from diceshell.checker.judging.by_transcript.by_facts import FactsJudge
from diceshell.checker.judging.by_transcript.by_lines import judge_by_lines
from diceshell.checker.judging.by_transcript.comparing import COMPARISONS, FACTS, has_same_words
from diceshell.checker.judging.by_transcript.explaining import fault_of, whole_run
from diceshell.checker.judging.by_transcript.format import Transcript
from diceshell.checker.judging.by_transcript.playing import CachedRunner, play
from diceshell.checker.judging.by_transcript.reach import is_beyond_the_rig, unreached_error
from diceshell.checker.judging.by_transcript.sentences import phrase_of
from diceshell.checker.reporting.checklist import Checklist
from diceshell.checker.reporting.report import Phrase, TranscriptEvidence, entry_of
from diceshell.checker.reporting.requirement import (
    PASSED,
    Finding,
    Findings,
    Requirement,
    inconclusive,
    requirement,
)
from diceshell.checker.running.lines import without_numbers
from diceshell.transcript.format import ANY_TEXT
from diceshell.transcript.matching import Comparison

if TYPE_CHECKING:
    from diceshell.checker.running.program import Program

_MOST_EXAMPLES = 20


class _LinesJudge(NamedTuple):
    """Judges by `words`, `exact` or `numbers`, where each attempt is independent of the others."""

    fits: Comparison

    def alone(self, attempt: Attempt) -> Attempt:
        return judge_by_lines(self.fits, attempt)

    def together(self, attempts: Sequence[Attempt]) -> list[Attempt]:
        return list(attempts)


def _follows_transcript(attempt: Attempt) -> Findings:
    """Yield a fault for the attempt's earliest difference, or PASSED if it has none.

    Outcomes in the program's own words are judged later, by `Report.with_phrase_decisions`.
    """
    yield fault_of(attempt, min(attempt.differences)) if attempt.differences else PASSED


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


def _with_doubts_from_facts(attempt: Attempt, by_facts: Attempt) -> Attempt:
    """Add what `facts` found to an attempt that passes under `numbers`, for a teacher to review.

    `numbers` ignores words, so it cannot see "You lose" printed for "You win". `by_facts` is the
    same attempt judged under `facts`. Its differences become doubts, and its own words are marked
    as seeming right, so that neither costs points until a teacher decides.
    """
    if attempt.differences:
        return attempt
    own_words = tuple(each._replace(seems_right=True) for each in by_facts.own_words)
    return attempt._replace(own_words=own_words, doubts=by_facts.differences + by_facts.doubts)


def _odd_endings(attempt: Attempt) -> Iterator[str]:
    """Yield a description of anything unusual about how a run ended.

    These help to group the programs that fail in the same way, so they avoid the program's own
    wording where they can.
    """
    run = attempt.run
    if surplus := attempt.surplus_by(len(attempt.outputs) - 1):
        yield "more draws" if surplus > 0 else "fewer draws"
    if attempt.was_stopped:
        yield run.ending
    if has_crashed(run):
        yield without_numbers(run.trouble)
        # If our answer crashed the program before any throw, nothing shows whether it plays
        # correctly. Include its opening output, so that it is not grouped with unrelated programs.
        if run.replies and not run.faces:
            yield "\n".join(attempt.outputs[0])


def _differences_in(id: str, attempt: Attempt) -> Iterator[str]:
    """Yield a line for each way in which an attempt differs from its transcript."""
    for each in (*attempt.differences, *attempt.doubts):
        yield f"{id}, step {each.step}: {each.essence}"
    if attempt.differences:
        yield from (f"{id}: {ending}" for ending in _odd_endings(attempt))


def _phrase(id: str, attempt: Attempt, words: OwnWords) -> Phrase:
    """Convert a program's own words for an outcome into the Phrase that a report stores."""
    return Phrase(
        key=(phrase_of(words.outcome), phrase_of(words.text)),
        outcome=words.outcome,
        text=words.text,
        seems_right=words.seems_right,
        fault=entry_of(id, fault_of(attempt, words.if_wrong)),
        difference=f"{id}, step {words.if_wrong.step}: {words.if_wrong.essence}",
    )


def _examples(attempts: Mapping[str, Attempt], figure_left_out: str) -> tuple[Finding, ...]:
    """Return one example for each cause of a difference, including later differences in a run.

    An example from an early step is preferred, and then one from a transcript with few dice. A
    figure that the program usually omits comes last, so that it cannot hide a real fault.
    """
    shortest_first = sorted(attempts.items(), key=lambda item: len(item[1].transcript.faces))
    found = [(id, attempt, each) for id, attempt in shortest_first for each in attempt.differences]
    found.sort(key=lambda each: (each[2].step, each[2] != min(each[1].differences)))
    found += [(id, attempt, each) for id, attempt in shortest_first for each in attempt.doubts]
    by_cause: dict[str, tuple[str, Attempt, Difference]] = {}
    for id, attempt, difference in found:
        by_cause.setdefault(difference.cause, (id, attempt, difference))
    left_out = phrase_of(figure_left_out.replace(ANY_TEXT, "0"))
    causes = sorted(by_cause, key=lambda cause: cause == left_out)[:_MOST_EXAMPLES]
    examples = (by_cause[cause] for cause in causes)
    return tuple(entry_of(id, fault_of(attempt, each)) for id, attempt, each in examples)


def _evidence(attempts: Mapping[str, Attempt], figure_left_out: str) -> TranscriptEvidence:
    """Collect the evidence for a teacher from the attempts, which are keyed by requirement id."""
    doubts = [
        entry_of(id, fault_of(attempt, doubt))
        for id, attempt in attempts.items()
        for doubt in attempt.doubts[:1]
    ]
    return TranscriptEvidence(
        ids=tuple(attempts),
        phrases=tuple(
            _phrase(id, attempt, words)
            for id, attempt in attempts.items()
            for words in attempt.own_words
        ),
        doubts=tuple(doubts),
        examples=_examples(attempts, figure_left_out),
        differences=tuple(
            line for id, each in attempts.items() for line in _differences_in(id, each)
        ),
        runs=tuple(
            "\n".join(whole_run(each))
            for each in attempts.values()
            if each.differences or each.own_words or each.doubts
        ),
        figure_left_out=figure_left_out,
    )


def try_out(
    program: "Program",
    transcripts: Mapping[str, Transcript],
    match: str,
    answers: Mapping[str, str],
    checklist: Checklist,
) -> None:
    """Run a program through every transcript, and add the findings to a checklist.

    Args:
        program: The student's program, already built.
        transcripts: The transcripts, keyed by requirement id.
        match: How to compare output: "words", "exact", "numbers" or "facts".
        answers: The assignment's extra answers, keyed by words that the question contains.
        checklist: Receives the findings, any remark and the evidence for a teacher.

    Raises:
        NotUnderstood: The rig does not control the program's dice.
    """
    listed = list(transcripts.values())
    fits = COMPARISONS.get(match, has_same_words)
    runner = CachedRunner(program, answers, fits)
    judge = FactsJudge(runner, listed)
    attempts = play(runner, judge if match == FACTS else _LinesJudge(fits), listed)
    for attempt in attempts:
        program.keep(attempt.run)
    if is_beyond_the_rig(program, attempts):
        raise unreached_error(program)

    has_failed = any(attempt.differences for attempt in attempts)
    if match != FACTS and has_failed and not any(each.was_stopped for each in attempts):
        by_facts = play(runner, judge, listed)
        if not any(each.difference or each.doubts for each in by_facts):
            has_own_words = any(each.own_words for each in by_facts)
            proviso = ", if its own words for the outcomes are right" if has_own_words else ""
            checklist.remark(f'it passes under match = "{FACTS}"{proviso}')
    if match == "numbers":
        attempts = list(map(_with_doubts_from_facts, attempts, judge.together(attempts)))
    for each, attempt in zip(requirements_for(transcripts), attempts, strict=True):
        checklist.check([each], [attempt])
    checklist.check([the_wording_is_the_models], [attempts])
    marked = {
        id: attempt for id, attempt in zip(transcripts, attempts, strict=True) if checklist.has(id)
    }
    checklist.evidence = _evidence(marked, judge.figure_left_out(attempts) if has_failed else "")
