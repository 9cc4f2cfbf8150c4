"""Values every legal move of a scorecard turn; automatic players take the first."""

from functools import cache, lru_cache

import numpy as np

from diceshell.yahtzee import keeps
from diceshell.yahtzee.card import Position
from diceshell.yahtzee.hands import Dice
from diceshell.yahtzee.keeps import Values
from diceshell.yahtzee.rolls import Move
from diceshell.yahtzee.solver import solution
from diceshell.yahtzee.turn_values import STATES, final_values, state_of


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


def rank_moves(
    strategy: str, joker: str, position: Position, dice: Dice, rerolls: int
) -> list[tuple[Move, float]]:
    """Return the legal moves, best first. Ties go to scoring now, then to keeping more dice."""
    future = future_values(strategy, joker)
    moves = [
        (Move(score.box), score.gain + future[state_of(position.after(score))])
        for score in position.scores(dice, joker)
    ]
    if rerolls:
        values = _keep_values(strategy, joker, position)[rerolls - 1]
        keep_all, *others = (
            (Move(None, letters), values[row, 0]) for row, letters in keeps.rerolls(dice).items()
        )
        # Keeping all five only uses up a roll, so it is never the sole best move.
        moves += [*others, keep_all]
    return keeps.ranked(moves)
