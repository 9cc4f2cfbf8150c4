"""Runs a program through the transcripts, and retries to allow for harmless differences.

A correct program may still use its input and its dice differently from the model. It may:

- pause with "Press Enter", which uses up an answer that was meant for the next question;
- waste draws before its first question, for example by rolling each `Die` in its constructor;
- read the opening coin toss differently, so that the other player starts.

A transcript that fails is run again with each of these allowed for, and the best run counts. Wasted
draws are allowed for with *spare* faces, which are fed only for the program to discard.

The package's `__init__.py` defines model, step and draw, and `attempt.py` defines feed and attempt.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import partial
from itertools import cycle
from typing import TYPE_CHECKING, Protocol

from diceshell.checker.judging.by_transcript.answering import next_reply, outputs_of
from diceshell.checker.judging.by_transcript.attempt import Attempt, Feed
from diceshell.checker.judging.by_transcript.format import Transcript
from diceshell.checker.judging.by_transcript.sentences import numbers_in, sentences_of
from diceshell.checker.running.draws import draws_for
from diceshell.checker.running.run import Run, RunPlan
from diceshell.checker.running.small_talk import is_pause
from diceshell.checker.running.wasted_draws import SPARE, other_openings, with_spares_as
from diceshell.transcript.matching import Comparison

if TYPE_CHECKING:
    from diceshell.checker.running.program import Program

# A program is stopped once it has printed this many characters, or this many times as much as the
# model if that is more.
_MOST_OUTPUT = 2**19
_TIMES_THE_MODELS = 20
# This many runs are made first, in parallel, to find out quickly whether the program always hangs.
_FIRST_RUNS = 4
# Near the top of a face's sixth of the random numbers, and near the bottom.
_OFF_CENTRE = (0.95, 0.05)

Coin = tuple[int, ...]
"""A replacement for a transcript's first face, which may be a coin toss.

If the transcript starts with the face `n`, then `coin[n - 1]` is fed instead.
"""
_AS_WRITTEN: Coin = (1, 2, 3, 4, 5, 6)
# A program may toss a coin by testing whether a draw is low or high, or whether it is odd or even,
# and either side may mean "you start". The faces 1 and 6 give opposite sides under both tests.
_OTHER_COINS: Sequence[Coin] = (
    (6, 6, 6, 1, 1, 1),
    (1, 1, 1, 6, 6, 6),
    (6, 1, 6, 1, 6, 1),
    (1, 6, 1, 6, 1, 6),
)


def _numbers_shown(attempt: Attempt) -> list[Decimal]:
    """Return all the numbers that were printed in an attempt."""
    lines = [line for output in attempt.outputs for line in output]
    return [number.value for number in numbers_in(sentences_of(lines))]


def _draws(feed: Feed) -> list[int]:
    """Return the random numbers that give a feed's faces."""
    faces = with_spares_as(1, feed.faces)
    if not feed.is_off_centre:
        return list(draws_for(faces))
    places = cycle(_OFF_CENTRE)
    return [draw for face in faces for draw in draws_for([face], next(places))]


