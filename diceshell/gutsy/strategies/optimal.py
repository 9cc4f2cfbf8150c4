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
"""table[own, rival, points] is the lowest sum from `points` on at which a turn is banked.

So a player holds exactly where the entry equals `points`. The sums go up to goal + 5.
"""

_SETTLED = 1e-13


class Solution(NamedTuple):
    """Best play: `win[own, rival]` is the chance of the player whose turn is about to begin."""

    win: Chances
    next_stop: StopTable


class _BestTurn(NamedTuple):
    """A turn played as well as possible. Each array is indexed by [turn's sum, pair of totals].

    Attributes:
        win: The chance to win the game.
        lost: The chance that a 1 still falls in this turn.
        holds: Whether to hold.
    """

    win: Chances
    lost: Chances
    holds: NDArray[np.bool_]


def diagonals(goal: int, progress: Progress) -> Iterator[tuple[Totals, Totals]]:
    """Yield the own and the rival's totals of all pairs with one sum, the highest sum first.

    The sum 2 gives [0, 1, 2] and [2, 1, 0]. So reversing an array of figures for these pairs gives
    the same figures from the rival's side.
    """
    sums = range(2 * (goal - 1), -1, -1)
    for done, both in enumerate(sums, 1):
        lowest = max(0, both - (goal - 1))
        highest = min(both, goal - 1)
        own = np.arange(lowest, highest + 1)
        yield own, own[::-1]
        progress(done, len(sums))


def _hold_chances(win: Chances, own: Totals, rival: Totals) -> Chances:
    """Return a table: table[points, pair] is the chance to win by banking so many points."""
    goal = len(win)
    # The last throw can pass the goal by five.
    points = np.arange(goal - own.min() + 6)[:, None]
    new_total = own + points
    rival_wins = win[rival, np.minimum(new_total, goal - 1)]
    chances: Chances = np.where(new_total < goal, 1 - rival_wins, 1.0)
    return chances


def _best_turn(hold: Chances, after_loss: Chances) -> _BestTurn:
    """Work back through a turn, choosing the better action at each sum.

    `hold` is from `_hold_chances`, and `after_loss` is each pair's chance to win if a 1 falls.
    """
    sums, pairs = hold.shape
    # The chance to win and the chance of a 1 are averaged over the faces in the same way. They
    # lie side by side, as figures[points, 0] and figures[points, 1], so that one call does both.
    figures = np.zeros((sums, 2, pairs))
    figures[:, 0] = hold
    after_a_one = np.array([after_loss, np.ones_like(after_loss)])
    holds = np.ones(hold.shape, bool)
    # Holding gets a hair's advantage, so that rounding never throws away a won game.
    to_beat = hold * (1 + _SETTLED)
    # A turn must begin with a throw.
    to_beat[0] = -1
    # The six highest sums win for every pair, so they stay held.
    for points in reversed(range(sums - 6)):
        # The faces 2 to 6 lead to the five sums from points + 2.
        throw = figures[points + 2 : points + 7].sum(axis=0)
        throw += after_a_one
        throw /= 6
        np.less_equal(throw[0], to_beat[points], out=holds[points])
        np.copyto(figures[points], throw, where=~holds[points])
    return _BestTurn(win=figures[:, 0], lost=figures[:, 1], holds=holds)


def _settle(hold: Chances, guess: Chances) -> tuple[Chances, NDArray[np.bool_]]:
    """Improve a guess at one diagonal's chances; return the true ones, and where to hold."""
    while True:
        rivals_guess = guess[::-1]
        turn = _best_turn(hold, after_loss=1 - rivals_guess)
        win = turn.win[0]
        lost = turn.lost[0]
        # With these stops, mine = base - lost * theirs, and the same is true from the rival's side.
        # Putting the second equation into the first gives mine.
        base = win + lost * rivals_guess
        improved = (base - lost * base[::-1]) / (1 - lost * lost[::-1])
        if np.abs(win - guess).max() <= _SETTLED:
            return improved, turn.holds
        guess = improved


def next_stops(holds: NDArray[np.bool_]) -> StopTable:
    """Return a table: table[row, points] is the first sum from `points` on where `holds` is true.

    Every row must hold at its last sum. [False, True, False, False, True] gives [1, 1, 4, 4, 4].
    """
    sums = np.arange(holds.shape[1], dtype=np.uint8)
    stops = np.where(holds, sums, sums[-1])
    # A running minimum from the right carries each stop down to the sums below it.
    from_the_right: StopTable = np.minimum.accumulate(stops[:, ::-1], axis=1)
    return from_the_right[:, ::-1]


def _solve(goal: int, progress: Progress) -> Solution:
    """Solve the game to `goal`."""
    win = np.full((goal, goal), 0.5)
    # Every sum starts as a stop, which is right for the high ones that no diagonal fills in.
    next_stop = np.empty((goal, goal, goal + 6), np.uint8)
    next_stop[:] = np.arange(goal + 6)
    for own, rival in diagonals(goal, progress):
        hold = _hold_chances(win, own, rival)
        # The pair with one more point is solved already, and its chance is close.
        guess = win[np.minimum(own + 1, goal - 1), rival]
        chances, holds = _settle(hold, guess)
        win[own, rival] = chances
        next_stop[own, rival, : len(holds)] = next_stops(holds.T)
    return Solution(win, next_stop)


solution = CachedSolver(_solve)
"""`solution(goal, progress)` solves the game to that goal, or remembers it."""


def action_chances(solved: Solution, own: int, rival: int, turn: int) -> tuple[float, float]:
    """Return the chances to win by throwing and by holding, if both players then play best.

    Args:
        solved: Best play for the goal of this game, from `solution`.
        own: The player's banked total, which is below the goal.
        rival: The rival's banked total, also below the goal.
        turn: The points thrown so far in this turn, and not yet banked.
    """
    needed = len(solved.win) - own
    after_loss = 1 - solved.win[rival, own]
    # The tables are made for just this pair, so they have one column.
    hold = _hold_chances(solved.win, np.array([own]), np.array([rival]))
    best = _best_turn(hold, np.array([after_loss])).win[:, 0]
    onward = sum(best[turn + face] if turn + face < needed else 1 for face in range(2, 7))
    after_throw = float((after_loss + onward) / 6)
    after_hold = float(hold[turn, 0]) if turn < needed else 1.0
    return after_throw, after_hold
