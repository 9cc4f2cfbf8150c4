"""Plays games in bulk but keeps every turn, for long runs that are printed."""

from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import count, islice, pairwise
from typing import NamedTuple

import numpy as np

from diceshell.common.slow_work import split_range
from diceshell.dice import DICE_A_WORD, DIVISOR, STEP, game_keys, mix_many, seeded_turn
from diceshell.gutsy.bulk.blocks import seat_turns
from diceshell.gutsy.bulk.packed import COUNTS, POINTS_SHIFT, Integers, Packed, throw_counts
from diceshell.gutsy.rules import Turn
from diceshell.gutsy.table import Table

_POWERS_OF_SIX = 6 ** np.arange(DICE_A_WORD + 1)


class _Log(NamedTuple):
    """The turns of a block of games, game after game. Each array has an element for every turn.

    Attributes:
        places: The place of the turn's game in the block.
        turn_numbers: The turn's number within its game, from 0.
        first_dice: The turn's first twelve dice, thrown or not, as one number in base 6.
        outcomes: The packed turn.
        totals: The player's total after the turn.
    """

    places: Integers
    turn_numbers: Integers
    first_dice: Integers
    outcomes: Packed
    totals: Integers


def _play_and_log(table: Table, seed: int, games: range) -> _Log:
    """Play these games side by side, and return all their turns."""
    seats = len(table.players)
    states = game_keys(seed, games)
    places = np.arange(len(games))
    tallies = np.zeros((seats, len(games)), np.int64)
    steps = []
    for turn_number in count():
        seat = turn_number % seats
        outcomes = seat_turns(table, seat, states, tallies)
        # Only the points are added, so that no count can overflow.
        tallies[seat] += outcomes & ~COUNTS
        totals = tallies[seat] >> POINTS_SHIFT
        first_dice = (mix_many(states) // DIVISOR).view(np.int64)
        turn_numbers = np.full_like(places, turn_number)
        steps.append(np.array([places, turn_numbers, first_dice, outcomes, totals]))

        playing = (totals < table.goal).nonzero()[0]
        if not len(playing):
            break
        states = states[playing] + STEP
        places = places[playing]
        tallies = tallies.take(playing, axis=1)
    by_turn = np.concatenate(steps, axis=1)
    # A stable sort by game keeps each game's turns in order.
    order = _Log(*by_turn).places.argsort(kind="stable")
    return _Log(*by_turn.take(order, axis=1))


@lru_cache(maxsize=2**15)
def _decode_faces(code: int) -> tuple[int, ...]:
    """Read throws written as base-6 digits after a leading 1: 1530 in base 6 is (6, 4, 1)."""
    if code <= 1:
        return ()
    earlier, last_digit = divmod(code, 6)
    return (*_decode_faces(earlier), last_digit + 1)


def _faces_thrown(log: _Log, seed: int, games: range) -> list[tuple[int, ...]]:
    """Return the faces of each turn in the log."""
    throws = throw_counts(log.outcomes)
    logged = np.minimum(throws, DICE_A_WORD)
    # Drop the dice that were not thrown. The leading 1 then shows how many are left.
    codes = log.first_dice // _POWERS_OF_SIX[DICE_A_WORD - logged]
    codes += _POWERS_OF_SIX[logged]
    faces = list(map(_decode_faces, codes.tolist()))
    # The few turns of more than twelve throws ask the plain dice.
    for index in (throws > logged).nonzero()[0].tolist():
        dice = seeded_turn(seed, games[log.places[index]], int(log.turn_numbers[index]))
        faces[index] = tuple(islice(dice, throws[index]))
    return faces


def traced_games(table: Table, seed: int, games: range, at_once: int) -> Iterator[list[Turn]]:
    """Yield the turns of each game, exactly as `play_game` would.

    Args:
        table: The players, who must all be automatic, and the goal.
        seed: The seed, which together with a game's number decides its dice.
        games: The numbers of the games to play: `range(1, 101)` is the first hundred.
        at_once: How many games to play side by side. All their turns are held in memory together,
            so this limits the memory used. It does not change the results.
    """
    for block in split_range(games, at_once):
        log = _play_and_log(table, seed, block)
        seats = log.turn_numbers % len(table.players)
        faces = _faces_thrown(log, seed, block)
        points = log.outcomes >> POINTS_SHIFT
        fields = zip(seats.tolist(), faces, points.tolist(), log.totals.tolist(), strict=True)
        # This is Turn._make without its Python frame, which would double the cost of a turn.
        turns = list(map(partial(tuple.__new__, Turn), fields))
        game_starts = (log.turn_numbers == 0).nonzero()[0].tolist()
        for start, end in pairwise([*game_starts, len(turns)]):
            yield turns[start:end]
