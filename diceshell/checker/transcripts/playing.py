"""Runs a program through transcripts, and makes up for how it happens to draw its dice."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

from diceshell.checker.running.draws import SPARE, draws_for, other_openings, with_spares_as
from diceshell.checker.running.run import ENOUGH, PUZZLED, Plan, Reply, Run
from diceshell.checker.transcripts.attempt import Attempt, outputs_of
from diceshell.checker.transcripts.by_lines import expected_and_printed
from diceshell.checker.transcripts.comparing import Comparison, printed_lines
from diceshell.checker.transcripts.format import Transcript
from diceshell.checker.transcripts.sentences import numbers_in, sentences_of

if TYPE_CHECKING:
    from diceshell.checker.running.program import Program

_LAST_ENTER = Reply("", "typed", is_guess=True)

Coin = tuple[int, ...]
"""For each face from 1 to 6, the face to feed in its place as a transcript's first draw."""
_AS_WRITTEN: Coin = (1, 2, 3, 4, 5, 6)
# A coin is made of a draw's size or of its remainder, and either side may mean "you start".
# The faces 1 and 6 give opposite sides however it is made.
_OTHER_COINS: Sequence[Coin] = (
    (6, 6, 6, 1, 1, 1),
    (1, 1, 1, 6, 6, 6),
    (6, 1, 6, 1, 6, 1),
    (1, 6, 1, 6, 1, 6),
)


def type_answers(transcript: Transcript, run: Run) -> Reply:
    """Type the transcript's answers in turn. A question after the last one ends the run."""
    answers = transcript.answers
    return Reply(answers[len(run.replies)], "typed") if len(run.replies) < len(answers) else PUZZLED


def _respond(transcript: Transcript, fits: Comparison, run: Run) -> Reply:
    """Type the answers. Then press Enter once if the program must end, or stop it if not."""
    if len(run.replies) != len(transcript.answers):
        return type_answers(transcript, run)
    if transcript.must_exit:
        return _LAST_ENTER
    printed = printed_lines(run.since_answer)
    return ENOUGH if fits(*expected_and_printed(transcript, len(run.replies), printed)) else PUZZLED


class Feed(NamedTuple):
    """A transcript, and the faces to run it with."""

    transcript: Transcript
    faces: Sequence[int]


def numbers_shown(attempt: Attempt) -> list[Decimal]:
    """Return all the numbers that were printed in an attempt."""
    lines = [line for output in attempt.outputs for line in output]
    return [number.value for number in numbers_in(sentences_of(lines))]


class Stage:
    """Runs one program, and remembers each run, so that a second opinion needs few new ones.

    Attributes:
        fits: Says when a program that need not end has printed enough.
    """

    def __init__(self, program: "Program", fits: Comparison) -> None:
        self._program = program
        self._fits = fits
        self._attempts: dict[tuple[Path, tuple[int, ...]], Attempt] = {}

    def _plan(self, feed: Feed) -> Plan:
        draws = list(draws_for(with_spares_as(1, feed.faces)))
        return Plan(partial(_respond, feed.transcript, self._fits), draws)

    def attempts(self, feeds: Sequence[Feed]) -> list[Attempt]:
        """Return an attempt for each feed, not yet judged."""
        keys = [(feed.transcript.path, tuple(feed.faces)) for feed in feeds]
        new = {
            key: feed for key, feed in zip(keys, feeds, strict=True) if key not in self._attempts
        }
        runs = self._program.try_all(list(map(self._plan, new.values())))
        for (key, (transcript, faces)), run in zip(new.items(), runs, strict=True):
            self._attempts[key] = Attempt(
                transcript, tuple(faces), run, outputs_of(run, transcript)
            )
        return [self._attempts[key] for key in keys]

    def shows_other_dice(self, attempt: Attempt, also_later: bool = False) -> bool:
        """Whether a run's numbers change with its spare faces, and so they were not wasted.

        With `also_later`, the same goes for what it drew after the transcript's last face.
        """
        later = attempt.run.faces[len(attempt.fed) :] if also_later else b""
        if SPARE not in attempt.fed and not later:
            return False
        other_faces = [*with_spares_as(2, attempt.fed), *(face % 6 + 1 for face in later)]
        (again,) = self.attempts([Feed(attempt.transcript, other_faces)])
        return numbers_shown(again) != numbers_shown(attempt)


