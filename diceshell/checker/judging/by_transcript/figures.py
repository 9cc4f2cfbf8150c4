"""Lines the numbers that a program prints up with the model's, by an ordinary diff.

All the numbers of a step take part, the constant ones too, since they keep the others in their
places. The program may print further numbers, and may leave out the model's constants. It fails if
a *fact*, which is a number that depends on the dice or the answers, is changed or missing:

    the model     Face 1: 1    Face 2: 1         1 1 2 1
    the program   Face 1: 41   Face 2: 1         1 41 2 1       the model has 1 where it has 41
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from difflib import SequenceMatcher
from functools import cached_property
from typing import NamedTuple

from diceshell.checker.judging.by_transcript.attempt import Attempt, Difference, mismatch
from diceshell.checker.judging.by_transcript.facts import ExpectedStep, agree
from diceshell.checker.judging.by_transcript.sentences import (
    Number,
    Sentence,
    numbers_in,
    sentences_of,
)
from diceshell.checker.running.lines import quote

# difflib takes quadratic time, so it is given at most this many numbers of each side at once.
_MOST_ALIGNED = 500
_MOST_QUOTED = 8


class Change(NamedTuple):
    """A stretch in which two lists of numbers differ. Either side may be empty.

    Attributes:
        by_model: The indexes of the model's numbers.
        printed: The indexes of the numbers that the program has in their place.
    """

    by_model: range
    printed: range


def _changes(by_model: Sequence[Decimal], printed: Sequence[Decimal]) -> Iterator[Change]:
    """Yield the stretches in which two lists differ, comparing long lists a part at a time."""
    old = new = 0
    while old < len(by_model) or new < len(printed):
        parts = by_model[old : old + _MOST_ALIGNED], printed[new : new + _MOST_ALIGNED]
        steps = SequenceMatcher(None, *parts, autojunk=False).get_opcodes()
        is_cut = max(len(by_model) - old, len(printed) - new) > _MOST_ALIGNED
        if is_cut and len(steps) > 1:
            # The last stretch may differ only because of the cut, so it is compared again.
            steps.pop()
        for kind, old_start, old_end, new_start, new_end in steps:
            if kind != "equal":
                yield Change(
                    range(old + old_start, old + old_end), range(new + new_start, new + new_end)
                )
        _, _, old_end, _, new_end = steps[-1]
        old, new = old + old_end, new + new_end


@dataclass(frozen=True, eq=False)
class StepComparison:
    """One step of an attempt, paired with what the model printed in that step.

    Attributes:
        attempt: The attempt that the step belongs to.
        place: The index of the step in the transcript.
        expected: What the model printed.
        has_same_words: Whether the step would pass under `--match words`.
    """

    attempt: Attempt
    place: int
    expected: ExpectedStep
    has_same_words: bool

    @property
    def is_last(self) -> bool:
        """Whether this is the transcript's last step, which follows its last answer."""
        return self.place == len(self.attempt.transcript.answers)

    @cached_property
    def sentences(self) -> list[Sentence]:
        """What the program printed."""
        return sentences_of(self.attempt.outputs[self.place])

    @cached_property
    def models_numbers(self) -> list[Number]:
        """All the numbers that the model printed."""
        return list(numbers_in(self.expected.sentences))

    @cached_property
    def numbers(self) -> list[Number]:
        """All the numbers that the program printed, in digits or as the words zero to six."""
        return list(numbers_in(self.sentences, also_spelled=True))

    @cached_property
    def changes(self) -> list[Change]:
        """Where the program's numbers differ from the model's, other than by rounding."""
        if self.has_same_words:
            return []
        by_model = [number.value for number in self.models_numbers]
        printed = [_as_the_model_has(number.value, by_model) for number in self.numbers]
        return list(_changes(by_model, printed))

    @cached_property
    def partners(self) -> dict[int, int]:
        """Maps the index of each of the model's unchanged numbers to that of the program's."""
        by_model = set(range(len(self.models_numbers)))
        printed = set(range(len(self.numbers)))
        for change in self.changes:
            by_model -= set(change.by_model)
            printed -= set(change.printed)
        return dict(zip(sorted(by_model), sorted(printed), strict=False))

    @cached_property
    def missing(self) -> list[int]:
        """The indexes, among the model's numbers, of the facts that are changed or missing.

        Among equal numbers, a diff cannot tell which one is left out. So a fact with no number in
        its place is missing only if the program does not have all the facts in their order.
        """
        facts = set(self.expected.facts)
        # Each search goes on from where the last one stopped.
        rest = iter(self.numbers)
        has_all = all(
            any(agree(fact.value, number.value) for number in rest) for fact in self.expected.facts
        )
        changes = [change for change in self.changes if change.printed or not has_all]
        changed = (at for change in changes for at in change.by_model)
        return [at for at in changed if self.models_numbers[at] in facts]


