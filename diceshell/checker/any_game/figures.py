"""Compares the numbers that a program prints with the model's facts.

A fact may stand among any other numbers, as long as the facts keep their order. Two guards keep
one of those other numbers from standing in for a fact that is really wrong.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from difflib import SequenceMatcher
from functools import cached_property
from itertools import count, takewhile

from diceshell.checker.any_game.attempt import Attempt, Difference
from diceshell.checker.any_game.by_lines import quote, step_fits
from diceshell.checker.any_game.comparing import NUMBER, has_same_words
from diceshell.checker.any_game.facts import ExpectedStep, agree, showing
from diceshell.checker.any_game.sentences import (
    Blank,
    Number,
    Sentence,
    numbers_in,
    unvarying,
    values_by_blank,
)
from diceshell.transcript.format import ANY_TEXT

_MOSTLY = 0.75
_MOST_ALIGNED = 500


@dataclass(frozen=True, eq=False)
class StepComparison:
    """One step of an attempt, beside what the model printed there.

    Attributes:
        place: Which of the transcript's steps it is, from 0.
        sentences: What the program printed.
        numbers: The printed numbers that may show a fact.
        left_out: A figure of the model's that this program seems never to show, if there is one.
    """

    attempt: Attempt
    place: int
    expected: ExpectedStep
    sentences: list[Sentence]
    numbers: list[Number]
    left_out: Blank | None = None

    @property
    def is_last(self) -> bool:
        """Whether it comes after the transcript's last answer."""
        return self.place == len(self.attempt.transcript.answers)

    @cached_property
    def has_same_words(self) -> bool:
        """Whether it would pass under `words`."""
        return step_fits(has_same_words, self.attempt, self.place)

    def all_shown_but(self, blank: Blank | None) -> dict[Number, Number] | None:
        """Pair each fact but those in `blank` with a printed number. None if one is missing."""
        facts = [fact for fact in self.expected.facts if fact.blank != blank]
        shown = list(showing(facts, self.numbers))
        return dict(zip(facts, shown, strict=True)) if len(shown) == len(facts) else None

    @cached_property
    def shown(self) -> dict[Number, Number]:
        """The printed number for each fact that has one, in their order."""
        for blank in (None, self.left_out):
            if (pairs := self.all_shown_but(blank)) is not None:
                return pairs
        facts, numbers = self.expected.facts[:_MOST_ALIGNED], self.numbers[:_MOST_ALIGNED]
        values = [[each.value for each in side] for side in (facts, numbers)]
        blocks = SequenceMatcher(None, values[0], values[1], autojunk=False).get_matching_blocks()
        return {facts[at + n]: numbers[to + n] for at, to, size in blocks for n in range(size)}

    @cached_property
    def missing(self) -> list[Number]:
        """The facts that the program does not show."""
        missing = [fact for fact in self.expected.facts if fact not in self.shown]
        return [] if missing and self.has_same_words else missing

    @property
    def unexplained(self) -> list[Number]:
        """The printed numbers that are none of the facts."""
        values = {fact.value for fact in self.expected.facts}
        return [number for number in numbers_in(self.sentences) if number.value not in values]

    def beside(self, fact: Number, number: Number) -> Difference:
        """Return the difference where a printed number stands in the place of a fact."""
        expected = self.expected.sentences[fact.sentence]
        printed = self.sentences[number.sentence]
        message = f"printed {quote(printed.text)} where the model has {quote(expected.text)}"
        essence = f"{number.value} for the {fact.value} of {expected.shape}"
        return Difference(self.place, expected.line, printed.line, message, expected.shape, essence)


Found = Iterator[tuple[StepComparison, Difference]]


def without_wording(steps: Sequence[StepComparison]) -> list[StepComparison]:
    """Drop the printed numbers that never vary, and are seldom a fact where they are printed.

    The 10 of "You have 6 of 10 points" must not stand in for a total of 10. The 1 of
    "Oh no, a 1!" never varies either, but the model shows a 1 whenever that is printed.
    """
    fixed = unvarying(step.numbers for step in steps)
    printed: Counter[Blank] = Counter()
    needed: Counter[Blank] = Counter()
    for step in steps:
        for number in step.numbers:
            if number.blank in fixed:
                printed[number.blank] += 1
                needed[number.blank] += any(agree(fact, number) for fact in step.expected.facts)
    wording = {blank for blank in fixed if 2 * needed[blank] < printed[blank]}
    return [
        replace(step, numbers=[number for number in step.numbers if number.blank not in wording])
        for step in steps
    ]


def figure_left_out(steps: Sequence[StepComparison]) -> Blank | None:
    """Return the model's figure that is all that the program lacks, most times that it is due.

    If the model prints "Throw 1: 1 1" and the program "1 1", only the other steps can tell which
    of the three is missing.
    """
    due: Counter[Blank] = Counter()
    alone_missing: Counter[Blank] = Counter()
    for step in steps:
        for blank in values_by_blank(step.expected.facts):
            due[blank] += 1
            alone_missing[blank] += bool(step.missing) and step.all_shown_but(blank) is not None
    for blank, times in alone_missing.most_common(1):
        if 2 * times > due[blank]:
            return blank
    return None


