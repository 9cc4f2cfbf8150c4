"""Best play for two: the chance to win from every pair of totals, and when to stop.

Banking raises the sum of the totals, so pairs are solved in falling order of that sum. Within
one sum, a lost turn leads from (own, rival) to (rival, own) and back. Each side's chance is
linear in the other's once the stops are fixed, so we fix them, solve the two equations, choose
the stops again, and repeat until nothing moves: policy iteration.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from diceshell.common.cache import CachedSolver
from diceshell.common.slow_work import Progress

Chances = NDArray[np.float64]
Totals = NDArray[np.int64]
StopTable = NDArray[np.uint8]
"""By own total, the rival's and the turn's sum: the lowest sum from there on that is banked."""

_SETTLED = 1e-13


class Solution(NamedTuple):
    """The chance to win by own total and the rival's, and where best play holds."""

    win: Chances
    next_stop: StopTable


def diagonals(goal: int, progress: Progress) -> Iterator[tuple[Totals, Totals]]:
    """Yield the own and the rival's totals of all pairs with one sum, the highest sum first."""
    sums = range(2 * goal - 2, -1, -1)
    for done, total in enumerate(sums, 1):
        own = np.arange(max(0, total - goal + 1), min(total, goal - 1) + 1)
        yield own, own[::-1]
        progress(done, len(sums))


def _hold_chances(win: Chances, own: Totals, rival: Totals) -> Chances:
    """Return the chance to win by banking each sum (rows) from each pair (columns)."""
    goal = len(win)
    banked = own + np.arange(goal - own.min() + 6)[:, None]
    chances: Chances = np.where(banked < goal, 1 - win[rival, np.minimum(banked, goal - 1)], 1.0)
    return chances


def _sweep(hold: Chances, after_loss: Chances) -> tuple[Chances, NDArray[np.bool_]]:
    """Work back through a turn, choosing the better action at each sum.

    Returns for each sum the chance to win and the chance to lose the turn, and where it holds.
    """
    values = np.zeros((len(hold), 2, hold.shape[1]))
    values[:, 0] = hold
    holds = np.ones(hold.shape, bool)
    one = np.array([after_loss, np.ones_like(after_loss)])
    # Holding gets a hair's advantage, so that rounding never throws away a won game.
    bar = hold * (1 + _SETTLED)
    bar[0] = -1
    for points in range(len(hold) - 7, -1, -1):
        throw = values[points + 2 : points + 7].sum(axis=0)
        throw += one
        throw /= 6
        np.less_equal(throw[0], bar[points], out=holds[points])
        np.copyto(values[points], throw, where=~holds[points])
    return values, holds


def _solve(goal: int, progress: Progress) -> Solution:
    """Solve the game to `goal`."""
    win = np.full((goal, goal), 0.5)
    next_stop = np.empty((goal, goal, goal + 6), np.uint8)
    next_stop[:] = np.arange(goal + 6)
    for own, rival in diagonals(goal, progress):
        hold = _hold_chances(win, own, rival)
        chances = win[np.minimum(own + 1, goal - 1), rival]
        change = 1.0
        while change > _SETTLED:
            values, holds = _sweep(hold, 1 - chances[::-1])
            value, lost = values[0]
            base = value + lost * chances[::-1]
            improved = (base - lost * base[::-1]) / (1 - lost * lost[::-1])
            change = float(np.abs(value - chances).max())
            chances = improved
        win[own, rival] = chances
        stops = np.where(holds, np.arange(len(holds))[:, None], len(holds))
        next_stop[own, rival, : len(holds)] = np.minimum.accumulate(stops[::-1])[::-1].T
    return Solution(win, next_stop)


solution = CachedSolver(_solve)


def action_chances(solved: Solution, own: int, rival: int, turn: int) -> tuple[float, float]:
    """Return the chances to win after a throw and after holding."""
    goal = len(solved.win)
    after_loss = 1 - solved.win[rival, own]
    hold = _hold_chances(solved.win, np.array([own]), np.array([rival]))
    best = _sweep(hold, np.array([after_loss]))[0][:, 0, 0]
    onward = sum(best[turn + face] if own + turn + face < goal else 1 for face in range(2, 7))
    return float((after_loss + onward) / 6), float(hold[turn, 0]) if own + turn < goal else 1.0
