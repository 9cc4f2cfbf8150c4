"""Plays games in bulk but keeps every turn, for long runs that are printed."""

from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import count, islice, pairwise

import numpy as np

from diceshell.common.slow_work import split_range
from diceshell.dice import DICE_A_WORD, DIVISOR, STEP, game_keys, mix_many, seeded_turn
from diceshell.gutsy.bulk.blocks import seat_turns
from diceshell.gutsy.bulk.packed import COUNTS, POINTS_SHIFT, Packed, throw_counts
from diceshell.gutsy.rules import Turn
from diceshell.gutsy.table import Table

_POWERS = 6 ** np.arange(DICE_A_WORD + 1)


@lru_cache(maxsize=2**15)
def _faces(code: int) -> tuple[int, ...]:
    """Read throws written as base-6 digits after a leading 1."""
    return (*_faces(code // 6), code % 6 + 1) if code > 1 else ()


def _log(table: Table, seed: int, games: range) -> Packed:
    """Return a column for each turn: game, turn, first twelve dice, packed outcome and total."""
    states, places = game_keys(seed, games), np.arange(len(games))
    sums = np.zeros((len(table.players), len(games)), np.int64)
    log = []
    for turn in count():
        seat = turn % len(sums)
        outcomes = seat_turns(table, seat, states, sums)
        sums[seat] += outcomes & ~COUNTS
        totals = sums[seat] >> POINTS_SHIFT
        dice = (mix_many(states) // DIVISOR).view(np.int64)
        log.append(np.array([places, np.full_like(places, turn), dice, outcomes, totals]))
        playing = (totals < table.goal).nonzero()[0]
        if not len(playing):
            break
        states, places, sums = states[playing] + STEP, places[playing], sums.take(playing, axis=1)
    columns = np.concatenate(log, axis=1)
    in_order: Packed = columns.take(columns[0].argsort(kind="stable"), axis=1)
    return in_order


def traced_games(table: Table, seed: int, games: range, at_once: int) -> Iterator[list[Turn]]:
    """Yield the turns of each game, exactly as `play_game` would."""
    for block in split_range(games, at_once):
        places, numbers, dice, outcomes, totals = _log(table, seed, block)
        throws = throw_counts(outcomes)
        known = np.minimum(throws, DICE_A_WORD)
        faces = list(map(_faces, (dice // _POWERS[DICE_A_WORD - known] + _POWERS[known]).tolist()))
        for at in (throws > known).nonzero()[0].tolist():
            thrown = seeded_turn(seed, block[places[at]], int(numbers[at]))
            faces[at] = tuple(islice(thrown, throws[at]))
        seats, points = numbers % len(table.players), outcomes >> POINTS_SHIFT
        fields = zip(seats.tolist(), faces, points.tolist(), totals.tolist(), strict=True)
        # This is Turn._make without its Python frame, which would double the cost of a turn.
        turns = list(map(partial(tuple.__new__, Turn), fields))
        starts = (numbers == 0).nonzero()[0].tolist()
        yield from (turns[start:end] for start, end in pairwise([*starts, len(turns)]))
