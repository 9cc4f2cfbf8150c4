"""The counts behind the scorecard game's statistics, for one game and pooled."""

import math
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from operator import add
from typing import NamedTuple

from diceshell.yahtzee.boxes import BOXES
from diceshell.yahtzee.card import Card
from diceshell.yahtzee.table import Table


class Record(NamedTuple):
    """One player's results.

    A tie splits one win. `scores` counts the games with each total, `boxes` sums each box's
    points, and the two bonuses count the games that earned them.
    """

    wins: Fraction
    scores: Counter[int]
    boxes: tuple[int, ...]
    upper_bonuses: int
    yahtzee_bonuses: int

    @property
    def mean(self) -> float | None:
        """The mean total; None before any game."""
        games = self.scores.total()
        if not games:
            return None
        return sum(score * count for score, count in self.scores.items()) / games

    @property
    def sd(self) -> float | None:
        """The sample standard deviation of the totals; 0 after one game."""
        mean = self.mean
        if mean is None:
            return None
        squares = math.fsum((score - mean) ** 2 * count for score, count in self.scores.items())
        return math.sqrt(squares / max(1, self.scores.total() - 1))


class Statistics(NamedTuple):
    """The number of games, and a record for each seat."""

    games: int
    players: tuple[Record, ...]


def no_statistics(table: Table) -> Statistics:
    """Return the counts before any game."""
    empty = (Record(Fraction(0), Counter(), (0,) * len(BOXES), 0, 0) for _ in table.names)
    return Statistics(0, tuple(empty))


def winners(totals: Sequence[int]) -> list[int]:
    """Return the seats with the highest total."""
    highest = max(totals)
    return [seat for seat, total in enumerate(totals) if total == highest]


def game_statistics(cards: Sequence[Card]) -> Statistics:
    """Return the counts of one finished game."""
    best = winners([card.total for card in cards])
    records = (
        Record(
            wins=Fraction(1, len(best)) if seat in best else Fraction(0),
            scores=Counter([card.total]),
            boxes=tuple(points or 0 for points in card.boxes.values()),
            upper_bonuses=int(card.upper_bonus > 0),
            yahtzee_bonuses=int(card.yahtzee_bonus > 0),
        )
        for seat, card in enumerate(cards)
    )
    return Statistics(1, tuple(records))


def pool(first: Statistics, second: Statistics) -> Statistics:
    """Add two sets of counts from the same table."""
    records = (
        Record(
            one.wins + other.wins,
            one.scores + other.scores,
            tuple(map(add, one.boxes, other.boxes)),
            one.upper_bonuses + other.upper_bonuses,
            one.yahtzee_bonuses + other.yahtzee_bonuses,
        )
        for one, other in zip(first.players, second.players, strict=True)
    )
    return Statistics(first.games + second.games, tuple(records))
