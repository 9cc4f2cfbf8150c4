"""Values every legal move of a scorecard turn; automatic players take the first."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

import numpy as np

from diceshell.common.cache import CachedSolver
from diceshell.common.slow_work import Progress
from diceshell.yahtzee.card import Position, Score
from diceshell.yahtzee.hands import Dice
from diceshell.yahtzee.rolls import Move
from diceshell.yahtzee.solver import keeps
from diceshell.yahtzee.solver.for_goal import GoalSolution
from diceshell.yahtzee.solver.for_mean import solution
from diceshell.yahtzee.solver.keeps import Values
from diceshell.yahtzee.solver.turn_values import STATES, final_values, state_of

_KEEP_ALL = Move(letters="")


@cache
def _no_future() -> Values:
    """Return a value of 0 for every state, for a player who thinks only of this turn."""
    return np.zeros(STATES)


def future_values(strategy: str, joker: str) -> Values:
    """Return what each state is worth to a player of this strategy."""
    return _no_future() if strategy == "greedy" else solution(joker)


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
) -> list[tuple[Move, float]]:
    """Return the legal moves with their values. With no `keep_values`, no reroll is left."""
    moves = [(Move(score.box), value) for score, value in scores]
    if keep_values is not None:
        rerolls = keeps.rerolls(dice).items()
        keep_all, *others = ((Move(None, letters), keep_values[row, 0]) for row, letters in rerolls)
        # Keeping all five only uses up a roll, so it is never the sole best move.
        moves += [*others, keep_all]
    return moves


def rank_moves(
    strategy: str, joker: str, position: Position, dice: Dice, rerolls: int
) -> list[tuple[Move, float]]:
    """Return the legal moves, best first. Ties go to scoring now, then to keeping more dice."""
    future, legal = future_values(strategy, joker), position.scores(dice, joker)
    scores = ((score, score.gain + future[state_of(position.after(score))]) for score in legal)
    values = _keep_values(strategy, joker, position)[rerolls - 1] if rerolls else None
    return keeps.ranked(_valued_moves(scores, dice, values))


def _solve_goal(
    problem: tuple[Position, tuple[float, ...], str], progress: Progress
) -> GoalSolution:
    position, payoff, joker = problem
    return GoalSolution(position, np.array(payoff), joker, progress)


_goal_solution = CachedSolver(_solve_goal, kept=2)


def rank_for_goal(
    payoff: Sequence[float],
    joker: str,
    position: Position,
    dice: Dice,
    rerolls: int,
    progress: Progress,
) -> list[tuple[Move, float]]:
    """Return the legal moves by their mean payoff, best first. Ties go to the better mean score.

    `payoff` is by the points still to come, and its last value holds for any more.
    """
    for_mean = [move for move, _ in rank_moves("optimal", joker, position, dice, rerolls)]
    if len(payoff) == 1:
        return [(move, payoff[0]) for move in for_mean]
    solved = _goal_solution((position, tuple(payoff), joker), progress)
    scores = ((score, solved.score_value(score)) for score in position.scores(dice, joker))
    values = dict(
        _valued_moves(scores, dice, solved.keep_values()[rerolls - 1] if rerolls else None)
    )
    # Measured against the best, even a tiny chance does not count as a tie with none.
    best = float(max(values.values())) or 1.0
    ranked = keeps.ranked([(move, values[move] / best) for move in for_mean])
    if ranked[0][0] == _KEEP_ALL:
        # It only puts off a move that has the same chance now, so that move is the advice.
        ranked[0], ranked[1] = ranked[1], ranked[0]
    return [(move, min(1.0, share * best)) for move, share in ranked]