def _as_the_model_has(value: Decimal, by_model: Sequence[Decimal]) -> Decimal:
    """Return the model's number that a printed fraction is a rounding of, or else the number."""
    if "." not in str(value) or value in by_model:
        return value
    return next((number for number in by_model if agree(number, value)), value)


def _listed(numbers: Sequence[Number], places: range) -> str:
    """List some of `numbers` for a message, as in "5 5 1 2"."""
    values = [str(numbers[at].value) for at in places[:_MOST_QUOTED]]
    more = " ..." if len(places) > _MOST_QUOTED else ""
    return " ".join(values) + more or "no number"


def _with_equal_neighbours(step: StepComparison, change: Change) -> Change:
    """Widen a gap by the equal numbers before it, any of which may be the one that is left out.

    For `1 1 1` and `1 1`, a diff says that the third is missing. This gives all three, and both.
    """
    by_model, printed = change
    values = [number.value for number in step.models_numbers]
    while not change.printed and by_model.start and printed.start:
        before = {values[by_model.start - 1], step.numbers[printed.start - 1].value}
        if before != {values[by_model[-1]]}:
            break
        by_model = range(by_model.start - 1, by_model.stop)
        printed = range(printed.start - 1, printed.stop)
    return Change(by_model, printed)


def _as_whole_sentences(step: StepComparison, change: Change) -> Change:
    """Widen a change to all the numbers of the model's sentences that it touches.

    For `5 5 6` and `4 4 5`, a diff pairs two fives and finds nothing for the rest. This gives all.
    """
    numbers = step.models_numbers
    touched = {numbers[at].sentence for at in change.by_model}
    inside = [at for at, number in enumerate(numbers) if number.sentence in touched]
    before = [own for at, own in step.partners.items() if at < inside[0]]
    after = [own for at, own in step.partners.items() if at > inside[-1]]
    printed = range(max(before, default=-1) + 1, min(after, default=len(step.numbers)))
    return Change(range(inside[0], inside[-1] + 1), printed)


def _without_equal_ends(step: StepComparison, change: Change) -> Change:
    """Narrow a change with as many numbers on each side to the stretch in which they differ."""
    by_model, printed = change
    if len(by_model) != len(printed):
        return change
    differing = [
        place
        for place, (at, own) in enumerate(zip(by_model, printed, strict=True))
        if not agree(step.models_numbers[at].value, step.numbers[own].value)
    ]
    stretch = slice(differing[0], differing[-1] + 1) if differing else slice(None)
    return Change(by_model[stretch], printed[stretch])


def sentences_with(
    sentences: Sequence[Sentence], numbers: Sequence[Number], places: Iterable[int]
) -> list[Sentence]:
    """Return the sentences in which some of a step's `numbers` stand."""
    return [sentences[at] for at in sorted({numbers[place].sentence for place in places})]


def joined(sentences: Sequence[Sentence]) -> str:
    """Return the text of some sentences on one line."""
    return " / ".join(sentence.text for sentence in sentences)


def wrong_figure(step: StepComparison) -> Difference | None:
    """Return the difference for the first fact that a step changes or lacks, if there is one."""
    if not step.missing:
        return None
    change = next(change for change in step.changes if step.missing[0] in change.by_model)
    change = _as_whole_sentences(step, _with_equal_neighbours(step, change))
    change = _without_equal_ends(step, change)
    by_model = sentences_with(step.expected.sentences, step.models_numbers, change.by_model)
    printed = sentences_with(step.sentences, step.numbers, change.printed)
    message = (
        f"the model has {_listed(step.models_numbers, change.by_model)} where it has "
        f"{_listed(step.numbers, change.printed)}, at {quote(joined(by_model))}"
    )
    if printed:
        message += f" against {quote(joined(printed))}"
    # With no number in its place, point at the program's next number, or else at its last line.
    following = step.numbers[change.printed.start :]
    place = step.sentences[following[0].sentence :] if following else step.sentences[-1:]
    at = place[0].line if place else 0
    return Difference(step.place, by_model[0].line, at, mismatch(message, by_model[0].kind))
