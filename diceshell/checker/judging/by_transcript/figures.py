"""Compares the numbers that a program prints with the model's facts.

A program must show the facts of each step in order, but may print any other numbers among them. So
an unrelated number could match a fact by chance, and hide a mistake. `without_wording` and
`figures_shown_by_luck` guard against that.

A *fact* is a number of the model's that every program must show. A *blank* is a number's slot in a
sentence, such as the # of "total #". The package's `__init__.py` defines the other terms.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from difflib import SequenceMatcher
from functools import cached_property
from itertools import count, takewhile

from diceshell.checker.judging.by_transcript.attempt import Attempt, Difference
from diceshell.checker.judging.by_transcript.by_lines import step_fits
from diceshell.checker.judging.by_transcript.comparing import (
    NUMBER,
    has_same_words,
    without_thousands_commas,
)
from diceshell.checker.judging.by_transcript.facts import ExpectedStep, agree, match_in_order
from diceshell.checker.judging.by_transcript.sentences import (
    Blank,
    Number,
    Sentence,
    numbers_in,
    unvarying,
    values_by_blank,
)
from diceshell.checker.running.lines import quote
from diceshell.transcript.format import ANY_TEXT

# A blank is a fact's usual position if it shows the fact in at least this share of the steps.
_MOSTLY = 0.75
# difflib is slow on long lists, so it aligns at most this many numbers of a step.
_MOST_ALIGNED = 500


@dataclass(frozen=True, eq=False)
class StepComparison:
    """One step of an attempt, paired with what the model printed in that step.

    Attributes:
        attempt: The attempt that the step belongs to.
        place: The index of the step in the transcript.
        expected: What the model printed.
        sentences: What the program printed.
        numbers: The printed numbers that may be matched with a fact.
        left_out: A blank of the model's that this program usually omits, if there is one. See
            `figure_left_out`.
    """

    attempt: Attempt
    place: int
    expected: ExpectedStep
    sentences: list[Sentence]
    numbers: list[Number]
    left_out: Blank | None = None

    @property
    def is_last(self) -> bool:
        """Whether this is the transcript's last step, which follows its last answer."""
        return self.place == len(self.attempt.transcript.answers)

    @cached_property
    def has_same_words(self) -> bool:
        """Whether the step would pass under `--match words`."""
        return step_fits(has_same_words, self.attempt, self.place)

    def all_shown_but(self, blank: Blank | None) -> dict[Number, Number] | None:
        """Pair the facts in order with printed numbers, ignoring any facts in `blank`.

        Return None if a fact cannot be paired. If `blank` is None, no fact is ignored.
        """
        facts = [fact for fact in self.expected.facts if fact.blank != blank]
        shown = list(match_in_order(facts, self.numbers))
        return dict(zip(facts, shown, strict=True)) if len(shown) == len(facts) else None

    @cached_property
    def shown(self) -> dict[Number, Number]:
        """A map from each fact that the program shows to the printed number that shows it.

        It is in the order of the facts. If some cannot be paired, even with `left_out` ignored,
        difflib aligns as many as it can.
        """
        for blank in (None, self.left_out):
            if (pairs := self.all_shown_but(blank)) is not None:
                return pairs
        facts, numbers = self.expected.facts[:_MOST_ALIGNED], self.numbers[:_MOST_ALIGNED]
        values = [[each.value for each in side] for side in (facts, numbers)]
        blocks = SequenceMatcher(None, values[0], values[1], autojunk=False).get_matching_blocks()
        return {facts[at + n]: numbers[to + n] for at, to, size in blocks for n in range(size)}

    @cached_property
    def missing(self) -> list[Number]:
        """The facts that the program does not show. A step in the model's words misses none."""
        missing = [fact for fact in self.expected.facts if fact not in self.shown]
        return [] if missing and self.has_same_words else missing

    @property
    def unexplained(self) -> list[Number]:
        """The printed numbers that do not equal any fact of this step."""
        values = {fact.value for fact in self.expected.facts}
        return [number for number in numbers_in(self.sentences) if number.value not in values]

    def mismatch(self, fact: Number, number: Number) -> Difference:
        """Return the difference for a program that printed `number` instead of `fact`."""
        expected = self.expected.sentences[fact.sentence]
        printed = self.sentences[number.sentence]
        message = f"printed {quote(printed.text)} where the model has {quote(expected.text)}"
        essence = f"{number.value} for the {fact.value} of {expected.shape}"
        return Difference(self.place, expected.line, printed.line, message, expected.shape, essence)


Found = Iterator[tuple[StepComparison, Difference]]
"""What a check yields: each difference, with the step in which it was found."""


