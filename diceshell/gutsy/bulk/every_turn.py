"""Plays games in bulk but keeps every turn, for long runs that are printed."""

from itertools import count
from typing import NamedTuple

import numpy as np

from diceshell.dice import DIVISOR, STEP, game_keys, mix_many
from diceshell.gutsy.bulk.blocks import seat_turns
from diceshell.gutsy.bulk.packed import COUNTS, POINTS_SHIFT, Integers, face_counts
from diceshell.gutsy.table import Table


class Turns(NamedTuple):
    """The turns of some games, game after game. Each array has an element for every turn.

    Attributes:
        places: The place of the turn's game among those games.
        numbers: The turn's number within its game, from 0.
        seats: Whose turn it is.
        first_dice: The turn's first twelve dice, thrown or not, as one number in base 6.
        throws: How many dice were thrown.
        points: The points that were banked.
        totals: The player's total after the turn.
    """

    places: Integers
    numbers: Integers
    seats: Integers
    first_dice: Integers
    throws: Integers
    points: Integers
    totals: Integers


class Results(NamedTuple):
    """How those games went. The last index of each array is the game's place.

    Attributes:
        first_turns: The index in `Turns` of the game's first turn.
        last_turns: The index of its last turn.
        winners: The winner's seat.
        faces: How often each face fell: faces[face - 1, place].
        throws: The dice thrown: throws[seat, place].
        reached: The turns banked, by seat.
        totals: The final totals, by seat.
    """

    first_turns: Integers
    last_turns: Integers
    winners: Integers
    faces: Integers
    throws: Integers
    reached: Integers
    totals: Integers


def _play_side_by_side(table: Table, seed: int, games: range) -> list[Integers]:
    """Play the first turn of every game, then the second turn of every game, and so on.

    Return an array for each of these, with an element for every turn in that order: its game's
    place, its number, its first twelve dice, the packed turn, and the player's total after it.
    """
    seats = len(table.players)
    states = game_keys(seed, games)
    places = np.arange(len(games))
    tallies = np.zeros((seats, len(games)), np.int64)
    steps = []
    for number in count():
        seat = number % seats
        outcomes = seat_turns(table, seat, states, tallies)
        # Only the points are added, so that no count can overflow.
        tallies[seat] += outcomes & ~COUNTS
        totals = tallies[seat] >> POINTS_SHIFT
        first_dice = (mix_many(states) // DIVISOR).view(np.int64)
        steps.append((places, np.full_like(places, number), first_dice, outcomes, totals))

        playing = (totals < table.goal).nonzero()[0]
        if not len(playing):
            break
        states = states.take(playing) + STEP
        places = places.take(playing)
        tallies = tallies.take(playing, axis=1)
    return [np.concatenate(arrays) for arrays in zip(*steps, strict=True)]


def trace_games(table: Table, seed: int, games: range) -> tuple[Turns, Results]:
    """Play games exactly as `play_game` would. All their turns are held in memory together.

    Args:
        table: The players, who must all be automatic, and the goal.
        seed: The seed, which together with a game's number decides its dice.
        games: The numbers of the games to play: `range(1, 101)` is the first hundred.
    """
    played = _play_side_by_side(table, seed, games)
    places, numbers, *_ = played
    lengths = np.bincount(places)
    first_turns = lengths.cumsum() - lengths
    last_turns = first_turns + lengths - 1
    order = np.empty_like(places)
    order[first_turns.take(places) + numbers] = np.arange(len(places))
    places, numbers, first_dice, outcomes, totals = (array.take(order) for array in played)

    seat_count = len(table.players)
    seats = (np.arange(lengths.max()) % seat_count).take(numbers)
    faces = face_counts(outcomes)
    throws = faces.sum(axis=0)
    points = outcomes >> POINTS_SHIFT
    cells = seats * len(games) + places

    def by_seat(figures: Integers) -> Integers:
        """Add a figure of each turn up, for each seat in each game."""
        sums = np.bincount(cells, figures, seat_count * len(games))
        return sums.astype(np.int64).reshape(seat_count, len(games))

    results = Results(
        first_turns,
        last_turns,
        winners=seats.take(last_turns),
        faces=np.add.reduceat(faces, first_turns, axis=1),
        throws=by_seat(throws),
        reached=by_seat(np.sign(points)),
        totals=by_seat(points),
    )
    return Turns(places, numbers, seats, first_dice, throws, points, totals), results
