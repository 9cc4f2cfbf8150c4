"""Plays one very long game at a time, thousands of turns at once.

`bulk` needs a step for every turn of a block's longest game, which is too slow when nearly all
turns are lost. But a turn's dice do not depend on earlier turns, and only its target does. So a
stretch of rounds is played with guessed totals, and again with the totals that this gives, until
nothing changes.
"""

import numpy as np

from diceshell.dice import MASK, STEP, game_keys
from diceshell.gutsy.bulk.blocks import seat_turns
from diceshell.gutsy.bulk.packed import POINTS_SHIFT, Packed, Words, face_sums, play_turns
from diceshell.gutsy.statistics import Statistics, Summary
from diceshell.gutsy.table import Table
from diceshell.gutsy.turn_chances import expected_rounds

_MOST_TURNS_AT_ONCE = 2**16


def _up_to_the_win(turns: Packed, totals: Packed, goal: int) -> Packed:
    """Blank the turns that come after a winning one."""
    won = totals[:, None] + (turns >> POINTS_SHIFT).cumsum(axis=1) >= goal
    if won.any():
        turns.T.flat[won.T.argmax() + 1 :] = 0
    return turns


def _play_stretch(table: Table, states: Words, totals: Packed) -> Packed:
    """Return packed turns by seat and round, given the totals before the first."""
    goal = table.goal
    if all(strategy.ignores_totals for strategy in table.strategies):
        targets = np.repeat([each.target(0, 0, goal) for each in table.strategies], states.shape[1])
        return _up_to_the_win(
            play_turns(states.ravel(), targets).reshape(states.shape), totals, goal
        )
    turns = np.zeros(states.shape, np.int64)
    while True:
        points = turns >> POINTS_SHIFT
        after = totals[:, None] + points.cumsum(axis=1)
        sums = np.minimum(after - points, goal - 1) << POINTS_SHIFT
        replayed = np.empty_like(turns)
        for seat, seat_states in enumerate(states):
            replayed[seat] = seat_turns(table, seat, seat_states, sums)
            sums[seat] = np.minimum(after[seat], goal - 1) << POINTS_SHIFT
        if np.array_equal(_up_to_the_win(replayed, totals, goal), turns):
            return turns
        turns = replayed


def play_long_game(table: Table, seed: int, number: int) -> Summary:
    """Play one seeded game, exactly as `rules.play_game` would, and count it."""
    seats = len(table.players)
    stretch = min(int(expected_rounds(table)) + 1, _MOST_TURNS_AT_ONCE // seats)
    turn_numbers = np.arange(stretch * seats, dtype=np.uint64).reshape(stretch, seats).T.copy()
    states = game_keys(seed, range(number, number + 1)) + turn_numbers * np.uint64(STEP)
    totals, banked = np.zeros((2, seats), np.int64)
    faces, rounds = np.zeros((seats, 6), np.int64), 0
    while totals.max() < table.goal:
        turns = _play_stretch(table, states, totals)
        totals += (turns >> POINTS_SHIFT).sum(axis=1)
        banked += np.count_nonzero(turns >> POINTS_SHIFT, axis=1)
        faces += face_sums(turns)
        rounds += int(np.count_nonzero(turns[0]))
        states += stretch * seats * STEP & MASK
    winner, throws = int(totals.argmax()), tuple(faces.sum(axis=1).tolist())
    wins = tuple(1 if seat == winner else 0 for seat in range(seats))
    by_face = tuple(faces.sum(axis=0).tolist())
    counts = Statistics(1, by_face, wins, throws, tuple(banked.tolist()), throws[winner])
    return Summary(winner, rounds, tuple(totals.tolist()), counts)