def _first_missing(step: StepComparison, instead: Sequence[Number]) -> Difference:
    """Return the difference at the first missing fact. `instead` may stand in its place."""
    fact = step.missing[0]
    sentence = step.expected.sentences[fact.sentence]
    earlier = takewhile(lambda each: each != fact, step.expected.facts)
    after = max((step.shown[each].sentence for each in earlier if each in step.shown), default=-1)
    in_place = [each for each in instead if each.sentence >= after]
    if in_place and fact.blank != step.left_out:
        return step.beside(fact, in_place[0])
    due = sum(agree(fact, each) for each in step.expected.facts)
    printed = sum(agree(fact, each) for each in step.numbers)
    what = f"the {fact.value} of {quote(sentence.text)}"
    if fact.blank == step.left_out or not printed:
        message = f"it does not show {what}"
    elif printed < due:
        message = f"it shows {fact.value} less often than the model does here, which has {what}"
    else:
        message = f"it shows {what}, but not in the model's order"
    # The mark goes on the line after the last figure that it does show.
    following = step.sentences[after + 1 :] or step.sentences[-1:]
    at = following[0].line if following else 0
    return Difference(step.place, sentence.line, at, message, sentence.shape, "")


def missing_figures(steps: Sequence[StepComparison]) -> Found:
    """Yield a difference for each step that lacks any facts.

    Its essence has what was printed instead, which tells a wrong total from one that is not shown.
    """
    wording = unvarying(numbers_in(step.sentences) for step in steps)
    own_figures = {each.blank for step in steps if not step.missing for each in step.unexplained}
    for step in steps:
        if not step.missing:
            continue
        due = {fact.blank for fact in step.missing}
        harmless = own_figures | (wording - due)
        instead = [each for each in step.unexplained if each.blank not in harmless]
        lacking = [f"the {fact.value} of {fact.blank.shape}" for fact in step.missing]
        essence = (
            f"lacks {', '.join(lacking)}; has {', '.join(str(each.value) for each in instead)}"
        )
        yield step, _first_missing(step, instead)._replace(essence=essence)


def _values_in(blank: Blank, numbers: Sequence[Number]) -> set[Decimal]:
    return {number.value for number in numbers if number.blank == blank}


def _usual_blank(of_model: Blank, steps: Sequence[StepComparison]) -> Blank | None:
    """Return the program's blank that is printed in all these steps, and mostly shows the fact."""
    everywhere = set.intersection(*({each.blank for each in step.numbers} for step in steps))

    def hits(blank: Blank) -> int:
        return sum(
            _values_in(of_model, step.expected.facts) <= _values_in(blank, step.numbers)
            for step in steps
        )

    usual = max(sorted(everywhere), key=hits, default=None)
    return usual if usual and hits(usual) >= _MOSTLY * len(steps) else None


def figures_shown_by_luck(steps: Sequence[StepComparison]) -> Found:
    """Yield each step that has a fact somewhere, but a wrong number in the fact's usual place.

    A program shows the score after "Score:". If that should be 0, then "Turn total: 0. Score: 15"
    does have a 0, but the 15 gives the mistake away.
    """
    steps_with: defaultdict[Blank, list[StepComparison]] = defaultdict(list)
    for step in steps:
        for blank in values_by_blank(step.expected.facts):
            steps_with[blank].append(step)
    for of_model, with_it in steps_with.items():
        usual = _usual_blank(of_model, with_it)
        for step in with_it:
            facts = step.expected.facts
            in_place = [number for number in step.numbers if number.blank == usual]
            lacking = [
                fact
                for fact in facts
                if fact.blank == of_model and not any(agree(fact, each) for each in in_place)
            ]
            foreign = [each for each in in_place if not any(agree(fact, each) for fact in facts)]
            if lacking and foreign and not step.has_same_words:
                yield step, step.beside(lacking[0], foreign[0])


def _label(number: Number, sentences: Sequence[Sentence]) -> set[str]:
    return sentences[number.sentence].label_at(number.blank.place)


def _is_other_label(printed: set[str], own: set[str], other: set[str]) -> bool:
    """Whether a printed label has the words that tell `other` from `own`, and none of `own`'s.

    With "Your total" and "Computer's total", that is so for "Computer".
    """
    telling = {word for word in other - own if len(word) > 1}
    return bool(telling) and telling <= printed and printed.isdisjoint(own - other)


def mislabelled_figures(steps: Sequence[StepComparison]) -> Found:
    """Yield each step in which a fact is shown only beside the label of another of the model's."""
    examples = {fact.blank: (fact, step) for step in steps for fact in step.expected.facts}
    labels = {
        blank: _label(fact, step.expected.sentences) for blank, (fact, step) in examples.items()
    }

    def has_other_label(number: Number, fact: Number, step: StepComparison) -> bool:
        """Whether a number stands beside the label of a figure with another value than the fact."""
        own = labels[fact.blank]
        # In "It took 5 hops with 2 sixes", the 2 has its own label behind it.
        next_word = step.sentences[number.sentence].tokens[number.blank.place + 1 :][:1]
        alike = {each.blank for each in step.expected.facts if agree(each, fact)}
        printed = _label(number, step.sentences)
        others = (labels[blank] for blank in labels.keys() - alike)
        return own.isdisjoint(next_word) and any(
            _is_other_label(printed, own, each) for each in others
        )

    for step in steps:
        for fact, number in step.shown.items():
            if number.blank == fact.blank or step.has_same_words:
                continue
            places = [each for each in step.numbers if agree(fact, each)]
            if all(has_other_label(each, fact, step) for each in places):
                difference = step.beside(fact, number)
                message = f"{difference.message}; its {fact.value} is beside another figure's label"
                yield step, difference._replace(message=message)
                break


def with_wildcard(sentence: Sentence, fact: Number) -> str:
    """Return a sentence of the model's with [..] in the place of one of its figures."""
    earlier = sum(isinstance(token, Decimal) for token in sentence.tokens[: fact.blank.place])
    places = count()
    return re.sub(
        NUMBER, lambda found: ANY_TEXT if next(places) == earlier else found[0], sentence.text
    )
