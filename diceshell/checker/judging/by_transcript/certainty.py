"""Decides whether a program's pass is certain, and otherwise says what a teacher should look at.

A pass is certain only if the program prints the model's words in every transcript, apart from any
banner, and its dice are the model's. Nothing here rests on reading the student's own wording.
"""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import takewhile

from diceshell.checker.judging.by_transcript.attempt import Attempt
from diceshell.checker.judging.by_transcript.by_lines import judge_by_lines
from diceshell.checker.judging.by_transcript.playing import CachedRunner
from diceshell.checker.judging.by_transcript.sentences import numbers_in, sentences_of
from diceshell.checker.running.draws import RANGE, draws_for
from diceshell.checker.running.run import NOTED_DRAWS
from diceshell.dice import FACES
from diceshell.transcript.matching import Comparison

# The rig treats a draw with this many values or more as one that `% 6` may reduce to a die.
_WIDE = 300
_LONGEST_BANNER = 100


def shared_start(runs: Sequence[Sequence[str]]) -> list[str]:
    """Return the lines with which all the runs start. A single run shares none."""
    if len(runs) < 2:
        return []
    rows = takewhile(lambda lines: len(set(lines)) == 1, zip(*runs, strict=False))
    return [lines[0] for lines in rows]


def _without(banner: slice, attempt: Attempt) -> Attempt:
    first, *later = attempt.outputs
    return attempt._replace(outputs=[first[: banner.start] + first[banner.stop :], *later])


def _banner(attempts: Sequence[Attempt], fits: Comparison) -> slice:
    """Return which lines are the program's *banner*: opening lines that all its runs have.

    The model's own opening lines are in all the runs too. A banner may come before them or after
    them, so both places are tried, with every length.
    """
    first = attempts[0]
    difference = judge_by_lines(fits, first).difference
    opening = shared_start([attempt.outputs[0] for attempt in attempts])[:_LONGEST_BANNER]
    banners = [slice(0, 0)]
    if difference and difference.step == 0:
        for start in sorted({0, difference.at}):
            banners += [slice(start, end) for end in range(start + 1, len(opening) + 1)]
    return max(banners, key=lambda banner: judge_by_lines(fits, _without(banner, first)).progress)


def in_other_words(attempts: Mapping[str, Attempt], fits: Comparison) -> dict[str, Attempt]:
    """Return the attempts that lack the model's words, each with its differences in wording."""
    banner = _banner(list(attempts.values()), fits)
    judged = {
        id: judge_by_lines(fits, _without(banner, attempt)) for id, attempt in attempts.items()
    }
    return {id: attempt for id, attempt in judged.items() if attempt.difference}


def first_difference(attempts: Mapping[str, Attempt]) -> str:
    """Say where and how the first of some attempts differs, or return "" if none does."""
    for attempt in attempts.values():
        if attempt.difference:
            return f"in {attempt.transcript.path.stem}, {attempt.difference.fault.message}"
    return ""


def _model_shows_such_dice(attempt: Attempt, low: int, high: int) -> bool:
    """Whether the model prints every value that a program drew from a range, and one is no face.

    That proves a range right even if the transcript does not list it: `19 9`, for 1 to 20.
    """
    run = attempt.run
    draws = zip(draws_for(run.faces), run.ranges, strict=False)
    values = {low + draw * (high - low + 1) // RANGE for draw, ends in draws if ends == (low, high)}
    lines = [line for step in attempt.transcript.steps for line in step.expected]
    shown = {number.value for number in numbers_in(sentences_of(lines))}
    return set(map(Decimal, values)) <= shown and not values <= set(FACES)


def other_ranges(attempts: Sequence[Attempt]) -> Iterator[str]:
    """Yield a sentence for each range that the program draws from and the model does not."""
    ranges = {
        (low, high): sorted(attempt.transcript.sizes, reverse=True)
        for attempt in attempts
        for low, high in set(attempt.run.ranges)
        if high - low + 1 < _WIDE
        and high - low + 1 not in attempt.transcript.sizes
        and not _model_shows_such_dice(attempt, low, high)
    }
    for (low, high), sizes in sorted(ranges.items())[:2]:
        yield f"it draws from {low} to {high}, which is {high - low + 1} values and not {sizes[0]}"


def _has_unseen_range(attempt: Attempt) -> bool:
    """Whether the program made a die by arithmetic of its own, as in `int(random() * 5) + 1`."""
    run = attempt.run
    is_wide = any(high - low + 1 >= _WIDE for low, high in run.ranges)
    return is_wide or len(run.ranges) < min(len(run.faces), NOTED_DRAWS)


def uneven_die(
    runner: CachedRunner, attempts: Mapping[str, Attempt], fits: Comparison
) -> Iterator[str]:
    """Yield a sentence if a die whose range the rig could not see does not have six equal faces.

    The same faces are fed again from other random numbers. A fair die shows them as before.
    """
    if not any(map(_has_unseen_range, attempts.values())):
        return
    feeds = [attempt.feed._replace(is_off_centre=True) for attempt in attempts.values()]
    again = dict(zip(attempts, runner.attempts(feeds), strict=True))
    if differing := in_other_words(again, fits):
        yield (
            "its die may be unfair: on other random numbers that give a fair die the same faces, "
            + first_difference(differing)
        )
