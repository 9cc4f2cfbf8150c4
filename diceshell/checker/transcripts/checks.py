"""Makes a requirement of each transcript, and says when a person should look at the result."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from diceshell.checker.report import Checklist
from diceshell.checker.requirement import (
    PASSED,
    Findings,
    Requirement,
    inconclusive,
    requirement,
)
from diceshell.checker.transcripts import opinions
from diceshell.checker.transcripts.attempt import Attempt
from diceshell.checker.transcripts.by_facts import FactsJudge
from diceshell.checker.transcripts.by_lines import judge_by_lines
from diceshell.checker.transcripts.comparing import COMPARISONS, FACTS, Comparison, has_same_words
from diceshell.checker.transcripts.explaining import fault_of
from diceshell.checker.transcripts.format import Transcript
from diceshell.checker.transcripts.playing import Stage, play
from diceshell.checker.transcripts.reach import is_beyond_the_rig, unreached_error

if TYPE_CHECKING:
    from diceshell.checker.running.program import Program


class _LinesJudge(NamedTuple):
    """Judges by `words`, `exact` or `numbers`, for which one attempt says nothing of another."""

    fits: Comparison

    def alone(self, attempt: Attempt) -> Attempt:
        return judge_by_lines(self.fits, attempt)

    def together(self, attempts: Sequence[Attempt]) -> list[Attempt]:
        return list(attempts)


def _follows_transcript(attempt: Attempt) -> Findings:
    yield fault_of(attempt, attempt.difference) if attempt.difference else PASSED


@requirement("same_words", "The wording is the model's")
def the_wording_is_the_models(attempts: Sequence[Attempt]) -> Findings:
    # From a stretch with a wrong fact on, the words differ too, and that is paid for already.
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


def _has_failure(attempts: Sequence[Attempt]) -> bool:
    return any(attempt.difference for attempt in attempts)


def _with_range_named(attempt: Attempt, wrong_range: str) -> Attempt:
    """Return an attempt whose difference, if a wrong face can be behind it, blames the die."""
    if not attempt.difference or not attempt.drawn_by(attempt.difference.stretch):
        return attempt
    message = f"its faces fit a die from {wrong_range}, not 1 to 6: {attempt.difference.message}"
    return attempt._replace(difference=attempt.difference._replace(message=message, cause="range"))


def _second_opinions(
    stage: Stage, judge: FactsJudge, attempts: Sequence[Attempt], by_facts: Sequence[Attempt]
) -> Iterator[str]:
    """Yield the reasons to look at a program that fails, the most telling first."""
    failures = [each for each in by_facts if each.difference]
    if not failures:
        if judge.own_words(by_facts):
            # They may be the name of an outcome that no transcript shows.
            yield 'it passes under match = "facts", which cannot tell if its own words are right'
        else:
            yield 'only its wording differs: it passes under match = "facts"'
        return
    if opinions.only_runs_out_of_time(failures):
        yield "it ran out of time before any fact was wrong; a longer --timeout may pass it"
    if opinions.pauses_for_a_key(judge, failures):
        yield "it pauses for a key where the model does not, so the rest could not be compared"
    if passed_one := opinions.passed_in_another_order(stage, judge, failures):
        yield f"it throws in another order: fed that way, it passes {passed_one.path.name}"
    if opinions.only_arranges_figures_otherwise(judge, by_facts):
        yield "it plays as the model does, but leaves figures out or shows them in another sequence"
    if opinions.fails_before_any_rule(judge, attempts):
        passed = len(by_facts) - len(failures)
        by_play = f"; under facts it passes {passed} of {len(by_facts)}" if passed else ""
        yield f"it fails every transcript at the same place, before any rule applies{by_play}"


def _reviewed(
    stage: Stage, judge: FactsJudge, match: str, attempts: Sequence[Attempt]
) -> tuple[Sequence[Attempt], list[str]]:
    """Return the attempts, perhaps with a cause named, and the reasons for a person to look."""
    by_facts = attempts
    remarks: list[str] = []
    if _has_failure(attempts):
        if match != FACTS:
            by_facts = play(stage, judge, [attempt.transcript for attempt in attempts])
        if _has_failure(by_facts) and (wrong_range := opinions.wrong_range(judge, by_facts)):
            return [_with_range_named(attempt, wrong_range) for attempt in attempts], []
        remarks += islice(_second_opinions(stage, judge, attempts, by_facts), 1)
    elif match != FACTS:
        return attempts, []
    # Beside a real fault, which the student is told of, the words are no reason to look.
    if not _has_failure(by_facts) and (pairs := judge.own_words(by_facts)):
        said = ", ".join(f"{own} for {model}" for own, model in pairs)
        remarks.append(f"it has its own words for the outcomes: {said}")
    return attempts, remarks


def try_out(
    program: "Program", transcripts: Mapping[str, Transcript], match: str, checklist: Checklist
) -> None:
    """Run the program through every transcript, and check each."""
    listed = list(transcripts.values())
    fits = COMPARISONS.get(match, has_same_words)
    stage = Stage(program, fits)
    judge = FactsJudge(stage, listed)
    played = play(stage, judge if match == FACTS else _LinesJudge(fits), listed)
    for attempt in played:
        program.keep(attempt.run)
    if is_beyond_the_rig(program, played):
        raise unreached_error(program)
    attempts, remarks = _reviewed(stage, judge, match, played)
    for remark in remarks:
        checklist.remark(remark)
    for each, attempt in zip(requirements_for(transcripts), attempts, strict=True):
        checklist.check([each], [attempt])
    checklist.check([the_wording_is_the_models], [attempts])
