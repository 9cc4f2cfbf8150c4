"""The exact chances of two automatic players who may watch each other's totals.

As in `solver`, pairs of totals are taken in falling order of their sum; here the strategies
are given, so the two equations that a lost turn ties together are solved just once.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from diceshell.common.slow_work import Progress, no_progress
from diceshell.gutsy.bulk.blocks import target_table
from diceshell.gutsy.strategies.kinds import Strategy
from diceshell.gutsy.strategies.optimal import Chances, Totals, diagonals
from diceshell.gutsy.turn_chances import endings

_CELLS_AT_ONCE = 2**21


class _BankedSums:
    """The sums that a strategy may bank from any pair of totals, and their chances."""

    def __init__(self, strategy: Strategy, goal: int) -> None:
        self._next_stop = strategy.stop_table(goal)
        if self._next_stop is not None:
            return
        self._targets = np.broadcast_to(target_table(strategy, goal), (goal, goal))
        self._chances = np.zeros((6, self._targets.max() + 1))
        for target in np.unique(target_table(strategy, goal)).tolist():
            self._chances[:, target] = [ending.chance for ending in endings(target)[1:]]

    def __call__(self, own: Totals, rival: Totals) -> tuple[Totals, Chances]:
        """Return the sums and their chances, a column for each pair of totals."""
        if self._next_stop is None:
            targets = self._targets[own, rival]
            return targets + np.arange(6)[:, None], self._chances[:, targets]
        next_stop = self._next_stop[own, rival].T
        sums = np.arange(len(next_stop))[:, None]
        throws = next_stop != sums
        chances = np.zeros(next_stop.shape)
        chances[0] = 1
        for points in throws.any(axis=1).nonzero()[0].tolist():
            chances[points + 2 : points + 7] += chances[points] * throws[points] / 6
        chances *= ~throws
        # Most sums are never banked, and each would cost a look-up for every rival.
        banked = chances.any(axis=1)
        return sums[banked], chances[banked]


class Duels:
    """Plays one strategy, in a given seat, against any number of others at once."""

    def __init__(self, strategy: Strategy, rivals: list[Strategy], goal: int) -> None:
        self._goal = goal
        self._mine = _BankedSums(strategy, goal)
        self._theirs = [_BankedSums(rival, goal) for rival in rivals]

    def solve(self, progress: Progress) -> tuple[Chances, Chances]:
        """Return my chances by rival, my total and theirs: before my turn, and before theirs."""
        goal = self._goal
        # Both are indexed by rival, my total and theirs, and hold my chance to win. The last
        # row or column stands for every total that has won.
        my_turn = np.zeros((len(self._theirs), goal + 1, goal + 1))
        their_turn = np.zeros_like(my_turn)
        their_turn[:, goal] = 1
        rivals = np.arange(len(self._theirs))[:, None, None]
        for mine, theirs in diagonals(goal, progress):
            points, chances = self._mine(mine, theirs)
            i_bank = chances.sum(axis=0)
            after_mine = (chances * their_turn[:, np.minimum(mine + points, goal), theirs]).sum(1)
            banks = [rival(theirs, mine) for rival in self._theirs]
            points, chances = (np.array(part) for part in zip(*banks, strict=True))
            they_bank = chances.sum(axis=1)
            after_theirs = (chances * my_turn[rivals, mine, np.minimum(theirs + points, goal)]).sum(
                1
            )
            someone_banks = i_bank + (1 - i_bank) * they_bank
            opening = (after_mine + (1 - i_bank) * after_theirs) / someone_banks
            my_turn[:, mine, theirs] = opening
            their_turn[:, mine, theirs] = after_theirs + (1 - they_bank) * opening
        return my_turn.clip(0, 1), their_turn.clip(0, 1)


def against_each(
    strategy: Strategy, rivals: Sequence[Strategy], goal: int, progress: Progress
) -> Iterator[tuple[Strategy, float, float]]:
    """Yield each rival with the strategy's chance to beat it when opening, and when second."""
    # Rivals with plain targets all bank one of six sums, so many can be solved side by side.
    plain, size = [each for each in rivals if not each.kind.stop_table], _CELLS_AT_ONCE // goal**2
    batches = [plain[start : start + size] for start in range(0, len(plain), size)]
    batches += ([each] for each in rivals if each.kind.stop_table)
    for done, batch in enumerate(batches, 1):
        alone = len(batches) == 1
        my_turn, their_turn = Duels(strategy, batch, goal).solve(progress if alone else no_progress)
        yield from zip(batch, my_turn[:, 0, 0].tolist(), their_turn[:, 0, 0].tolist(), strict=True)
        progress(done, len(batches))
