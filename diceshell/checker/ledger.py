"""A log's counts, with room for doubt.

After a wrong line, nobody knows whether the program went on with the wrong number or the right
one. So each count is a range, and a later figure passes if it fits the range. That is what keeps
one mistake from being reported again and again.
"""

from collections import defaultdict
from typing import NamedTuple


class Span(NamedTuple):
    """A count that lies from `low` to `high`."""

    low: int = 0
    high: int = 0

    def plus(self, other: "Span") -> "Span":
        """Return the range of the sum."""
        return Span(self.low + other.low, self.high + other.high)


def spanning(*counts: int) -> Span:
    """Return the range that holds all of `counts`."""
    return Span(min(counts), max(counts))


class Ledger:
    """The counts of one game or of many. `blind` means that turns are missing from them."""

    def __init__(self) -> None:
        """Start at zero."""
        self.games = 0
        self.faces = [0] * 6
        self.doubtful_faces = 0
        self.throws: defaultdict[str, Span] = defaultdict(Span)
        self.banked: defaultdict[str, Span] = defaultdict(Span)
        self.wins: defaultdict[str, Span] = defaultdict(Span)
        self.winner_throws = Span()
        self.blind = False

    def add(self, game: "Ledger") -> None:
        """Pool another ledger into this one."""
        self.games += game.games
        self.faces = [a + b for a, b in zip(self.faces, game.faces, strict=True)]
        self.doubtful_faces += game.doubtful_faces
        pairs = ((self.throws, game.throws), (self.banked, game.banked), (self.wins, game.wins))
        for pooled, counts in pairs:
            for name, count in counts.items():
                pooled[name] = pooled[name].plus(count)
        self.winner_throws = self.winner_throws.plus(game.winner_throws)
        self.blind |= game.blind
