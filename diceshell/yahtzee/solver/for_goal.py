"""Best play for a goal other than the mean, such as reaching a score or finishing first.

A goal is a payoff for each number of points still to come. The two steps of `keeps` value a turn
as they do for the mean. But now the points gained so far matter too, so the problems that are
solved side by side are *cases*: a state, with the points gained on the way to it. Only the cases
that can follow the current position are needed.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from diceshell.common.slow_work import Progress, in_parallel
from diceshell.yahtzee.card import YAHTZEE_BONUS, Position, Score
from diceshell.yahtzee.solver import keeps, turn_values
from diceshell.yahtzee.solver.for_mean import BATCH
from diceshell.yahtzee.solver.keeps import Indices, Values

# Payoffs this close are equal, so a case that is as good as decided needs no work.
_DECIDED = 1e-13


class _Level(NamedTuple):
    """The states in which one turn may start, and three tables by outcome and state."""

    states: Indices
    following: Indices
    gains: Indices
    is_open: NDArray[np.bool_]


class _Cases(NamedTuple):
    """Cases of one turn: case i is in `level.states[columns[i]]`, having gained `gained[i]`."""

    level: _Level
    columns: Indices
    gained: Indices

    def batches(self) -> list["_Cases"]:
        """Cut the cases into runs of at most `BATCH`."""
        parts = (slice(start, start + BATCH) for start in range(0, len(self.gained), BATCH))
        return [_Cases(self.level, self.columns[part], self.gained[part]) for part in parts]


def _levels(start: int) -> list[_Level]:
    """Return a level for each turn that is left. The first has only `start`."""
    levels = []
    states = np.array([start])
    for _ in range(turn_values.open_count(start)):
        following, gains, is_open = turn_values.outcome_steps(states)
        following = turn_values.simplified(np.where(is_open, following, 0))
        levels.append(_Level(states, following, gains, is_open))
        states = np.unique(following[is_open])
    return levels


def _reachable_gains(levels: list[_Level]) -> dict[int, int]:
    """Return, for each state, the gains with which it can be reached, as a set of bits.

    0b1001 stands for gains of 0 and 3. One shift adds points to them all: two more points make
    0b100100, which is 2 and 5.
    """
    start = int(levels[0].states[0])
    reached = defaultdict(int, {start: 1})
    for states, following, gains, is_open in levels:
        outcomes, columns = is_open.nonzero()
        holds_fifty = (states[columns] & turn_values.BONUS_BIT) != 0
        steps = zip(
            states[columns].tolist(),
            following[is_open].tolist(),
            gains[is_open].tolist(),
            (turn_values.IS_FIVE_ALIKE_OUTCOME[outcomes] & holds_fifty).tolist(),
            strict=True,
        )
        for before, after, gain, may_earn_bonus in steps:
            shifted = reached[before] << gain
            if may_earn_bonus:
                shifted |= shifted << YAHTZEE_BONUS
            reached[after] |= shifted
    return reached


def _unpacked(bit_sets: list[int], width: int) -> NDArray[np.uint8]:
    """Return a row of each number's lowest `width` bits: at width 4, 0b10011 gives 1, 1, 0, 0."""
    size = width // 8 + 1
    packed = b"".join((bits % 256**size).to_bytes(size, "little") for bits in bit_sets)
    rows = np.frombuffer(packed, np.uint8).reshape(-1, size)
    return np.unpackbits(rows, axis=1, bitorder="little")[:, :width]


