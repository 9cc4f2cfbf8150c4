"""The counts behind Gutsy's statistics, for one game and pooled."""

from collections.abc import Iterable
from operator import add
from typing import NamedTuple

from diceshell.gutsy.rules import Turn
from diceshell.gutsy.table import Table


class Statistics(NamedTuple):
    """Counts over whole games.

    Attributes:
        games: How many games were counted.
        faces: How often each face from 1 to 6 fell.
        wins: The games won, by seat.
        throws: The dice thrown, by seat.
        reached: The turns banked, by seat.
        winner_throws: The throws that winners made in the games that they won.
    """

    games: int
    faces: tuple[int, ...]
    wins: tuple[int, ...]
    throws: tuple[int, ...]
    reached: tuple[int, ...]
    winner_throws: int


class Summary(NamedTuple):
    """How one game ended, with its counts."""

    winner: int
    rounds: int
    totals: tuple[int, ...]
    statistics: Statistics


def no_statistics(table: Table) -> Statistics:
    """Return the counts before any game."""
    zeros = (0,) * len(table.players)
    return Statistics(0, (0,) * 6, zeros, zeros, zeros, 0)


def summarise(table: Table, turns: Iterable[Turn]) -> Summary:
    """Count a game's turns as they come, so that even a very long game needs no memory."""
    seats = len(table.players)
    faces, totals, throws, reached = [0] * 7, [0] * seats, [0] * seats, [0] * seats
    seat = rounds = 0
    for seat, thrown, points, total in turns:
        for face in thrown:
            faces[face] += 1
        throws[seat] += len(thrown)
        if points:
            reached[seat] += 1
            totals[seat] = total
        if seat == 0:
            rounds += 1
    wins = [0] * seats
    wins[seat] = 1
    counts = Statistics(
        1, tuple(faces[1:]), tuple(wins), tuple(throws), tuple(reached), throws[seat]
    )
    return Summary(seat, rounds, tuple(totals), counts)


def game_statistics(table: Table, turns: Iterable[Turn]) -> Statistics:
    """Count the throws and the win of one whole game.

    Args:
        table: The table at which it was played.
        turns: All its turns, as `play_game` gives them.

    Returns:
        The counts of that game.
    """
    return summarise(table, turns).statistics


def pool(first: Statistics, second: Statistics) -> Statistics:
    """Add two sets of counts from the same table.

    Args:
        first: The counts of some games.
        second: The counts of other games.

    Returns:
        The counts of all those games.
    """
    return Statistics(
        first.games + second.games,
        tuple(map(add, first.faces, second.faces)),
        tuple(map(add, first.wins, second.wins)),
        tuple(map(add, first.throws, second.throws)),
        tuple(map(add, first.reached, second.reached)),
        first.winner_throws + second.winner_throws,
    )
