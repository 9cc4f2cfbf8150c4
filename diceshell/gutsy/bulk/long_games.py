"""Plays one very long game at a time, thousands of turns at once.

`blocks` needs a step for every turn of a block's longest game, which is too slow when nearly all
turns are lost. But a turn's dice do not depend on earlier turns, and only its target does. So a
stretch of rounds is played with guessed totals, and again with the totals that this gives, until
nothing changes.

The arrays of turns and of states have a row for each seat, and a column for each round.
"""

import numpy as np

from diceshell.dice import MASK, STEP, game_keys
from diceshell.gutsy.bulk.blocks import seat_turns
from diceshell.gutsy.bulk.packed import POINTS_SHIFT, Integers, Packed, Words, face_sums, play_turns
from diceshell.gutsy.statistics import Statistics, Summary
from diceshell.gutsy.table import Table
from diceshell.gutsy.turn_chances import expected_rounds

_MOST_TURNS_AT_ONCE = 2**16


def _blank_after_win(turns: Packed, totals: Integers, goal: int) -> None:
    """Set to 0 the turns that come after a winning one, given the totals before the first."""
    won = totals[:, None] + (turns >> POINTS_SHIFT).cumsum(axis=1) >= goal
    if won.any():
        # Transposed, the arrays read round after round: in the order of play.
        winning_turn = won.T.argmax()
        turns.T.flat[winning_turn + 1 :] = 0


def _play_fixed_targets(table: Table, states: Words, totals: Integers) -> Packed:
    """Play a stretch in one pass, for players whose targets never change."""
    seat_targets = [strategy.target(0, 0, table.goal) for strategy in table.strategies]
    targets = np.repeat(seat_targets, states.shape[1])
    turns = play_turns(states.ravel(), targets).reshape(states.shape)
    _blank_after_win(turns, totals, table.goal)
    return turns


def _play_until_settled(table: Table, states: Words, totals: Integers) -> Packed:
    """Play a stretch again and again, each time with the totals that the last pass gave."""
    # A guess may run past the goal, where a strategy has no target.
    highest_total = table.goal - 1
    turns = np.zeros(states.shape, np.int64)
    while True:
        points = turns >> POINTS_SHIFT
        after_round = totals[:, None] + points.cumsum(axis=1)
        tallies = np.minimum(after_round - points, highest_total) << POINTS_SHIFT
        replayed = np.empty_like(turns)
        for seat, seat_states in enumerate(states):
            replayed[seat] = seat_turns(table, seat, seat_states, tallies)
            # The later seats see this one's total as it is after its turn.
            tallies[seat] = np.minimum(after_round[seat], highest_total) << POINTS_SHIFT
        _blank_after_win(replayed, totals, table.goal)
        if np.array_equal(replayed, turns):
            return turns
        turns = replayed


def _play_stretch(table: Table, states: Words, totals: Integers) -> Packed:
    """Return the packed turns of some rounds, given the totals before the first."""
    if all(strategy.ignores_totals for strategy in table.strategies):
        return _play_fixed_targets(table, states, totals)
    return _play_until_settled(table, states, totals)


def _first_states(seed: int, number: int, seats: int, rounds: int) -> Words:
    """Return the states of the dice for a game's first rounds, indexed by [seat, round].

    Args:
        seed: The seed, which together with a game's number decides its dice.
        number: The game's number, counted from 1.
        seats: How many players there are.
        rounds: How many rounds to cover, from the start of the game.
    """
    # With two seats, the turns' numbers are [[0, 2, 4, ...], [1, 3, 5, ...]].
    turn_numbers = np.arange(rounds * seats, dtype=np.uint64).reshape(rounds, seats).T.copy()
    return game_keys(seed, range(number, number + 1)) + turn_numbers * np.uint64(STEP)


def play_long_game(table: Table, seed: int, number: int) -> Summary:
    """Play one seeded game, exactly as `rules.play_game` would, and count it."""
    seats = len(table.players)
    rounds_at_once = min(int(expected_rounds(table)) + 1, _MOST_TURNS_AT_ONCE // seats)
    states = _first_states(seed, number, seats, rounds_at_once)
    totals = np.zeros(seats, np.int64)
    banked = np.zeros(seats, np.int64)
    faces = np.zeros((seats, 6), np.int64)
    rounds = 0
    while totals.max() < table.goal:
        turns = _play_stretch(table, states, totals)
        points = turns >> POINTS_SHIFT
        totals += points.sum(axis=1)
        banked += np.count_nonzero(points, axis=1)
        faces += face_sums(turns)
        # Even a lost turn counts its 1, so only a blanked turn is 0.
        rounds += int(np.count_nonzero(turns[0]))
        states += (rounds_at_once * seats * STEP) & MASK

    winner = int(totals.argmax())
    throws = tuple(faces.sum(axis=1).tolist())
    counts = Statistics(
        games=1,
        faces=tuple(faces.sum(axis=0).tolist()),
        wins=tuple(1 if seat == winner else 0 for seat in range(seats)),
        throws=throws,
        reached=tuple(banked.tolist()),
        winner_throws=throws[winner],
    )
    return Summary(winner, rounds, tuple(totals.tolist()), counts)