class GoalSolution:
    """The best mean payoff from every case that can follow one position.

    It is kept in `_values[_rows[state], gained]`. Gains are capped at `_top`, since a higher gain
    is either impossible or earns no more.
    """

    def __init__(self, position: Position, payoff: Values, joker: str, progress: Progress) -> None:
        """Solve every case that can follow `position`.

        Args:
            position: The card at the start of the current turn. Gains are counted from here.
            payoff: A one-dimensional array: `payoff[points]` is the reward for gaining that many
                more points by the end of the game. It must never fall as the points rise, and its
                last value also applies to any higher gain.
            joker: The joker rule: "forced" or "free".
            progress: Called with the cases solved and the cases in all.
        """
        self._position = position
        self._joker = joker
        self._levels = _levels(turn_values.state_of(position))
        reached = _reachable_gains(self._levels)

        out_of_reach = max(bits.bit_length() for bits in reached.values())
        enough = int((payoff >= payoff[-1] - _DECIDED).argmax())
        self._top = min(out_of_reach, enough)

        self._rows = np.zeros(turn_values.STATES, np.int32)
        self._rows[list(reached)] = np.arange(len(reached))
        # A full card, or a case that is decided, is worth the payoff for what it has gained.
        by_gain = payoff[np.minimum(np.arange(self._top + 1), len(payoff) - 1)]
        self._values = np.tile(by_gain, (len(reached), 1))
        self._solve(self._undecided_cases(reached, by_gain), progress)

    def _undecided_cases(self, reached: dict[int, int], payoff: Values) -> list[_Cases]:
        """Return, from the last turn back, the reachable cases whose payoff can still rise."""
        most_to_come = np.zeros(len(reached), np.int64)
        undecided = []
        for level in reversed(self._levels[1:]):
            bonus = np.where(level.states & turn_values.BONUS_BIT, YAHTZEE_BONUS, 0)
            onward = level.gains + most_to_come[self._rows[level.following]]
            most = np.where(level.is_open, onward, 0).max(axis=0) + bonus
            most_to_come[self._rows[level.states]] = most

            gain_sets = [reached[state] for state in level.states.tolist()]
            columns, gained = _unpacked(gain_sets, self._top).nonzero()
            at_best = payoff[np.minimum(gained + most[columns], self._top)]
            can_rise = at_best > payoff[gained] + _DECIDED
            undecided.append(_Cases(level, columns[can_rise], gained[can_rise]))
        return undecided

    def _solve(self, turns: list[_Cases], progress: Progress) -> None:
        """Fill in the values turn by turn, since each turn needs those of the one after it."""
        done = 0
        total = sum(len(cases.gained) for cases in turns)
        for cases in turns:
            for count in in_parallel(self._solve_batch, cases.batches()):
                done += count
                progress(done, total)

    def _solve_batch(self, cases: _Cases) -> int:
        """Fill in the values of some cases, and return how many there were."""
        by_roll = keeps.first_roll_values(self._final_values(cases))
        # The first roll keeps nothing, so one weighted sum is quicker than valuing every keep.
        values = np.einsum("r,rc->c", keeps.roll_chances()[keeps.NOTHING_KEPT], by_roll)
        states = cases.level.states[cases.columns]
        self._values[self._rows[states], cases.gained] = values
        return len(values)

    def _final_values(self, cases: _Cases) -> Values:
        """Return a table: table[roll, case] is what the roll is worth when it must be scored."""
        level, columns, gained = cases
        states = level.states[columns]
        is_open = level.is_open.take(columns, axis=1)
        # `take` reads the table as one long row, where [row, gain] lies at row * width + gain.
        row_starts = self._rows[level.following.take(columns, axis=1)] * (self._top + 1)
        totals = level.gains.take(columns, axis=1) + gained

        def by_outcome(totals: Indices) -> Values:
            """Return each outcome's value with these gains; minus infinity in a filled box."""
            values = self._values.take(row_starts + np.minimum(totals, self._top))
            return np.where(is_open, values, -np.inf)

        plain = by_outcome(totals)
        has_bonus = (states & turn_values.BONUS_BIT) != 0
        with_bonus = by_outcome(totals + YAHTZEE_BONUS * has_bonus) if has_bonus.any() else plain
        five_alike = turn_values.legal_five_alike(with_bonus, states, self._joker)
        return turn_values.best_box_values(plain, five_alike)

    def score_value(self, score: Score) -> float:
        """Return the value of writing a score down now."""
        state = turn_values.state_of(self._position.after(score))
        row = self._rows[turn_values.simplified(np.array(state))]
        return float(self._values[row, min(score.gain, self._top)])

    def keep_values(self) -> tuple[Values, Values]:
        """Return each keep's value in this turn, with one reroll left and with two."""
        zero = np.zeros(1, np.int64)
        now = _Cases(self._levels[0], columns=zero, gained=zero)
        return keeps.keep_values(self._final_values(now))
