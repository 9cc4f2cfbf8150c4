"""Best play for a goal other than the mean, such as reaching a score or finishing first.

A goal is a payoff for each number of points still to come. The solver's two steps value a turn
as they do for the mean, with a column for each position and number of points gained since now.
Only the columns that can follow the current position are needed.
"""

from collections import defaultdict
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from diceshell.common.slow_work import Progress, in_parallel
from diceshell.yahtzee.card import YAHTZEE_BONUS, Position, Score
from diceshell.yahtzee.solver import keeps, turn_values
from diceshell.yahtzee.solver.for_mean import BATCH
from diceshell.yahtzee.solver.keeps import Indices, Values

# Payoffs this close are equal, so a column whose outcome is as good as decided needs no work.
_DECIDED = 1e-13


class _Steps(NamedTuple):
    """The states of one turn, and by outcome where each leads and what it gains."""

    states: Indices
    following: Indices
    gains: Indices
    is_open: NDArray[np.bool_]


def _levels(start: int) -> list[_Steps]:
    """Return the states that can follow `start`, turn by turn."""
    levels, states = [], np.array([start])
    for _ in range(turn_values.open_count(start)):
        following, gains, is_open = turn_values.outcome_steps(states)
        following = turn_values.simplified(np.where(is_open, following, 0))
        levels.append(_Steps(states, following, gains, is_open))
        states = np.unique(following[is_open])
    return levels


def _reachable_gains(levels: list[_Steps]) -> dict[int, int]:
    """Return, for each state, an integer with a bit set for every gain with which it is reached."""
    reached = defaultdict(int, {int(levels[0].states[0]): 1})
    for states, following, gains, is_open in levels:
        outcomes, columns = is_open.nonzero()
        may_earn_bonus = turn_values.IS_FIVE_ALIKE_OUTCOME[outcomes] & (
            states[columns] & turn_values.BONUS_BIT != 0
        )
        steps = states[columns], following[is_open], gains[is_open], may_earn_bonus
        for before, after, gain, with_bonus in zip(*(part.tolist() for part in steps), strict=True):
            shifted = reached[before] << gain
            reached[after] |= shifted | shifted << YAHTZEE_BONUS if with_bonus else shifted
    return reached


class GoalSolution:
    """The best mean payoff from every position and gain that can follow one position."""

    def __init__(self, position: Position, payoff: Values, joker: str, progress: Progress) -> None:
        """`payoff` never falls as the points rise, and its last value holds for any more."""
        self._position, self._joker = position, joker
        self._levels = _levels(turn_values.state_of(position))
        reached = _reachable_gains(self._levels)
        most = max(bits.bit_length() for bits in reached.values())
        self._top = min(most, int((payoff >= payoff[-1] - _DECIDED).argmax()))
        self._rows = np.zeros(turn_values.STATES, np.int32)
        self._rows[list(reached)] = np.arange(len(reached))
        # A full card, or one whose outcome is decided, is worth the payoff for what it has gained.
        self._values = np.tile(
            payoff[np.minimum(np.arange(self._top + 1), len(payoff) - 1)], (len(reached), 1)
        )
        work = self._open_columns(reached)
        done, total = 0, sum(len(gained) for _, _, gained in work)
        for steps, columns, gained in work:
            parts = [slice(start, start + BATCH) for start in range(0, len(gained), BATCH)]
            for count in in_parallel(partial(self._solve_part, steps, columns, gained), parts):
                done += count
                progress(done, total)

    def _open_columns(self, reached: dict[int, int]) -> list[tuple[_Steps, Indices, Indices]]:
        """Return, from the last turn back, the reachable columns whose outcome is still open."""
        payoff, most_to_come, work = self._values[0], np.zeros(len(reached), np.int64), []
        for steps in reversed(self._levels[1:]):
            bonus = np.where(steps.states & turn_values.BONUS_BIT, YAHTZEE_BONUS, 0)
            onward = np.where(
                steps.is_open, steps.gains + most_to_come[self._rows[steps.following]], 0
            )
            most_to_come[self._rows[steps.states]] = most = onward.max(axis=0) + bonus
            size = self._top // 8 + 1
            packed = b"".join(
                (reached[state] % 256**size).to_bytes(size, "little")
                for state in steps.states.tolist()
            )
            bits = np.unpackbits(
                np.frombuffer(packed, np.uint8).reshape(-1, size), axis=1, bitorder="little"
            )
            columns, gained = bits[:, : self._top].nonzero()
            best_case = payoff[np.minimum(gained + most[columns], self._top)]
            is_open = best_case > payoff[gained] + _DECIDED
            work.append((steps, columns[is_open], gained[is_open]))
        return work

    def _final_values(self, steps: _Steps, columns: Indices, gained: Indices) -> Values:
        """Return what each roll is worth when it must be scored."""
        states, is_open = steps.states[columns], steps.is_open.take(columns, axis=1)
        starts = self._rows[steps.following.take(columns, axis=1)] * (self._top + 1)
        totals = steps.gains.take(columns, axis=1) + gained

        def by_outcome(totals: Indices) -> Values:
            return np.where(
                is_open, self._values.take(starts + np.minimum(totals, self._top)), -np.inf
            )

        plain, has_bonus = by_outcome(totals), states & turn_values.BONUS_BIT != 0
        with_bonus = by_outcome(totals + YAHTZEE_BONUS * has_bonus) if has_bonus.any() else plain
        return turn_values.best_box_values(
            plain, turn_values.legal_five_alike(with_bonus, states, self._joker)
        )

    def _solve_part(self, steps: _Steps, columns: Indices, gained: Indices, part: slice) -> int:
        """Fill in the values of some columns, and return how many they are."""
        columns, gained = columns[part], gained[part]
        by_roll = keeps.first_roll_values(self._final_values(steps, columns, gained))
        # The first roll keeps nothing, so one weighted sum is quicker than valuing every keep.
        values = np.einsum("r,rc->c", keeps.roll_chances()[keeps.ROW[()]], by_roll)
        self._values[self._rows[steps.states[columns]], gained] = values
        return len(values)

    def score_value(self, score: Score) -> float:
        """Return the value of writing a score down now."""
        state = turn_values.simplified(np.array(turn_values.state_of(self._position.after(score))))
        return float(self._values[self._rows[state], min(score.gain, self._top)])

    def keep_values(self) -> tuple[Values, Values]:
        """Return each keep's value in this turn, with one reroll left and with two."""
        start = np.zeros(1, np.int64)
        return keeps.keep_values(self._final_values(self._levels[0], start, start))
