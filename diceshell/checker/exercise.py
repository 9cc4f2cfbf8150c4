"""What the checker needs to know about a game. Each game's folder builds one `Exercise`."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from diceshell.checker.requirement import Requirement

Log = Callable[[], Iterator[tuple[int, str]]]
"""Yields a log's numbered lines from its start, as often as it is called."""


class Given(NamedTuple):
    """What is known about a log without reading it. Names are keys from `name_key`."""

    risks: Mapping[str, int]
    seats: tuple[str, ...] = ()
    games: int | None = None


class Exercise(NamedTuple):
    """One game as a programming exercise.

    Attributes:
        recognises: Says whether a line could belong only to this game.
        evidence: Reads a log, and yields it in pieces for the requirements. It raises
            NotUnderstood if the log is not of this game.
    """

    name: str
    summary: str
    recognises: Callable[[str], bool]
    evidence: Callable[[Log, Given], Iterator[object]]
    requirements: Sequence[Requirement]
