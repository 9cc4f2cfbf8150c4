"""The counts behind a log's statistics, kept as ranges to allow for earlier mistakes.

After a wrong line, nobody knows whether the program went on with the wrong number or the right one.
So each count is a range, and a later figure passes if it fits the range. That is what keeps one
mistake from being reported again and again.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from diceshell.gutsy.statistics import Statistics


class Span(NamedTuple):
    """A count that lies from `low` to `high`."""

    low: int = 0
    high: int = 0

    def contains(self, count: int) -> bool:
        """Whether `count` lies in the range."""
        return self.low <= count <= self.high

    def plus(self, other: "Span") -> "Span":
        """Return the range of the sum."""
        return Span(self.low + other.low, self.high + other.high)


@lru_cache(maxsize=1024)
def spanning(*counts: int) -> Span:
    """Return the range that contains all of `counts`."""
    return Span(min(counts), max(counts))


@dataclass
class Counts:
    """The counts for one game or for many. The dictionaries are keyed by each player's `name_key`.

    Attributes:
        games: How many games are counted.
        faces: How often each of the faces 1 to 6 was printed.
        doubtful_faces: How many throws the program may have counted differently from `faces`.
        throws: Each player's number of throws.
        banked: Each player's number of turns that scored.
        wins: Each player's number of wins.
        winner_throws: The throws that the winners made in the games they won.
        incomplete: Whether turns are missing, so that the statistics cannot be checked.
    """

    games: int = 0
    faces: list[int] = field(default_factory=lambda: [0] * 6)
    doubtful_faces: int = 0
    throws: defaultdict[str, Span] = field(default_factory=lambda: defaultdict(Span))
    banked: defaultdict[str, Span] = field(default_factory=lambda: defaultdict(Span))
    wins: defaultdict[str, Span] = field(default_factory=lambda: defaultdict(Span))
    winner_throws: Span = field(default_factory=Span)
    incomplete: bool = False

    def add(self, game: "Counts") -> None:
        """Add a game's counts to these."""
        self.games += game.games
        self.faces = [a + b for a, b in zip(self.faces, game.faces, strict=True)]
        self.doubtful_faces += game.doubtful_faces
        pairs = ((self.throws, game.throws), (self.banked, game.banked), (self.wins, game.wins))
        for pooled, counts in pairs:
            for name, count in counts.items():
                pooled[name] = pooled[name].plus(count)
        self.winner_throws = self.winner_throws.plus(game.winner_throws)
        self.incomplete |= game.incomplete

    def add_exact(self, game: Statistics, seats: Sequence[str]) -> None:
        """Add the counts of a game that leaves no doubt. `seats` has its players in order."""
        self.games += game.games
        self.faces = [a + b for a, b in zip(self.faces, game.faces, strict=True)]
        pairs = ((self.throws, game.throws), (self.banked, game.reached), (self.wins, game.wins))
        for pooled, counts in pairs:
            for name, count in zip(seats, counts, strict=True):
                pooled[name] = pooled[name].plus(spanning(count))
        self.winner_throws = self.winner_throws.plus(spanning(game.winner_throws))
