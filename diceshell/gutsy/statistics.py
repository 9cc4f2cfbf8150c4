"""The counts behind Gutsy's statistics, for one game and pooled."""

from collections.abc import Iterable, Iterator
from itertools import cycle
from operator import add
from typing import NamedTuple

from diceshell.common.errors import DiceError, check_iterable, check_type
from diceshell.dice import check_face
from diceshell.gutsy.rules import Turn
from diceshell.gutsy.table import Table


class _Counts(NamedTuple):
    """The fields of `Statistics`. Only a subclass of a named tuple can carry anything more."""

    games: int
    faces: tuple[int, ...]
    wins: tuple[int, ...]
    throws: tuple[int, ...]
    reached: tuple[int, ...]
    winner_throws: int


class Statistics(_Counts):
    """Counts over whole games.

    Attributes:
        games: How many games were counted.
        faces: How often each face from 1 to 6 fell.
        wins: The games won, by seat.
        throws: The dice thrown, by seat.
        reached: The turns banked, by seat.
        winner_throws: The throws that winners made in the games that they won.
        games_without_faces: How many of the games had a turn that was given by its total alone.
            Of those, only the win is counted. It is no field of the tuple.
    """

    _table: Table | None = None
    games_without_faces = 0

    @property
    def games_with_faces(self) -> int:
        """How many games the counts of faces, throws and turns cover."""
        return self.games - self.games_without_faces

    def of(self, table: Table | None) -> "Statistics":
        """Return the same counts, marked with their table so that `pool` can refuse another's."""
        marked = Statistics(*self)
        marked._table = table
        marked.games_without_faces = self.games_without_faces
        return marked


class Summary(NamedTuple):
    """How one game ended, with its counts."""

    winner: int
    rounds: int
    totals: tuple[int, ...]
    statistics: Statistics


def no_statistics(table: Table) -> Statistics:
    """Return the counts before any game."""
    zeros = (0,) * len(table.players)
    return Statistics(
        games=0, faces=(0,) * 6, wins=zeros, throws=zeros, reached=zeros, winner_throws=0
    )


def win_without_faces(table: Table, winner: int) -> Statistics:
    """Return the counts of one game whose throws are not all known."""
    wins = tuple(int(seat == winner) for seat in range(len(table.players)))
    counts = no_statistics(table)._replace(games=1, wins=wins)
    counts.games_without_faces = 1
    return counts


def summarise(table: Table, turns: Iterable[Turn]) -> Summary:
    """Count a game's turns as they come, so that even a very long game needs no memory."""
    seats = len(table.players)
    faces = [0] * 7  # Indexed by the face itself, so place 0 is spare.
    totals = [0] * seats
    throws = [0] * seats
    reached = [0] * seats
    rounds = 0
    seat = 0
    for seat, thrown, points, total in turns:
        for face in thrown:
            faces[face] += 1
        throws[seat] += len(thrown)
        if points:
            reached[seat] += 1
            totals[seat] = total
        if seat == 0:
            rounds += 1
    winner = seat  # The last turn is the winner's.
    wins = [0] * seats
    wins[winner] = 1
    counts = Statistics(
        games=1,
        faces=tuple(faces[1:]),
        wins=tuple(wins),
        throws=tuple(throws),
        reached=tuple(reached),
        winner_throws=throws[winner],
    )
    return Summary(winner, rounds, tuple(totals), counts)


def _whole_game(table: Table, turns: Iterable[Turn]) -> Iterator[Turn]:
    """Yield the turns, refusing any that are not those of one whole game at this table."""
    totals = [0] * len(table.players)
    for turn, seat in zip(check_iterable(turns, "the turns"), cycle(range(len(totals)))):
        check_type(turn, Turn, "each turn")
        points = 0 if 1 in turn.faces else sum(map(check_face, turn.faces))
        expected = Turn(seat, turn.faces, points, totals[seat] + points)
        already_won = max(totals) >= table.goal
        if already_won or turn != expected:
            raise DiceError("these turns do not follow each other in one game at this table")
        totals[seat] = turn.total
        yield turn
    if max(totals, default=0) < table.goal:
        raise DiceError(f"these turns are not a whole game: nobody reaches {table.goal}")


def game_statistics(table: Table, turns: Iterable[Turn]) -> Statistics:
    """Count the throws and the win of one whole game.

    Args:
        table: The table at which it was played.
        turns: All its turns, as `play_game` gives them.

    Returns:
        The counts of that game.

    Raises:
        DiceError: If the turns are not one whole game at this table.
    """
    check_type(table, Table, "the table")
    return summarise(table, _whole_game(table, turns)).statistics.of(table)


def add_counts(first: Statistics, second: Statistics) -> Statistics:
    """Add two sets of counts that are known to be from one table."""
    counts = Statistics(
        first.games + second.games,
        tuple(map(add, first.faces, second.faces)),
        tuple(map(add, first.wins, second.wins)),
        tuple(map(add, first.throws, second.throws)),
        tuple(map(add, first.reached, second.reached)),
        first.winner_throws + second.winner_throws,
    )
    counts.games_without_faces = first.games_without_faces + second.games_without_faces
    return counts


def _may_share_a_table(first: Statistics, second: Statistics) -> bool:
    """Whether the seats agree, and the goal and strategies too if both tables are known."""
    if len(first.wins) != len(second.wins):
        return False
    if first._table is None or second._table is None:
        return True
    first_words = [strategy.word for strategy in first._table.strategies]
    second_words = [strategy.word for strategy in second._table.strategies]
    return first._table.goal == second._table.goal and first_words == second_words


def pool(first: Statistics, second: Statistics) -> Statistics:
    """Add two sets of counts from the same table.

    Args:
        first: The counts of some games.
        second: The counts of other games.

    Returns:
        The counts of all those games.

    Raises:
        DiceError: If their tables differ in strategies or goal.
    """
    check_type(first, Statistics, "the statistics")
    check_type(second, Statistics, "the statistics")
    if not _may_share_a_table(first, second):
        raise DiceError("these statistics come from different tables, so they cannot be added")
    return add_counts(first, second).of(first._table or second._table)
