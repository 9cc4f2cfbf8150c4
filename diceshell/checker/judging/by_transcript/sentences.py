"""Splits output into sentences and numbers, and finds the numbers that never vary.

Three terms make it possible to recognise the same sentence when its numbers change:

- A sentence's *shape* is its words in lower case, with # for each number. The shape of "Player 2
  rolled 4." is "player # rolled #".
- A *blank* is one particular # in a shape.
- A sentence's *phrase* is like its shape, but keeps a player's number because that is part of a
  name: "player 2 rolled #".
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from decimal import Decimal
from itertools import count, pairwise
from typing import NamedTuple

from diceshell.checker.judging.by_transcript.comparing import (
    NUMBER,
    folded,
    without_thousands_commas,
)

_SPELLED = ("zero", "one", "two", "three", "four", "five", "six")
_PICTURES = str.maketrans({picture: f" {face} " for face, picture in enumerate("⚀⚁⚂⚃⚄⚅", 1)})
# An emoji counts as a word.
_NUMBER_OR_WORD = re.compile(rf"({NUMBER})|([^\W\d_]+|[\U0001f300-\U0001faff])")
_BEFORE_A_PLAYERS_NUMBER = ("player", "p")
# A sentence must contain a letter, so the "1." of a numbered list does not end one.
_SENTENCE = re.compile(r".*?[^\W\d_].*?[.!?](?=\s)|.+")


class Blank(NamedTuple):
    """A slot for a number in a sentence. The 4 of "You rolled 4." is in ("you rolled #", 2).

    Attributes:
        shape: The shape of the sentence.
        place: The index of the number among the sentence's tokens.
    """

    shape: str
    place: int


class Number(NamedTuple):
    """A number found in some output.

    Attributes:
        value: Its value.
        blank: The slot that it fills.
        sentence: The index of its sentence in the list that was searched.
    """

    value: Decimal
    blank: Blank
    sentence: int


class Sentence(NamedTuple):
    """One sentence of some output.

    Attributes:
        text: The sentence as it was printed.
        line: The index of the line that contains it.
        tokens: Its words, in lower case, and its numbers. Punctuation is dropped.
    """

    text: str
    line: int
    tokens: tuple[str | Decimal, ...]

    @property
    def shape(self) -> str:
        """The sentence's words, with # for each number: "player # rolled #"."""
        return " ".join(token if isinstance(token, str) else "#" for token in self.tokens)

    @property
    def kind(self) -> str:
        """The shape with one # for a row of numbers, so that rows of any length are alike."""
        return re.sub("#(?: #)+", "#", self.shape)

    @property
    def phrase(self) -> str:
        """The shape, but with a player's number kept as part of the name: "player 2 rolled #"."""
        parts = []
        for before, token in pairwise(("", *self.tokens)):
            is_name = before in _BEFORE_A_PLAYERS_NUMBER and token in range(1, 7)
            parts.append(str(token) if isinstance(token, str) or is_name else "#")
        return " ".join(parts)

    @property
    def words(self) -> tuple[str, ...]:
        """The words of the phrase, without the # signs."""
        return tuple(word for word in self.phrase.split() if word != "#")

    @property
    def has_numbers(self) -> bool:
        """Whether the sentence contains a number other than a player's number."""
        return "#" in self.phrase


def sentences_of(lines: Sequence[str]) -> list[Sentence]:
    """Split lines into sentences. Text with no word or number, such as "-----", is left out."""
    sentences = []
    for place, line in enumerate(lines):
        for text in _SENTENCE.findall(line):
            plain = without_thousands_commas(folded(text)).translate(_PICTURES)
            found = _NUMBER_OR_WORD.findall(plain)
            if tokens := tuple(word or Decimal(number) for number, word in found):
                sentences.append(Sentence(text.strip(), place, tokens))
    return sentences


def phrase_of(text: str) -> str:
    """Return the phrase of a text: "You win 12 points!" gives "you win # points"."""
    return " ".join(sentence.phrase for sentence in sentences_of([text]))


def last_shape(sentences: Sequence[Sentence]) -> str:
    """Return the shape of the last sentence, or "" if there is none.

    At the end of a step, the last sentence is the question, so this identifies what was asked.
    """
    return sentences[-1].shape if sentences else ""


def numbers_in(sentences: Sequence[Sentence], also_spelled: bool = False) -> Iterator[Number]:
    """Yield the numbers in order. With `also_spelled`, the words "zero" to "six" count too."""
    for at, sentence in enumerate(sentences):
        shape = sentence.shape
        for place, token in enumerate(sentence.tokens):
            if isinstance(token, Decimal):
                yield Number(token, Blank(shape, place), at)
            elif also_spelled and token in _SPELLED:
                yield Number(Decimal(_SPELLED.index(token)), Blank(shape, place), at)


def with_numbers_marked(line: str, places: Set[int], also_spelled: bool = False) -> str:
    """Put «» round some of a line's numbers, counted as `numbers_in` counts them.

    "Face 1: 41" with the place 1 gives "Face 1: «41»".
    """
    if not places:
        return line
    spelled = rf"|(?<![^\W\d_])(?:{'|'.join(_SPELLED)})(?![^\W\d_])" if also_spelled else ""
    counter = count()
    return re.sub(
        f"(?i){NUMBER}|[⚀-⚅]{spelled}",
        lambda found: f"«{found[0]}»" if next(counter) in places else found[0],
        without_thousands_commas(line),
    )


def _values_by_blank(numbers: Iterable[Number]) -> dict[Blank, list[Decimal]]:
    """Return the different values of each blank, in the order in which they first appear."""
    values: defaultdict[Blank, list[Decimal]] = defaultdict(list)
    for number in numbers:
        values[number.blank].append(number.value)
    return {blank: list(dict.fromkeys(each)) for blank, each in values.items()}


def unvarying(steps: Iterable[Iterable[Number]]) -> set[Blank]:
    """Return the blanks that appear in at least two steps, with the same values in each.

    `steps` holds the numbers of each step. This finds the 100 of "The first to 100 wins", and also
    the 1 and 2 of "Die 1: 4, Die 2: 6".
    """
    seen: defaultdict[Blank, list[list[Decimal]]] = defaultdict(list)
    for numbers in steps:
        for blank, values in _values_by_blank(numbers).items():
            seen[blank].append(values)
    return {
        blank
        for blank, (first, *others) in seen.items()
        if others and all(other == first for other in others)
    }
