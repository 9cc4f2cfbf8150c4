"""Values every legal move of a scorecard turn; automatic players take the first."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from diceshell.common.cache import CachedSolver
from diceshell.common.slow_work import Progress
from diceshell.yahtzee.card import Position, Score
from diceshell.yahtzee.hands import Dice
from diceshell.yahtzee.rolls import Choice
from diceshell.yahtzee.solver import keeps
from diceshell.yahtzee.solver.for_goal import GoalSolution
from diceshell.yahtzee.solver.for_mean import solution
from diceshell.yahtzee.solver.keeps import Values
from diceshell.yahtzee.solver.turn_values import STATES, final_values, state_of

_KEEP_ALL = Choice(letters="")


@cache
def _no_future() -> Values:
    """Return a value of 0 for every state, for a player who thinks only of this turn."""
    return np.zeros(STATES)


def future_values(strategy: str, joker: str) -> Values:
    """Return what each state is worth to a player of this strategy."""
    return solution(joker) if strategy == "optimal" else _no_future()


@lru_cache(maxsize=256)
def _keep_values(strategy: str, joker: str, position: Position) -> tuple[Values, Values]:
    """Value the keeps of a turn once, for all of its rolls."""
    states = np.array([state_of(position)])
    return keeps.keep_values(final_values(states, future_values(strategy, joker), joker))


def points_to_come(joker: str, position: Position) -> float:
    """Return the mean points still to come, before a turn's first roll, under best play."""
    return float(solution(joker)[state_of(position)])


def _valued_moves(
    scores: Iterable[tuple[Score, float]], dice: Dice, keep_values: Values | None
) -> list[tuple[Choice, float]]:
    """Return the legal moves with their values. `keep_values` is None if no reroll is left."""
    moves = [(Choice(score.box), value) for score, value in scores]
    if keep_values is not None:
        # Python's own numbers are much quicker to compare than NumPy's.
        by_row = keep_values[:, 0].tolist()
        keep_all, *others = (
            (Choice(letters=letters), by_row[row])
            for row, letters in keeps.reroll_letters(dice).items()
        )
        # Keeping all five only uses up a roll, so it is never the sole best move.
        moves += [*others, keep_all]
    return moves


def rank_moves(
    strategy: str, joker: str, position: Position, dice: Dice, rerolls: int
) -> list[tuple[Choice, float]]:
    """Return the legal moves with their values, best first.

    A value is the mean points still to come, bonuses included. With only chance open, the dice
    6, 6, 6, 6, 1 and one reroll left, rerolling the 1 is worth 24 + 3.5 = 27.5. Ties go to scoring
    now, then to keeping more dice.

    Args:
        strategy: "optimal" counts the points of the whole rest of the game. Any other strategy
            counts only those of this turn.
        joker: The joker rule: "forced" or "free".
        position: The card's open boxes, its upper points, and whether its yahtzee box has 50.
        dice: The five faces on the table, in the order of their letters, a to e.
        rerolls: How many rerolls are left, from 0 to 2.
    """
    future = future_values(strategy, joker)
    legal = position.scores(dice, joker)
    scores = ((score, score.gain + future.item(state_of(position.after(score)))) for score in legal)
    values = _keep_values(strategy, joker, position)[rerolls - 1] if rerolls else None
    return keeps.ranked(_valued_moves(scores, dice, values))


class _Goal(NamedTuple):
    """The inputs of a `GoalSolution`, in a hashable form that can be a cache's key."""

    position: Position
    payoff: tuple[float, ...]
    joker: str


def _solve_goal(goal: _Goal, progress: Progress) -> GoalSolution:
    return GoalSolution(goal.position, np.array(goal.payoff), goal.joker, progress)


_goal_solution = CachedSolver(_solve_goal, kept=2)


def rank_for_goal(
    payoff: Sequence[float],
    joker: str,
    position: Position,
    dice: Dice,
    rerolls: int,
    progress: Progress,
) -> list[tuple[Choice, float]]:
    """Return the legal moves by their mean payoff, best first. Ties go to the better mean score.

    Args:
        payoff: `payoff[points]` is the reward, from 0 to 1, for gaining that many more points by
            the end of the game. It must never fall as the points rise, and its last value also
            applies to any higher gain. With `[0, 0, 0, 1]`, a move's mean payoff is its chance of
            gaining at least 3 points.
        joker: The joker rule: "forced" or "free".
        position: The card's open boxes, its upper points, and whether its yahtzee box has 50.
        dice: The five faces on the table, in the order of their letters, a to e.
        rerolls: How many rerolls are left, from 0 to 2.
        progress: Called now and then with the steps done and the steps in all.
    """
    for_mean = [move for move, _ in rank_moves("optimal", joker, position, dice, rerolls)]
    if len(payoff) == 1:
        return [(move, payoff[0]) for move in for_mean]
    solved = _goal_solution(_Goal(position, tuple(payoff), joker), progress)
    scores = ((score, solved.score_value(score)) for score in position.scores(dice, joker))
    keep_values = solved.keep_values()[rerolls - 1] if rerolls else None
    values = dict(_valued_moves(scores, dice, keep_values))
    # Measured against the best, even a tiny chance does not count as a tie with none.
    best = float(max(values.values())) or 1.0
    ranked = keeps.ranked([(move, values[move] / best) for move in for_mean])
    first, _ = ranked[0]
    if first == _KEEP_ALL:
        # It only puts off a move that has the same chance now, so that move is the advice.
        ranked[0], ranked[1] = ranked[1], ranked[0]
    return [(move, min(1.0, share * best)) for move, share in ranked]
