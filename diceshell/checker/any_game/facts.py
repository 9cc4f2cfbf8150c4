"""Learns from an exercise's transcripts which of their numbers are facts.

What the dice change is a fact. So every number is one, unless the transcripts show that it never
varies, or it is printed before anything has happened.
"""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from diceshell.checker.any_game.comparing import without_wildcards
from diceshell.checker.any_game.format import Step, Transcript
from diceshell.checker.any_game.sentences import (
    Number,
    Sentence,
    last_shape,
    numbers_in,
    sentences_of,
    unvarying,
)


class ExpectedStep(NamedTuple):
    """What the model printed in one step.

    Attributes:
        sentences: All of them.
        facts: The numbers that any program must show there.
        has_dice: Whether the model threw any.
        question: The shape of its last sentence, if the model asks there.
        is_end: Whether the model ends there. If it neither asks nor ends, the teacher cut it short.
    """

    sentences: list[Sentence]
    facts: list[Number]
    has_dice: bool
    question: str | None
    is_end: bool

    @property
    def is_cut_short(self) -> bool:
        """Whether the transcript does not say what the model does next."""
        return self.question is None and not self.is_end

    @property
    def is_play(self) -> bool:
        """Whether anything happens in it, unlike in a banner or a reply to a mistyped answer."""
        return self.has_dice or bool(self.facts)


ExpectedSteps = dict[Path, list[ExpectedStep]]
"""The steps of each transcript, by its path."""


def _model_sentences(step: Step) -> list[Sentence]:
    return sentences_of(list(map(without_wildcards, step.expected)))


def _start_alike(transcripts: Sequence[Transcript]) -> bool:
    """Whether all the transcripts print the same up to their first question, and throw no die."""
    first = transcripts[0].steps[0]
    starts = (transcript.steps[0] for transcript in transcripts)
    return all(
        start.answer is not None and not start.faces and start.expected == first.expected
        for start in starts
    )


def learn_facts(transcripts: Sequence[Transcript]) -> ExpectedSteps:
    """Return what is expected at each step of an exercise's transcripts."""
    steps = [step for transcript in transcripts for step in transcript.steps]
    wording = unvarying(numbers_in(_model_sentences(step)) for step in steps)
    questions = {last_shape(_model_sentences(step)) for step in steps if step.answer is not None}

    def expected_in(step: Step, must_exit: bool) -> ExpectedStep:
        sentences = _model_sentences(step)
        facts = [number for number in numbers_in(sentences) if number.blank not in wording]
        is_end = step.answer is None and must_exit
        asks = not is_end and last_shape(sentences) in questions
        question = last_shape(sentences) if asks else None
        return ExpectedStep(sentences, facts, bool(step.faces), question, is_end)

    expected = {
        transcript.path: [expected_in(step, transcript.must_exit) for step in transcript.steps]
        for transcript in transcripts
    }
    if _start_alike(transcripts):
        for of_transcript in expected.values():
            of_transcript[0] = of_transcript[0]._replace(facts=[])
    return expected


def agree(fact: Number, shown: Number) -> bool:
    """Whether two numbers are equal, or are fractions of which one is the other rounded."""
    if fact.value == shown.value:
        return True
    decimals = min(len(str(each.value).partition(".")[2]) for each in (fact, shown))
    return decimals > 0 and abs(fact.value - shown.value) * 2 <= Decimal(10) ** -decimals


def showing(facts: Sequence[Number], printed: Sequence[Number]) -> Iterator[Number]:
    """Yield the printed number that shows each fact in turn, until one is missing."""
    rest = iter(printed)
    for fact in facts:
        # Each search goes on from where the last one stopped.
        found = next((number for number in rest if agree(fact, number)), None)
        if found is None:
            return
        yield found
