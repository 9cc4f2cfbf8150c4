"""Narrows the search for a line in a long output, since comparing every line fuzzily is slow."""

import re
import unicodedata
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

from diceshell.transcript.matching import is_plain

_MOST_TRIED = 100
_WORDS_USED = 4
_LIKELIEST = 10


def _words(line: str) -> set[str]:
    """Return a line's words in lower case, and each two that follow each other."""
    words = re.findall(r"\w+", line.lower())
    return {*words, *map(" ".join, pairwise(words))}


class LineIndex:
    """Knows which lines an output has, and in which of them each word stands."""

    def __init__(self, lines: Sequence[str]) -> None:
        self.lines = lines
        self._texts = {unicodedata.normalize("NFC", line) for line in lines}

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places = defaultdict(list)
        for at, line in enumerate(self.lines):
            for word in _words(line):
                places[word].append(at)
        return places

    def may_have(self, piece: Sequence[str]) -> bool:
        """Whether the output has each of these patterns that has no wildcard, anywhere."""
        plain = filter(is_plain, piece)
        return all(unicodedata.normalize("NFC", pattern) in self._texts for pattern in plain)

    def worth_comparing(self, pattern: str, places: range) -> Sequence[int]:
        """Return those of `places` whose lines may be the most like a pattern, in order.

        Those are all of them if they are few. Otherwise, of the lines with most of its rarest
        words, they are the ones that differ from it in the fewest words.
        """
        if len(places) <= _MOST_TRIED:
            return places
        wanted = _words(pattern)
        by_word = []
        for word in sorted(wanted & self._places.keys()):
            found = self._places[word]
            among = range(bisect_left(found, places.start), bisect_left(found, places.stop))
            by_word += [(found, among)] if among else []
        votes: Counter[int] = Counter()
        for found, among in sorted(by_word, key=lambda pair: len(pair[1]))[:_WORDS_USED]:
            votes.update(found[among.start : among.stop])
        likely = [at for at, _ in votes.most_common(_MOST_TRIED)] or list(places[:_MOST_TRIED])
        likely.sort(key=lambda at: len(wanted ^ _words(self.lines[at])))
        return sorted(likely[:_LIKELIEST])
