"""Learns from an exercise's transcripts which of the model's numbers are facts.

A *fact* is a number that depends on the dice or the answers, so every correct program must show it.
In "You have 14. First to 100 wins.", the 14 is a fact and the 100 is only wording.

Every number counts as a fact, with two exceptions: a number that never varies in the transcripts,
and a number in an opening that is the same in all of them and comes before any throw.
"""

from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from diceshell.checker.judging.by_transcript.comparing import without_wildcards
from diceshell.checker.judging.by_transcript.format import Step, Transcript
from diceshell.checker.judging.by_transcript.sentences import (
    Number,
    Sentence,
    last_shape,
    numbers_in,
    sentences_of,
    unvarying,
)


class ExpectedStep(NamedTuple):
    """What the model printed and did in one step.

    Attributes:
        sentences: All the sentences that the model printed.
        facts: The numbers that every program must show in this step.
        has_dice: Whether the transcript rigs any dice in this step.
        question: The shape of the model's question, or None if the step does not end in one.
        is_end: Whether the model exits at the end of this step.
    """

    sentences: list[Sentence]
    facts: list[Number]
    has_dice: bool
    question: str | None
    is_end: bool

    @property
    def is_cut_short(self) -> bool:
        """Whether the transcript stops here, without showing that the model asks or exits."""
        return self.question is None and not self.is_end

    @property
    def has_dice_or_facts(self) -> bool:
        """Whether the step has dice or facts, unlike a banner or a reply to a mistyped answer."""
        return self.has_dice or bool(self.facts)


ExpectedSteps = dict[Path, list[ExpectedStep]]
"""The expected steps of each transcript, keyed by the transcript's path."""


def _model_sentences(step: Step) -> list[Sentence]:
    return sentences_of(list(map(without_wildcards, step.expected)))


def _start_alike(transcripts: Sequence[Transcript]) -> bool:
    """Whether all the transcripts have the same output and no dice before their first answer."""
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


def agree(fact: Decimal, shown: Decimal) -> bool:
    """Whether two numbers are equal, allowing for rounding if both have decimals.

    0.167 agrees with 0.17, but 3.2 does not agree with 3.
    """
    if fact == shown:
        return True
    decimals = min(len(str(value).partition(".")[2]) for value in (fact, shown))
    return decimals > 0 and abs(fact - shown) * 2 <= Decimal(10) ** -decimals
