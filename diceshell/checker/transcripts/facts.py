"""Learns from an exercise's transcripts which of their numbers are facts.

What the dice change is a fact. So every number is one, unless the transcripts show that it never
varies, or it is printed before anything has happened.
"""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from diceshell.checker.transcripts.comparing import without_wildcards
from diceshell.checker.transcripts.format import Stretch, Transcript
from diceshell.checker.transcripts.sentences import (
    Number,
    Sentence,
    numbers_in,
    sentences_of,
    unvarying,
)


class Passage(NamedTuple):
    """What the model printed in one stretch.

    Attributes:
        facts: The numbers that any program must show there.
        question: The shape of its last sentence, if the model asks there.
        is_end: Whether the model ends there. If it neither asks nor ends, the teacher cut it short.
    """

    sentences: list[Sentence]
    facts: list[Number]
    question: str | None
    is_end: bool

    @property
    def is_cut_short(self) -> bool:
        """Whether the transcript does not say what the model does next."""
        return self.question is None and not self.is_end


Passages = dict[Path, list[Passage]]
"""For each transcript's path, a passage for each of its stretches."""


def _model_sentences(stretch: Stretch) -> list[Sentence]:
    return sentences_of(list(map(without_wildcards, stretch.expected)))


def last_shape(sentences: Sequence[Sentence]) -> str:
    """Return the shape of the last sentence, which is the question if one is asked."""
    return sentences[-1].shape if sentences else ""


def _start_alike(transcripts: Sequence[Transcript]) -> bool:
    """Whether all the transcripts print the same up to their first question, and throw no die."""
    first = transcripts[0].stretches[0]
    starts = (transcript.stretches[0] for transcript in transcripts)
    return all(
        start.answer is not None and not start.faces and start.expected == first.expected
        for start in starts
    )


def learn_facts(transcripts: Sequence[Transcript]) -> Passages:
    """Return the passages of all the transcripts."""
    stretches = [stretch for transcript in transcripts for stretch in transcript.stretches]
    wording = unvarying(numbers_in(_model_sentences(stretch)) for stretch in stretches)
    questions = {
        last_shape(_model_sentences(stretch)) for stretch in stretches if stretch.answer is not None
    }

    def passage_of(stretch: Stretch, must_exit: bool) -> Passage:
        sentences = _model_sentences(stretch)
        facts = [number for number in numbers_in(sentences) if number.blank not in wording]
        is_end = stretch.answer is None and must_exit
        asks = not is_end and last_shape(sentences) in questions
        return Passage(sentences, facts, last_shape(sentences) if asks else None, is_end)

    passages = {
        transcript.path: [passage_of(each, transcript.must_exit) for each in transcript.stretches]
        for transcript in transcripts
    }
    if _start_alike(transcripts):
        for each in passages.values():
            each[0] = each[0]._replace(facts=[])
    return passages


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
