"""Cuts output into sentences, and finds which of their numbers never vary.

The *shape* of "You rolled 4." is "you rolled #", and each # is a *blank*.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from diceshell.checker.any_game.comparing import NUMBER, folded, without_thousands_commas

_SPELLED = ("zero", "one", "two", "three", "four", "five", "six")
_PICTURES = str.maketrans({picture: f" {face} " for face, picture in enumerate("⚀⚁⚂⚃⚄⚅", 1)})
# An emoji counts as a word.
_NUMBER_OR_WORD = re.compile(rf"({NUMBER})|([^\W\d_]+|[\U0001f300-\U0001faff])")
_BEFORE_A_PLAYERS_NUMBER = ("player", "p")
# A sentence has a letter, so the "1." of a list is none.
_SENTENCE = re.compile(r".*?[^\W\d_].*?[.!?](?=\s)|.+")


class Blank(NamedTuple):
    """A place for a number: a shape, and which of its tokens is meant."""

    shape: str
    place: int


class Number(NamedTuple):
    """A number, its blank, and the place of its sentence among the others."""

    value: Decimal
    blank: Blank
    sentence: int


class Sentence(NamedTuple):
    """A sentence, the place of its line, and its words and numbers in lower case."""

    text: str
    line: int
    tokens: tuple[str | Decimal, ...]

    @property
    def shape(self) -> str:
        """Its words, with # for each number."""
        return " ".join(token if isinstance(token, str) else "#" for token in self.tokens)

    @property
    def phrase(self) -> str:
        """Its shape, but with a player's number kept, since "Player 2" is a name."""
        parts = []
        for before, token in pairwise(("", *self.tokens)):
            is_name = before in _BEFORE_A_PLAYERS_NUMBER and token in range(1, 7)
            parts.append(str(token) if isinstance(token, str) or is_name else "#")
        return " ".join(parts)

    @property
    def words(self) -> tuple[str, ...]:
        """The words of its phrase, without the numbers."""
        return tuple(word for word in self.phrase.split() if word != "#")

    @property
    def has_numbers(self) -> bool:
        """Whether it has any number but a player's."""
        return "#" in self.phrase

    def label_at(self, place: int) -> set[str]:
        """Return the label of the number at a place, as it stands in its own clause.

        That is the words since the previous number, as in "Total: 5". If the clause starts with a
        number, it is the words after it, each marked with a #: "5 wins" gives {"# wins"}.
        """
        for clause in sentences_of(re.split(r"[;|]|,\s", self.text)):
            words = clause.shape.split()
            if place >= len(words):
                place -= len(words)
            elif words[0] == "#":
                after = " ".join(words[place + 1 :]).partition("#")[0]
                return {f"# {word}" for word in after.split()}
            else:
                return set(" ".join(words[:place]).rpartition("#")[2].split())
        return set()


def sentences_of(lines: Sequence[str]) -> list[Sentence]:
    """Return the sentences of some lines. Rules and frames, which say nothing, are left out."""
    sentences = []
    for place, line in enumerate(lines):
        for text in _SENTENCE.findall(line):
            plain = without_thousands_commas(folded(text)).translate(_PICTURES)
            found = _NUMBER_OR_WORD.findall(plain)
            if tokens := tuple(word or Decimal(number) for number, word in found):
                sentences.append(Sentence(text.strip(), place, tokens))
    return sentences


def phrase_of(text: str) -> str:
    """Return what is left of a text once case, punctuation and the values of numbers are gone."""
    return " ".join(sentence.phrase for sentence in sentences_of([text]))


def last_shape(sentences: Sequence[Sentence]) -> str:
    """Return the shape of the last sentence, which is the question if one is asked."""
    return sentences[-1].shape if sentences else ""


def numbers_in(sentences: Sequence[Sentence], also_spelled: bool = False) -> Iterator[Number]:
    """Yield the numbers in order. With `also_spelled`, "a one" gives the number 1."""
    for at, sentence in enumerate(sentences):
        shape = sentence.shape
        for place, token in enumerate(sentence.tokens):
            if isinstance(token, Decimal):
                yield Number(token, Blank(shape, place), at)
            elif also_spelled and token in _SPELLED:
                yield Number(Decimal(_SPELLED.index(token)), Blank(shape, place), at)


def values_by_blank(numbers: Iterable[Number]) -> dict[Blank, list[Decimal]]:
    """Return the different values of each blank, in the order in which they first appear."""
    values: defaultdict[Blank, list[Decimal]] = defaultdict(list)
    for number in numbers:
        values[number.blank].append(number.value)
    return {blank: list(dict.fromkeys(each)) for blank, each in values.items()}


def unvarying(steps: Iterable[Iterable[Number]]) -> set[Blank]:
    """Return the blanks that are seen in several steps, and show the same in each.

    That finds the 100 of "The first to 100 wins", and also the labels of "Die 1: 4, Die 2: 6".
    """
    seen: defaultdict[Blank, list[list[Decimal]]] = defaultdict(list)
    for numbers in steps:
        for blank, values in values_by_blank(numbers).items():
            seen[blank].append(values)
    return {
        blank
        for blank, (first, *others) in seen.items()
        if others and all(other == first for other in others)
    }
