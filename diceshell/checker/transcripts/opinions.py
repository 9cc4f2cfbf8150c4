"""Second opinions on a program that fails: whether a person should look, and what may be wrong.

Each rests on something that was tried. None is a guess from the number of draws alone.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from pathlib import Path

from diceshell.checker.running.draws import RANGE, SPARE, draws_for, face_of
from diceshell.checker.transcripts.attempt import Attempt, trouble_at_difference, trouble_in
from diceshell.checker.transcripts.by_facts import FactsJudge
from diceshell.checker.transcripts.facts import last_shape
from diceshell.checker.transcripts.format import Transcript
from diceshell.checker.transcripts.playing import Feed, Stage, numbers_shown
from diceshell.checker.transcripts.scenes import Scene
from diceshell.checker.transcripts.sentences import Blank, unvarying

_WRONG_RANGES = ((0, 5), (0, 6), (1, 5), (1, 7), (2, 7), (2, 6))
# So many draws at the start may be a coin, or may be wasted.
_MOST_UNSHOWN = 2
_MOST_DRAWS_TRIED = 60
_PAUSE = re.compile(r"(?:press|hit) (?:enter|return|any key)")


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
        # A right die may show its faces in another order.
        if all(
            Counter(map(face_of, draws[unshown:])) <= Counter(map(int, shown))
            for draws, shown in runs
        ):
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
    """Return the blanks that mostly show a figure of the program's own, such as a count of throws.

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


def pauses_for_a_key(judge: FactsJudge, failures: Sequence[Attempt]) -> bool:
    """Whether a transcript fails because of a "Press Enter" that comes before the model's facts."""
    for scene in judge.scenes(failures):
        is_stuck = scene.stretch == scene.attempt.progress[0] and not scene.has_facts
        by_model = " ".join(sentence.shape for sentence in scene.passage.sentences)
        if is_stuck and _PAUSE.search(last_shape(scene.sentences)) and "enter" not in by_model:
            return True
    return False


def only_runs_out_of_time(failures: Sequence[Attempt]) -> bool:
    """Whether every failure is of a program that was still printing, or had printed all it must."""

    def is_only_late(attempt: Attempt) -> bool:
        stretches = attempt.transcript.stretches
        has_shown_all = attempt.progress == (len(stretches) - 1, len(stretches[-1].expected))
        is_slow = attempt.run.ending == "slow" and bool(trouble_at_difference(attempt))
        return attempt.run.is_out_of_time and (is_slow or has_shown_all)

    return all(map(is_only_late, failures))


def _swapped(transcript: Transcript) -> Iterator[list[int]]:
    """Yield a transcript's faces with each pair swapped, and with each stretch's reversed."""
    by_stretch = [stretch.faces for stretch in transcript.stretches]
    pairs = [faces[at : at + 2] for faces in by_stretch for at in range(0, len(faces), 2)]
    for groups in (pairs, by_stretch):
        yield [face for group in groups for face in reversed(group)]


def _among_spares(stage: Stage, transcript: Transcript) -> list[int]:
    """Return a transcript's faces with a spare one at each draw that changes no number.

    A program makes such draws for a remark, for the length of a pause, or as it makes a die.
    """
    faces = transcript.faces
    place = 0
    while place < min(len(faces), _MOST_DRAWS_TRIED):
        turned_over = [*faces[:place], 7 - faces[place], *faces[place + 1 :]]
        one, other = stage.attempts([Feed(transcript, faces), Feed(transcript, turned_over)])
        if place >= len(one.run.faces) or trouble_in(one.run):
            break
        if numbers_shown(one) == numbers_shown(other):
            faces.insert(place, SPARE)
        place += 1
    return faces


def passed_in_another_order(
    stage: Stage, judge: FactsJudge, failures: Sequence[Attempt]
) -> Transcript | None:
    """Return a failing transcript that passes once its dice are fed in another way."""
    by_length = sorted(failures, key=lambda attempt: len(attempt.transcript.faces))
    shortest = by_length[0].transcript
    feeds = [Feed(shortest, faces) for faces in _swapped(shortest) if faces != shortest.faces]
    draws_more = [each.transcript for each in by_length if each.surplus_by(each.progress[0]) > 0]
    feeds += [Feed(each, _among_spares(stage, each)) for each in draws_more[:1]]
    for retry in map(judge.alone, stage.attempts(feeds)):
        if retry.difference is None and list(retry.fed) != retry.transcript.faces:
            return retry.transcript
    return None
