"""Sets a program's stretches beside the model's, and finds the numbers that are missing there.

A fact may stand among any other numbers. Two guards keep one of those from standing in for it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from diceshell.checker.transcripts.attempt import Attempt, Difference
from diceshell.checker.transcripts.by_lines import quote, stretch_fits
from diceshell.checker.transcripts.comparing import has_same_words
from diceshell.checker.transcripts.facts import Passage, agree, showing
from diceshell.checker.transcripts.sentences import (
    Blank,
    Number,
    Sentence,
    unvarying,
    values_by_blank,
)

_MOSTLY = 0.75


class Scene(NamedTuple):
    """One stretch of an attempt, beside the model's passage.

    Attributes:
        numbers: The printed numbers that may show a fact.
    """

    attempt: Attempt
    stretch: int
    passage: Passage
    sentences: list[Sentence]
    numbers: list[Number]

    @property
    def is_last(self) -> bool:
        """Whether it comes after the transcript's last answer."""
        return self.stretch == len(self.attempt.transcript.answers)

    @property
    def has_same_words(self) -> bool:
        """Whether it would pass under `words`."""
        return stretch_fits(has_same_words, self.attempt, self.stretch)

    @property
    def shown(self) -> list[Number]:
        """The printed number for each fact, up to the first that is missing."""
        return list(showing(self.passage.facts, self.numbers))

    @property
    def has_facts(self) -> bool:
        """Whether all of the passage's facts are shown."""
        return len(self.shown) == len(self.passage.facts)


def missing_fact(scene: Scene) -> Difference | None:
    """Return the difference at the first fact that a scene does not show."""
    if scene.has_facts or scene.has_same_words:
        return None
    shown = scene.shown
    fact = scene.passage.facts[len(shown)]
    sentence = scene.passage.sentences[fact.sentence]
    at = scene.sentences[shown[-1].sentence].line if shown else 0
    message = f"it does not show the {fact.value} of {quote(sentence.text)}, or not in its place"
    return Difference(scene.stretch, sentence.line, at, message, sentence.shape)


def _strays(scenes: Sequence[Scene]) -> set[Blank]:
    """Return the program's blanks that never vary, and are seldom a fact where it prints them.

    The 10 of "You have 6 of 10 points" must not stand in for a total of 10. The 1 of
    "Oh no, a 1!" never varies either, but the model shows a 1 whenever that is printed.
    """
    fixed = unvarying(scene.numbers for scene in scenes)
    printed: Counter[Blank] = Counter()
    needed: Counter[Blank] = Counter()
    for scene in scenes:
        for number in scene.numbers:
            if number.blank in fixed:
                printed[number.blank] += 1
                facts = scene.passage.facts
                needed[number.blank] += any(agree(fact, number) for fact in facts)
    return {blank for blank in fixed if 2 * needed[blank] < printed[blank]}


def without_strays(scenes: Sequence[Scene]) -> list[Scene]:
    """Return the scenes without the printed numbers that are only wording."""
    strays = _strays(scenes)
    return [
        scene._replace(numbers=[number for number in scene.numbers if number.blank not in strays])
        for scene in scenes
    ]


def _values_in(blank: Blank, numbers: Sequence[Number]) -> set[Decimal]:
    return {number.value for number in numbers if number.blank == blank}


def _usual_blank(of_model: Blank, scenes: Sequence[Scene]) -> Blank | None:
    """Return the program's blank that is printed in all these scenes, and mostly shows the fact."""
    everywhere = set.intersection(*({each.blank for each in scene.numbers} for scene in scenes))

    def hits(blank: Blank) -> int:
        return sum(
            _values_in(of_model, scene.passage.facts) <= _values_in(blank, scene.numbers)
            for scene in scenes
        )

    usual = max(sorted(everywhere), key=hits, default=None)
    return usual if usual and hits(usual) >= _MOSTLY * len(scenes) else None


def lucky_facts(scenes: Sequence[Scene]) -> Iterator[tuple[Scene, Difference]]:
    """Yield each scene that shows a fact only by luck, with a wrong number in its usual place.

    A program shows the score after "Score:". If that should be 0, then "Turn total: 0. Score: 15"
    does have a 0, but the 15 gives the mistake away.
    """
    scenes_with: defaultdict[Blank, list[Scene]] = defaultdict(list)
    for scene in scenes:
        for blank in values_by_blank(scene.passage.facts):
            scenes_with[blank].append(scene)
    for of_model, with_it in scenes_with.items():
        usual = _usual_blank(of_model, with_it)
        for scene in with_it:
            facts = scene.passage.facts
            in_place = [number for number in scene.numbers if number.blank == usual]
            lacking = [
                fact
                for fact in facts
                if fact.blank == of_model and not any(agree(fact, each) for each in in_place)
            ]
            foreign = [each for each in in_place if not any(agree(fact, each) for fact in facts)]
            if lacking and foreign and not scene.has_same_words:
                yield scene, _wrong_figure(scene, lacking[0], foreign[0])


def _wrong_figure(scene: Scene, fact: Number, number: Number) -> Difference:
    """Return the difference where a printed number stands in the place of a fact."""
    expected = scene.passage.sentences[fact.sentence]
    printed = scene.sentences[number.sentence]
    message = f"printed {quote(printed.text)} where the model has {quote(expected.text)}"
    return Difference(scene.stretch, expected.line, printed.line, message, expected.shape)
