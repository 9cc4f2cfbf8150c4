"""Second opinions on a program that fails: whether a person should look, and what may be wrong.

Each rests on something that was tried. None is a guess from the number of draws alone.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import chain
from pathlib import Path

from diceshell.checker.running.draws import RANGE, SPARE, draws_for
from diceshell.checker.transcripts.attempt import Attempt, trouble_in
from diceshell.checker.transcripts.by_facts import FactsJudge
from diceshell.checker.transcripts.playing import Feed, Stage
from diceshell.checker.transcripts.scenes import Scene
from diceshell.checker.transcripts.sentences import Blank, unvarying

_WRONG_RANGES = ((0, 5), (0, 6), (1, 5), (1, 7), (2, 7), (2, 6))
# So many draws at the start may be a coin, or may be wasted.
_MOST_UNSHOWN = 2
_MOST_REORDERINGS = 60


def _is_among(wanted: Sequence[int], shown: Sequence[Decimal]) -> bool:
    """Whether the wanted numbers are among those shown, in the same order."""
    rest = iter(shown)
    return all(Decimal(number) in rest for number in wanted)


def wrong_range(judge: FactsJudge, attempts: Sequence[Attempt]) -> str:
    """Name the ranges of a wrong die that fit all the faces shown, unless a right die does."""
    scenes = judge.scenes(attempts)
    # For each run: its draws, and the numbers that it printed.
    runs = [
        (
            list(draws_for(attempt.run.faces[: attempt.drawn_by(len(attempt.outputs) - 1)])),
            [each.value for scene in scenes if scene.attempt is attempt for each in scene.numbers],
        )
        for attempt in attempts
    ]

    def fits(low: int, high: int, unshown: int) -> bool:
        sides = high - low + 1
        by_scaling = [
            ([low + draw * sides // RANGE for draw in draws], shown) for draws, shown in runs
        ]
        by_remainder = [([low + draw % sides for draw in draws], shown) for draws, shown in runs]
        return any(
            all(_is_among(faces[unshown:], shown) for faces, shown in way)
            for way in (by_scaling, by_remainder)
        )

    for unshown in range(_MOST_UNSHOWN + 1):
        if fits(1, 6, unshown):
            break
        if ranges := [
            f"{low} to {high}" for low, high in _WRONG_RANGES if fits(low, high, unshown)
        ]:
            return " or ".join(ranges)
    return ""


def fails_before_any_rule(judge: FactsJudge, attempts: Sequence[Attempt]) -> bool:
    """Whether every transcript fails before the program has shown a line about a throw."""

    def first_throw(attempt: Attempt) -> tuple[int, int]:
        stretches = attempt.transcript.stretches
        has_thrown = False
        for at, passage in enumerate(judge.passages[attempt.transcript.path]):
            has_thrown |= bool(stretches[at].faces)
            if has_thrown and passage.facts:
                return at, passage.sentences[passage.facts[0].sentence].line
        return 0, 0

    return all(attempt.progress <= first_throw(attempt) for attempt in attempts)


def _own_figures(scenes: Sequence[Scene]) -> set[Blank]:
    """Return the blanks that mostly hold a figure of the program's own, such as a count of throws.

    That is judged only where all the facts are shown.
    """
    facts: defaultdict[Path, set[Decimal]] = defaultdict(set)
    for scene in scenes:
        facts[scene.attempt.transcript.path].update(fact.value for fact in scene.passage.facts)
    balance: Counter[Blank] = Counter()
    for scene in (scene for scene in scenes if scene.has_facts):
        for number in scene.numbers:
            is_fact = number.value in facts[scene.attempt.transcript.path]
            balance[number.blank] += -1 if is_fact else 1
    return {blank for blank, count in balance.items() if count > 0}


def only_arranges_figures_otherwise(judge: FactsJudge, attempts: Sequence[Attempt]) -> bool:
    """Whether the program plays as the model does, and only omits figures or reorders them."""
    scenes = judge.scenes(attempts)
    harmless = unvarying(scene.numbers for scene in scenes) | _own_figures(scenes)

    def has_a_wrong_figure(scene: Scene) -> bool:
        # "You lose 6" may be shown as -6.
        facts = Counter(abs(fact.value) for fact in scene.passage.facts)
        printed = Counter(abs(each.value) for each in scene.numbers)
        figures = Counter(abs(each.value) for each in scene.numbers if each.blank not in harmless)
        return not (facts <= printed or figures <= facts)

    lacking = [scene for scene in scenes if not scene.has_facts]
    if not lacking or any(map(has_a_wrong_figure, lacking)):
        return False
    if any(each.surplus_by(len(each.outputs) - 1) or judge.wrong_course(each) for each in attempts):
        return False
    return not any(judge.wrong_outcomes([scene for scene in scenes if scene.has_facts]))


def _reorderings(faces: Sequence[int], has_drawn_more: bool) -> Iterator[list[int]]:
    """Yield other ways in which a right program may draw the faces of one stretch."""
    pairs = [faces[at : at + 2] for at in range(0, len(faces), 2)]
    if has_drawn_more:
        # It makes new dice, which throw once: for each turn, each die or each pair.
        yield [SPARE, *faces]
        yield [SPARE, SPARE, *faces]
        yield [each for face in faces for each in (SPARE, face)]
        yield [each for pair in pairs for each in (SPARE, SPARE, *pair)]
    # C may work out a call's arguments from right to left.
    yield [face for pair in pairs for face in reversed(pair)]
    yield list(reversed(faces))


def passes_in_another_order(stage: Stage, judge: FactsJudge, attempt: Attempt) -> bool:
    """Whether some other order of a transcript's dice makes the program show all of its facts."""
    transcript = attempt.transcript
    feeds = [list(stretch.faces) for stretch in transcript.stretches]
    (plain,) = stage.attempts([Feed(transcript, transcript.faces)])
    best = judge.alone(plain)
    tries = 0
    while best.difference and tries < _MOST_REORDERINGS and not trouble_in(best.run):
        stuck = best.difference.stretch
        has_drawn_more = best.drawn_by(stuck) > sum(map(len, feeds[: stuck + 1]))
        for faces in _reorderings(feeds[stuck], has_drawn_more):
            tries += 1
            other = [*feeds[:stuck], faces, *feeds[stuck + 1 :]]
            (retry,) = map(judge.alone, stage.attempts([Feed(transcript, list(chain(*other)))]))
            if retry.progress[0] > stuck:
                best, feeds = retry, other
                break
        else:
            return False
    return tries > 0 and best.difference is None