class CachedRunner:
    """Runs one program through transcripts, and caches the runs so that none is made twice."""

    def __init__(self, program: "Program", answers: Mapping[str, str], fits: Comparison) -> None:
        """Prepare to run `program`. `answers` and `fits` are as `next_reply` describes them."""
        self._program = program
        self._answers = answers
        self._fits = fits
        self._attempts: dict[tuple[object, ...], Attempt] = {}

    def _plan(self, feed: Feed) -> RunPlan:
        """Return the plan for one run: how to answer, which dice to feed, and the output limit."""
        expected = sum(len(line) for step in feed.transcript.steps for line in step.expected)
        return RunPlan(
            partial(next_reply, feed, self._answers, self._fits),
            _draws(feed),
            most_output=max(_MOST_OUTPUT, _TIMES_THE_MODELS * expected),
            notes_ranges=True,
        )

    def _run_all(self, plans: Sequence[RunPlan]) -> list[Run]:
        """Make a run for each plan, and cut the timeout if the program seems always to hang.

        If the first few runs all time out, the rest get at most half of the usual timeout, and less
        if there are many. One hanging program then cannot hold up a whole class.
        """
        runs = self._program.run_all(plans[:_FIRST_RUNS])
        rest = plans[_FIRST_RUNS:]
        if rest and all(run.is_out_of_time for run in runs):
            share = self._program.timeout / 2 * min(1, _FIRST_RUNS / len(rest))
            rest = [plan._replace(timeout=share) for plan in rest]
        return runs + self._program.run_all(rest)

    def attempts(self, feeds: Sequence[Feed]) -> list[Attempt]:
        """Return an unjudged attempt for each feed, running only the feeds that are not cached."""
        keys = [
            (feed.transcript.path, feed.faces, feed.skips_pauses, feed.is_off_centre)
            for feed in feeds
        ]
        new = {
            key: feed for key, feed in zip(keys, feeds, strict=True) if key not in self._attempts
        }
        runs = self._run_all(list(map(self._plan, new.values())))
        for (key, feed), run in zip(new.items(), runs, strict=True):
            self._attempts[key] = Attempt(feed, run, outputs_of(run))
        return [self._attempts[key] for key in keys]

    def shows_other_dice(self, attempt: Attempt, also_later: bool = False) -> bool:
        """Whether the program's output depends on dice that the model never threw.

        The run is repeated with different values for the spare faces. If the printed numbers
        change, the program did not discard those faces but played with them.

        Args:
            attempt: The run to repeat.
            also_later: Whether to change the faces drawn after the transcript's last face too.
        """
        fed = attempt.feed.faces
        later = attempt.run.faces[len(fed) :] if also_later else b""
        if SPARE not in fed and not later:
            return False
        other_faces = (*with_spares_as(2, fed), *(face % 6 + 1 for face in later))
        (again,) = self.attempts([attempt.feed._replace(faces=other_faces)])
        return _numbers_shown(again) != _numbers_shown(attempt)


class Judge(Protocol):
    """Finds the differences between attempts and their transcripts."""

    def alone(self, attempt: Attempt) -> Attempt:
        """Return the attempt with the differences that can be found without the other attempts."""

    def together(self, attempts: Sequence[Attempt]) -> list[Attempt]:
        """Return the attempts after the checks that need every transcript."""


def _with_pauses_skipped(attempt: Attempt) -> Iterator[Feed]:
    """Yield a feed that skips pauses, if a "Press Enter" used up an answer in this attempt."""
    replies = attempt.run.replies
    if any(is_pause(reply.question) and reply.topic != "pause" for reply in replies):
        yield attempt.feed._replace(skips_pauses=True)


def _with_wasted_draws(attempt: Attempt) -> Iterator[Feed]:
    """Yield feeds with other opening faces, in case draws are wasted before the first question.

    There are none if the first step passed with the right number of draws, or if the program had to
    be stopped before it read any answer.
    """
    due = len(attempt.transcript.steps[0].faces)
    passed_first_step = attempt.progress[0] > 0
    opened_rightly = passed_first_step and attempt.drawn_by(0) == due
    never_got_going = attempt.was_stopped and not attempt.answered
    if not opened_rightly and not never_got_going:
        faces = attempt.feed.faces
        for opening in other_openings(faces[:due], attempt.drawn_by(0)):
            yield attempt.feed._replace(faces=(*opening, *faces[due:]))


def _is_better(runner: CachedRunner, retry: Attempt, best: Attempt) -> bool:
    """Whether a retry should replace the best attempt so far.

    The retry must get further through the transcript. If it still fails, its output must not depend
    on a spare face, or the report would show dice that are not in the transcript.
    Skipping pauses need only get as far, since a pause is never the fault to report.
    """
    starts_skipping = retry.feed.skips_pauses and not best.feed.skips_pauses
    if retry.progress < best.progress or (retry.progress == best.progress and not starts_skipping):
        return False
    return retry.difference is None or not runner.shows_other_dice(retry)


