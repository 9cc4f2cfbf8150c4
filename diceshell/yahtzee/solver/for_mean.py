"""Solves the scorecard game: the mean points still to come from every position.

A turn always fills a box, so positions are solved in rising order of their open boxes.
"""

import math
from functools import lru_cache, partial

import numpy as np
from numpy.typing import NDArray

from diceshell.common import cache
from diceshell.common.slow_work import Progress, in_parallel
from diceshell.dice import FACES
from diceshell.yahtzee.boxes import BOXES, UPPER
from diceshell.yahtzee.card import UPPER_GOAL, upper_sums
from diceshell.yahtzee.solver.keeps import Indices, Values, opening_value
from diceshell.yahtzee.solver.turn_values import BONUS_BIT, BOX_BITS, STATES, YAHTZEE, final_values

# Raise this whenever the meaning or the layout of the table changes.
_CACHE_VERSION = 1
_STORED_AS = np.dtype("<f8")

BATCH = 384
"""How many columns are valued side by side."""


def _upper_halves() -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Return two tables by open upper boxes and upper points: reachable, and too low for 63.

    The open boxes are bits: in row 0b000101, the ones and the threes are open.
    """
    reachable = np.zeros((2 ** len(UPPER), UPPER_GOAL + 1), bool)
    hopeless = np.zeros_like(reachable)
    for open_bits in range(len(reachable)):
        filled = tuple(face for face in FACES if not open_bits & (1 << (face - 1)))
        reachable[open_bits, [min(points, UPPER_GOAL) for points in upper_sums(filled)]] = True
        most_to_come = 5 * (sum(FACES) - sum(filled))
        hopeless[open_bits, : max(0, UPPER_GOAL - most_to_come)] = True
    return reachable, hopeless


def reachable_states() -> tuple[Indices, NDArray[np.bool_]]:
    """Return the states that a game can reach, and which of them cannot earn the upper bonus."""
    states = np.arange(STATES)
    # The yahtzee box cannot both have 50 and be open.
    states = states[((states & BONUS_BIT) == 0) | ((states & BOX_BITS[YAHTZEE]) == 0)]
    open_bits = states // BOX_BITS[0] % 2 ** len(UPPER)
    upper_points = states % BONUS_BIT
    reachable, hopeless = _upper_halves()
    kept = reachable[open_bits, upper_points]
    return states[kept], hopeless[open_bits, upper_points][kept]


def _solve_batch(future: Values, joker: str, states: Indices) -> int:
    """Fill in the values of `states`, and return how many they are."""
    future[states] = opening_value(final_values(states, future, joker))
    return len(states)


def solve(joker: str, progress: Progress) -> Values:
    """Return every state's mean points to come under best play."""
    states, hopeless = reachable_states()
    # With the upper bonus out of reach, the future is the same as with it already won.
    # 63 is 0b111111, so the `|` makes any upper points 63.
    hopeless_states = states[hopeless]
    stand_ins = hopeless_states | UPPER_GOAL
    states = np.union1d(states[~hopeless], stand_ins)
    future = np.zeros(STATES)
    open_counts = np.bitwise_count(states // BOX_BITS[0])
    done = int((open_counts == 0).sum())
    for open_boxes in range(1, len(BOXES) + 1):
        level = states[open_counts == open_boxes]
        batches = np.array_split(level, math.ceil(len(level) / BATCH))
        for solved in in_parallel(partial(_solve_batch, future, joker), batches):
            done += solved
            progress(done, len(states))
        future[hopeless_states] = future[stand_ins]
    return future


def _cache_name(joker: str) -> str:
    return f"scorecard-{joker}-v{_CACHE_VERSION}.bin"


def _fetch(joker: str) -> bytes | None:
    """Return the table from the user's cache, if it is whole there."""
    stored = cache.fetch(_cache_name(joker))
    return stored if stored and len(stored) == STATES * _STORED_AS.itemsize else None


def _fetch_or_solve(joker: str, progress: Progress) -> Values:
    """Take the table from the cache, or else solve it and store it there."""
    stored = _fetch(joker)
    if stored is not None:
        return np.frombuffer(stored, _STORED_AS).astype(np.float64, copy=False)
    future = solve(joker, progress)
    cache.store(_cache_name(joker), future.astype(_STORED_AS).tobytes())
    return future


solution = cache.CachedSolver(_fetch_or_solve)


def is_solved(joker: str) -> bool:
    """Whether `solution` would answer without solving."""
    return solution.knows(joker) or _fetch(joker) is not None


@lru_cache
def solution_without_upper_bonus(joker: str) -> Values:
    """Return the mean points to come if there were no upper bonus, for the states with 63 points.

    They are so few that this needs neither threads nor a file.
    """
    states = np.unique(reachable_states()[0] | UPPER_GOAL)
    open_counts = np.bitwise_count(states // BOX_BITS[0])
    future = np.zeros(STATES)
    for open_boxes in range(1, len(BOXES) + 1):
        level = states[open_counts == open_boxes]
        for batch in np.array_split(level, math.ceil(len(level) / BATCH)):
            _solve_batch(future, joker, batch)
    return future