def without_wording(steps: Sequence[StepComparison]) -> list[StepComparison]:
    """Return the steps without the printed numbers that are only part of the program's wording.

    A number is wording if it never varies, and it equals a fact less than half of the times that it
    is printed. The 10 of "You have 6 of 10 points" is dropped, so that it cannot match a total of
    10. The 1 of "Oh no, a 1!" never varies either, but it is kept, because the model shows a 1
    whenever that is printed.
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
    """Return the blank of the model's that the program usually omits, or None.

    A blank qualifies if it holds the only missing facts in more than half of the steps that have
    it. The steps vote, because one step can be ambiguous: if the model prints "Throw 1: 1 1" and
    the program prints "1 1", any of the three numbers could be the missing one.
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
    """Return the difference for the first fact that a step is missing.

    `instead` holds the printed numbers that may be a wrong value for the fact. If one comes at the
    right point, the message quotes it. Otherwise the message says that the fact is absent, shown
    too few times or out of order. The caller fills in the essence.
    """
    fact = step.missing[0]
    sentence = step.expected.sentences[fact.sentence]
    earlier = takewhile(lambda each: each != fact, step.expected.facts)
    after = max((step.shown[each].sentence for each in earlier if each in step.shown), default=-1)
    in_place = [each for each in instead if each.sentence >= after]
    if in_place and fact.blank != step.left_out:
        return step.mismatch(fact, in_place[0])
    due = sum(agree(fact, each) for each in step.expected.facts)
    printed = sum(agree(fact, each) for each in step.numbers)
    what = f"the {fact.value} of {quote(sentence.text)}"
    if fact.blank == step.left_out or not printed:
        message = f"it does not show {what}"
    elif printed < due:
        message = f"it shows {fact.value} less often than the model does here, which has {what}"
    else:
        message = f"it shows {what}, but not in the model's order"
    # Point at the sentence after the last earlier fact that the program does show.
    following = step.sentences[after + 1 :] or step.sentences[-1:]
    at = following[0].line if following else 0
    return Difference(step.place, sentence.line, at, message, sentence.shape, "")


def missing_figures(steps: Sequence[StepComparison]) -> Found:
    """Yield a difference for each step in which any fact is missing.

    The essence lists the numbers that were printed instead, so that a wrong total can be
    distinguished from a total that is not shown. It leaves out harmless numbers: constants, and
    extra figures that the program also prints in steps where nothing is missing.
    """
    constants = unvarying(numbers_in(step.sentences) for step in steps)
    own_figures = {each.blank for step in steps if not step.missing for each in step.unexplained}
    for step in steps:
        if not step.missing:
            continue
        due = {fact.blank for fact in step.missing}
        # A constant in the missing fact's own blank may be a wrong value, so it is not harmless.
        harmless = own_figures | (constants - due)
        instead = [each for each in step.unexplained if each.blank not in harmless]
        lacking = [f"the {fact.value} of {fact.blank.shape}" for fact in step.missing]
        essence = (
            f"lacks {', '.join(lacking)}; has {', '.join(str(each.value) for each in instead)}"
        )
        yield step, _first_missing(step, instead)._replace(essence=essence)


def _values_in(blank: Blank, numbers: Sequence[Number]) -> set[Decimal]:
    return {number.value for number in numbers if number.blank == blank}


def _usual_blank(of_model: Blank, steps: Sequence[StepComparison]) -> Blank | None:
    """Return the blank in which the program usually shows the model's blank `of_model`.

    It must be printed in all of `steps`, and have the right values in at least `_MOSTLY` of them.
    Return None if no blank does.
    """
    everywhere = set.intersection(*({each.blank for each in step.numbers} for step in steps))

    def hits(blank: Blank) -> int:
        return sum(
            _values_in(of_model, step.expected.facts) <= _values_in(blank, step.numbers)
            for step in steps
        )

    usual = max(sorted(everywhere), key=hits, default=None)
    return usual if usual and hits(usual) >= _MOSTLY * len(steps) else None


def figures_shown_by_luck(steps: Sequence[StepComparison]) -> Found:
    """Yield a difference for each step in which a fact was matched only by coincidence.

    Suppose that a program usually shows the score after "Score:", and the score should be 0. "Turn
    total: 0. Score: 15" does contain a 0, but the 15 in the score's usual position shows that the
    program is wrong.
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
                yield step, step.mismatch(lacking[0], foreign[0])


def _label(number: Number, sentences: Sequence[Sentence]) -> set[str]:
    """Return the words that label a number, such as {"turn", "total"}."""
    return sentences[number.sentence].label_at(number.blank.place)


def _is_other_label(printed: set[str], own: set[str], other: set[str]) -> bool:
    """Whether a printed label names a different figure of the model's than it should.

    It must have the words that are only in `other`, single letters aside, and none of the words
    that are only in `own`. If `own` is "Your total" and `other` is "Computer's total", that is true
    of the printed label "Computer".
    """
    telling = {word for word in other - own if len(word) > 1}
    return bool(telling) and telling <= printed and printed.isdisjoint(own - other)


def mislabelled_figures(steps: Sequence[StepComparison]) -> Found:
    """Yield a difference for each step that shows a fact only under another figure's label.

    For example, the model prints "Your total: 12" and the program prints "Computer: 12". The caller
    treats these as doubts, which cost no points.
    """
    examples = {fact.blank: (fact, step) for step in steps for fact in step.expected.facts}
    labels = {
        blank: _label(fact, step.expected.sentences) for blank, (fact, step) in examples.items()
    }

    def has_other_label(number: Number, fact: Number, step: StepComparison) -> bool:
        """Whether `number` has the label of a model figure that does not equal `fact` here."""
        own = labels[fact.blank]
        # The right label may follow the number, as for the 2 in "It took 5 hops with 2 sixes".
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
                difference = step.mismatch(fact, number)
                message = f"{difference.message}; its {fact.value} is beside another figure's label"
                yield step, difference._replace(message=message)
                break


def with_wildcard(sentence: Sentence, fact: Number) -> str:
    """Return the text of a model sentence, with one fact replaced by the wildcard [..].

    For "Throw 1: 3 4" and its first number, the result is "Throw [..]: 3 4".
    """
    earlier = sum(isinstance(token, Decimal) for token in sentence.tokens[: fact.blank.place])
    places = count()
    # Find the numbers as `sentences_of` does: 1,000 is one number, and so is the die symbol ⚂.
    return re.sub(
        f"{NUMBER}|[⚀-⚅]",
        lambda found: ANY_TEXT if next(places) == earlier else found[0],
        without_thousands_commas(sentence.text),
    )