def _best_attempts(
    runner: CachedRunner,
    judge_alone: Callable[[Attempt], Attempt],
    transcripts: Sequence[Transcript],
    coin: Coin,
) -> list[Attempt]:
    """Run each transcript, retry the ones that fail, and return the best attempt at each.

    Args:
        runner: Runs the program.
        judge_alone: Fills in the differences of one attempt.
        transcripts: The transcripts to run.
        coin: Replaces the first face of each transcript.
    """
    feeds = [
        Feed(each, (*(coin[face - 1] for face in each.faces[:1]), *each.faces[1:]))
        for each in transcripts
    ]
    best = list(map(judge_alone, runner.attempts(feeds)))
    for other_feeds in (_with_pauses_skipped, _with_wasted_draws):
        untried = [list(other_feeds(attempt)) for attempt in best]
        # Each round tries one more feed for every transcript that still fails.
        while places := [at for at, each in enumerate(best) if each.difference and untried[at]]:
            retries = runner.attempts([untried[at].pop(0) for at in places])
            for at, retry in zip(places, map(judge_alone, retries), strict=True):
                if retry.was_stopped:
                    untried[at].clear()
                elif _is_better(runner, retry, best[at]):
                    best[at] = retry
    return best


def _words_in(outputs: Iterable[Sequence[str]]) -> list[str]:
    """Return all the words in the output of some steps, in order."""
    sentences = sentences_of([line for lines in outputs for line in lines])
    return [word for sentence in sentences for word in sentence.words]


def _only_swaps_names(new: Attempt, old: Attempt) -> bool:
    """Whether changing the coin only swaps the players' names, away from the model's order.

    This looks at the first word that differs between the two attempts. It is a swap if the model
    uses both words, and uses the old one first: "Ann starts" has become "Bob starts".

    Such a coin is refused. Where both players play alike, a program that wrongly names the loser as
    the winner would pass if the other player started.
    """
    by_model = _words_in(step.expected for step in old.transcript.steps)
    for now, before in zip(_words_in(new.outputs), _words_in(old.outputs), strict=False):
        if now != before:
            return now in by_model and before in by_model[: by_model.index(now)]
    return False


def _suits_better(new: Sequence[Attempt], old: Sequence[Attempt]) -> bool:
    """Whether the attempts with a new coin should replace the old attempts.

    The new coin must fix at least one transcript, break none, and do more than swap the names.
    """
    pairs = [(now, was) for now, was in zip(new, old, strict=True) if now.outputs != was.outputs]
    if any(now.difference and not before.difference for now, before in pairs):
        return False
    if all(_only_swaps_names(now, before) for now, before in pairs):
        return False
    return any(before.difference and not now.difference for now, before in pairs)


def play(runner: CachedRunner, judge: Judge, transcripts: Sequence[Transcript]) -> list[Attempt]:
    """Return the program's best attempt at each transcript.

    If any transcript fails, the other ways to read a coin toss are tried. The same way must be used
    for every transcript, since a program tosses its coin with the same code each time.
    """
    best = judge.together(_best_attempts(runner, judge.alone, transcripts, _AS_WRITTEN))
    for coin in _OTHER_COINS:
        worst = min(best, key=lambda attempt: (attempt.difference is None, attempt.progress))
        if worst.difference is None or any(attempt.was_stopped for attempt in best):
            break
        # Most exercises have no coin toss, so try the worst transcript before rerunning them all.
        (trial,) = _best_attempts(runner, judge.alone, [worst.transcript], coin)
        if trial.was_stopped:
            break
        if trial.progress > worst.progress:
            other = judge.together(_best_attempts(runner, judge.alone, transcripts, coin))
            best = other if _suits_better(other, best) else best
    return best