class Judge(Protocol):
    """Finds where attempts go wrong."""

    def alone(self, attempt: Attempt) -> Attempt:
        """Return an attempt with the first difference that shows in it alone."""

    def together(self, attempts: Sequence[Attempt]) -> list[Attempt]:
        """Return attempts that were judged alone, with what shows only in all of them at once."""


def _other_feeds(first: Attempt) -> Iterator[Feed]:
    """Yield the feeds that may suit a program which wastes draws before its first question."""
    if first.difference is None:
        return
    due = len(first.transcript.stretches[0].faces)
    opened_rightly = first.difference.stretch > 0 and first.drawn_by(0) == due
    never_got_going = not first.run.replies and first.run.ending in ("stopped", "slow")
    if not opened_rightly and not never_got_going:
        for opening in other_openings(first.fed[:due], first.drawn_by(0)):
            yield Feed(first.transcript, [*opening, *first.fed[due:]])


def _is_better(stage: Stage, retry: Attempt, best: Attempt) -> bool:
    """Whether a retry gets further. One that fails must not show the student any spare face."""
    if retry.progress <= best.progress:
        return False
    return retry.difference is None or not stage.shows_other_dice(retry)


def _best_attempts(
    stage: Stage, judge: Callable[[Attempt], Attempt], transcripts: Sequence[Transcript], coin: Coin
) -> list[Attempt]:
    """Return the best attempt at each transcript, with its first face changed by `coin`."""
    feeds = [
        Feed(each, [*(coin[face - 1] for face in each.faces[:1]), *each.faces[1:]])
        for each in transcripts
    ]
    best = list(map(judge, stage.attempts(feeds)))
    untried = [list(_other_feeds(attempt)) for attempt in best]
    # Each round tries one more feed for every transcript that still fails.
    while places := [at for at, each in enumerate(best) if each.difference and untried[at]]:
        retries = stage.attempts([untried[at].pop(0) for at in places])
        for at, retry in zip(places, map(judge, retries), strict=True):
            if _is_better(stage, retry, best[at]):
                best[at] = retry
    return best


def _words_in(passages: Iterable[Sequence[str]]) -> list[str]:
    sentences = sentences_of([line for lines in passages for line in lines])
    return [word for sentence in sentences for word in sentence.words]


def _changes_to_the_wrong_name(new: Attempt, old: Attempt) -> bool:
    """Whether another coin makes "Bob starts" of "Ann starts", though the model names Ann first.

    Between equal players, such a coin would hide that the program names the loser as the winner.
    """
    by_model = _words_in(stretch.expected for stretch in old.transcript.stretches)
    for now, before in zip(_words_in(new.outputs), _words_in(old.outputs), strict=False):
        if now != before:
            return now in by_model and before in by_model[: by_model.index(now)]
    return False


def _suits_better(new: Sequence[Attempt], old: Sequence[Attempt]) -> bool:
    """Whether another coin gets further in most transcripts that it changes, and spoils none."""
    pairs = [(now, was) for now, was in zip(new, old, strict=True) if now.outputs != was.outputs]
    if any(now.difference and not before.difference for now, before in pairs):
        return False
    if all(_changes_to_the_wrong_name(now, before) for now, before in pairs):
        return False
    further = sum(now.progress > before.progress for now, before in pairs)
    return further > sum(now.progress < before.progress for now, before in pairs)


def play(stage: Stage, judge: Judge, transcripts: Sequence[Transcript]) -> list[Attempt]:
    """Return the program's best attempt at each transcript, all with the same coin."""
    best = judge.together(_best_attempts(stage, judge.alone, transcripts, _AS_WRITTEN))
    for coin in _OTHER_COINS:
        worst = min(best, key=lambda attempt: (attempt.difference is None, attempt.progress))
        if worst.difference is None or worst.run.ending in ("stopped", "slow"):
            break
        # Most exercises have no coin, and one transcript is enough to see that.
        (trial,) = _best_attempts(stage, judge.alone, [worst.transcript], coin)
        if trial.progress > worst.progress:
            other = judge.together(_best_attempts(stage, judge.alone, transcripts, coin))
            best = other if _suits_better(other, best) else best
    return best
