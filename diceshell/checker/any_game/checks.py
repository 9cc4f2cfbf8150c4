"""Makes a requirement of each transcript, and notes all that a teacher needs to decide a mark."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from diceshell.checker.any_game.attempt import Attempt, Difference, OwnWords, has_crashed
from diceshell.checker.any_game.by_facts import FactsJudge
from diceshell.checker.any_game.by_lines import judge_by_lines
from diceshell.checker.any_game.comparing import COMPARISONS, FACTS, Comparison, has_same_words
from diceshell.checker.any_game.explaining import fault_of, whole_run
from diceshell.checker.any_game.format import Transcript
from diceshell.checker.any_game.playing import CachedRunner, play
from diceshell.checker.any_game.reach import is_beyond_the_rig, unreached_error
from diceshell.checker.any_game.sentences import phrase_of
from diceshell.checker.checklist import Checklist
from diceshell.checker.report import Entry, Phrase, TranscriptEvidence, entry_of
from diceshell.checker.requirement import (
    PASSED,
    Findings,
    Requirement,
    inconclusive,
    requirement,
)
from diceshell.transcript.format import ANY_TEXT

if TYPE_CHECKING:
    from diceshell.checker.running.program import Program

_MOST_EXAMPLES = 20


class _LinesJudge(NamedTuple):
    """Judges by `words`, `exact` or `numbers`, for which one attempt says nothing of another."""

    fits: Comparison

    def alone(self, attempt: Attempt) -> Attempt:
        return judge_by_lines(self.fits, attempt)

    def together(self, attempts: Sequence[Attempt]) -> list[Attempt]:
        return list(attempts)


def _follows_transcript(attempt: Attempt) -> Findings:
    """Judge all but the program's own words, which `Report.with_words` adds."""
    yield fault_of(attempt, min(attempt.differences)) if attempt.differences else PASSED


@requirement("same_words", "The wording is the model's")
def the_wording_is_the_models(attempts: Sequence[Attempt]) -> Findings:
    # From a step with a wrong fact on, the words differ too, and that is paid for already.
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
    """Return a requirement for each transcript, which is given by its id."""
    return [
        Requirement(id, each.description or id, _follows_transcript)
        for id, each in transcripts.items()
    ]


def _with_outcomes_read(attempt: Attempt, by_facts: Attempt) -> Attempt:
    """Add to an attempt that passes under `numbers` what that cannot see: it all needs a look."""
    if attempt.differences:
        return attempt
    own_words = tuple(each._replace(seems_right=True) for each in by_facts.own_words)
    return attempt._replace(own_words=own_words, doubts=by_facts.differences + by_facts.doubts)


def _odd_endings(attempt: Attempt) -> Iterator[str]:
    """Yield whatever was unusual about the end of a run, without the program's own wording."""
    run = attempt.run
    if surplus := attempt.surplus_by(len(attempt.outputs) - 1):
        yield "more draws" if surplus > 0 else "fewer draws"
    if attempt.was_stopped:
        yield run.ending
    if has_crashed(run):
        yield re.sub(r"\d+", "#", run.trouble)
        # If one of our answers broke it before any throw, nothing shows whether it plays rightly.
        if run.replies and not run.faces:
            yield "\n".join(attempt.outputs[0])


def _differences_in(id: str, attempt: Attempt) -> Iterator[str]:
    """Yield a line for each way in which an attempt differs from its transcript."""
    for each in (*attempt.differences, *attempt.doubts):
        yield f"{id}, step {each.step}: {each.essence}"
    if attempt.differences:
        yield from (f"{id}: {ending}" for ending in _odd_endings(attempt))


def _phrase(id: str, attempt: Attempt, words: OwnWords) -> Phrase:
    """Return a program's own words for an outcome, as a report keeps them."""
    return Phrase(
        key=(phrase_of(words.outcome), phrase_of(words.text)),
        outcome=words.outcome,
        text=words.text,
        seems_right=words.seems_right,
        fault=entry_of(id, fault_of(attempt, words.if_wrong)),
        difference=f"{id}, step {words.if_wrong.step}: {words.if_wrong.essence}",
    )


def _examples(attempts: Mapping[str, Attempt], figure_left_out: str) -> tuple[Entry, ...]:
    """Return the shortest example of each kind of difference, and not only of the first in a run.

    A figure that is always left out comes last, so that it cannot hide a real fault.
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
    """Return what a teacher may want to see of the attempts, which are given by their ids."""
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
    """Run the program through every transcript, and check each.

    Args:
        program: What to run.
        transcripts: Each by the id of its requirement.
        match: How output is compared, such as "facts".
        answers: The assignment's own answers, by words of their questions.
        checklist: Is given the findings.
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
        attempts = list(map(_with_outcomes_read, attempts, judge.together(attempts)))
    for each, attempt in zip(requirements_for(transcripts), attempts, strict=True):
        checklist.check([each], [attempt])
    checklist.check([the_wording_is_the_models], [attempts])
    marked = {
        id: attempt for id, attempt in zip(transcripts, attempts, strict=True) if checklist.has(id)
    }
    checklist.evidence = _evidence(marked, judge.figure_left_out(attempts) if has_failed else "")
