"""Splits the words after `addplayer` into names and strategies.

A name may have several words, so a word is a strategy only if it looks like one. A strategy ends a
player, and any words after it start the next:

    Mary Ann 20      Mary Ann plays 20
    Mary Ann         Mary Ann has no strategy yet
    Amy hold 20      Amy plays hold20
    Player 2 20      Player 2 plays 20, since of two strategies in a row only the last counts
    Amy 20 Ben 25    Amy plays 20, and Ben 25
    Amy optimul      an error, which suggests optimal
    Amy Hard         an error, since Hard could be a surname or a level
    20 Tom           an error, which suggests Tom 20
"""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from diceshell.common.errors import DiceError, closest_match, quoted
from diceshell.shell.core.arguments import Arguments
from diceshell.shell.core.words import as_typed

# Anything that starts like a number, such as 20, -5 or 2.5, so that a wrong one gets an error.
_NUMBER = r"[-+.]?\d\S*"
_DIGITS = "0123456789"
_JOINING_WORDS = ("and", "&", ",")


class _Part(NamedTuple):
    """A word of the line, or two such as `hold 20`.

    Attributes:
        typed: The words as they were typed.
        strategy: The strategy that they could stand for, or "" if they can only be part of a name.
    """

    typed: str
    strategy: str


def _name_of(parts: Sequence[_Part]) -> str:
    return " ".join(part.typed for part in parts)


class PlayerReader:
    """Reads the players on a line, knowing which words are strategies."""

    def __init__(
        self, examples: Collection[str], defined: Collection[str], levels: Collection[str]
    ) -> None:
        """Set up the reader.

        Args:
            examples: An example of each built-in strategy, such as `20`, `hold20` and `optimal`.
            defined: The names of the user's own strategies.
            levels: The difficulty levels, such as `easy`.
        """
        self._levels = levels
        self._words = {*examples, *defined, *levels}
        # The example hold20 has the stem hold, and the example 20 has an empty one.
        self._by_stem = {example.rstrip(_DIGITS): example for example in examples}
        self._numbered = [stem for stem, example in self._by_stem.items() if stem != example]
        self._by_stem |= {word: word for word in defined}

    def _as_strategy(self, word: str) -> str:
        """Return a word without any comma after it if it looks like a strategy, or else ""."""
        word = word.removesuffix(",")
        is_numbered = re.fullmatch(f"(?i)({'|'.join(self._numbered)}){_NUMBER}", word)
        return word if is_numbered or word.lower() in self._words else ""

    def _parts(self, arguments: Arguments) -> list[_Part]:
        """Say of each word whether it could be a strategy. In quotes, only the last word can."""
        parts: list[_Part] = []
        for count, word in enumerate(arguments.words, 1):
            is_name = word in arguments.quoted and count < len(arguments.words)
            strategy = "" if is_name else self._as_strategy(word)
            stem = parts[-1].typed if len(parts) > 1 else ""
            if stem and stem.lower() in self._numbered and re.fullmatch(_NUMBER, strategy):
                parts[-1] = _Part(f"{stem} {word}", stem + strategy)
            else:
                parts.append(_Part(word, strategy))
        return parts

    def _refuse_misspelt_strategy(self, word: str) -> None:
        """Raise DiceError if a word that would be part of a name is nearly a strategy."""
        if guess := closest_match(word.rstrip(_DIGITS), self._by_stem, cutoff=0.75):
            raise DiceError(
                f"{quoted(word)} is not a strategy; did you mean {self._by_stem[guess]}? "
                "If it is part of the name, put the whole name in quotes"
            )

    def _player(self, parts: Sequence[_Part]) -> tuple[str, str]:
        """Return one player's name and strategy, which is "" if the last part is none."""
        *name, last = parts
        whole = as_typed(_name_of(parts))
        if not name:
            return last.typed, ""
        # Most names have capitals, so before the last word only `optimul` is doubted, not `Harold`.
        for part in name[1:]:
            if part.typed.islower() and not part.strategy:
                self._refuse_misspelt_strategy(part.typed)
        if not last.strategy:
            self._refuse_misspelt_strategy(last.typed)
            return _name_of(parts), ""
        if last.strategy.istitle() and last.strategy.lower() in self._levels:
            raise DiceError(
                f"{last.strategy} could be a level or part of the name; type addplayer "
                f"{_name_of(name)} {last.strategy.lower()} for a computer, "
                f"or else addplayer {whole}"
            )
        return _name_of(name).removesuffix(","), last.strategy

    def players(self, arguments: Arguments) -> list[tuple[str, str]]:
        """Return each player's name and strategy. Only the last can have "" for a strategy."""
        parts = self._parts(arguments)
        groups: list[list[_Part]] = []
        for part in parts:
            is_complete = bool(groups) and len(groups[-1]) > 1 and bool(groups[-1][-1].strategy)
            if is_complete and part.typed.lower() in _JOINING_WORDS:
                groups.append([])
            elif not groups or (is_complete and not part.strategy):
                groups.append([part])
            else:
                groups[-1].append(part)
        players = [self._player(group) for group in groups if group]
        if len(parts) > 1 and parts[0].strategy and not parts[-1].strategy:
            name, _ = players[0]
            raise DiceError(
                f"the name comes first; type addplayer {name.removeprefix(parts[0].typed).strip()} "
                f"{parts[0].strategy.lower()}, or put the whole name in quotes"
            )
        return players
