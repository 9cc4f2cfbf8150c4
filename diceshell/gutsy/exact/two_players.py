"""The exact chances of two automatic players who may watch each other's totals.

As in `strategies.optimal`, pairs of totals are taken in falling order of their sum. Here the
strategies are given, so the two equations that a lost turn ties together are solved just once.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from diceshell.common.slow_work import Progress, no_progress
from diceshell.gutsy.bulk.blocks import target_table
from diceshell.gutsy.strategies.kinds import Strategy
from diceshell.gutsy.strategies.optimal import Chances, StopTable, Totals, diagonals
from diceshell.gutsy.turn_chances import endings

# Rivals times pairs of totals. This bounds the memory.
_CELLS_AT_ONCE = 2**21


class _Banks(NamedTuple):
    """The sums that a turn may bank and their chances, indexed by [outcome, pair of totals]."""

    points: Totals
    chances: Chances


class _BanksByTarget:
    """The turns of a strategy that stops at a target, and so banks the target plus 0 to 5."""

    def __init__(self, strategy: Strategy, goal: int) -> None:
        targets = target_table(strategy, goal)
        self._targets = np.broadcast_to(targets, (goal, goal))
        # Indexed by [points over the target, target].
        self._chances = np.zeros((6, targets.max() + 1))
        for target in np.unique(targets).tolist():
            _lost, *banked = endings(target)
            self._chances[:, target] = [ending.chance for ending in banked]

    def banks(self, own: Totals, rival: Totals) -> _Banks:
        """Return what a turn may bank from each of these pairs of totals."""
        targets = self._targets[own, rival]
        return _Banks(targets + np.arange(6)[:, None], self._chances[:, targets])


class _BanksByStopTable:
    """The turns of a strategy that plays by a table of stops, and so may bank any sum."""

    def __init__(self, next_stop: StopTable) -> None:
        self._next_stop = next_stop

    def banks(self, own: Totals, rival: Totals) -> _Banks:
        """Return what a turn may bank from each of these pairs of totals."""
        next_stop = self._next_stop[own, rival].T
        sums = np.arange(len(next_stop))[:, None]
        throws_on = next_stop != sums
        # First find the chance of reaching each sum. The faces 2 to 6 each pass on a sixth.
        chances = np.zeros(next_stop.shape)
        chances[0] = 1
        for points in throws_on.any(axis=1).nonzero()[0].tolist():
            chances[points + 2 : points + 7] += chances[points] * throws_on[points] / 6
        # Then keep it only where the player holds.
        chances *= ~throws_on
        # Most sums are never banked, and each would cost a look-up for every rival.
        ever_banked = chances.any(axis=1)
        return _Banks(sums[ever_banked], chances[ever_banked])


def _turns_of(strategy: Strategy, goal: int) -> _BanksByTarget | _BanksByStopTable:
    """Return the object that knows what this strategy's turns may bank."""
    next_stop = strategy.stop_table(goal)
    return _BanksByTarget(strategy, goal) if next_stop is None else _BanksByStopTable(next_stop)


class WinChances(NamedTuple):
    """My chance to win, before my turn and before theirs, by [rival, my total, their total]."""

    my_turn: Chances
    their_turn: Chances


def win_chances(
    strategy: Strategy, rivals: Sequence[Strategy], goal: int, progress: Progress
) -> WinChances:
    """Return my chances with `strategy` against each rival, from every pair of totals.

    Args:
        strategy: How I play.
        rivals: The strategies to play against, each in a separate two-player game. They are solved
            side by side, so one that plays by a table of stops must be the only rival.
        goal: The total that wins.
        progress: Called now and then with the steps done and the steps in all.

    Returns:
        Two arrays of shape (rivals, goal + 1, goal + 1). For example, `my_turn[0, 30, 50]` is my
        chance against the first rival when I have 30, they have 50 and my turn is about to begin.
    """
    me = _turns_of(strategy, goal)
    them = [_turns_of(rival, goal) for rival in rivals]
    # The index `goal` stands for every total that has won: 1 if it is mine, and 0 if theirs.
    my_turn = np.zeros((len(rivals), goal + 1, goal + 1))
    their_turn = np.zeros_like(my_turn)
    their_turn[:, goal] = 1
    each_rival = np.arange(len(rivals))[:, None, None]

    for mine, theirs in diagonals(goal, progress):
        # A banked turn leads to a higher diagonal, which is solved already. The products below
        # are indexed by [rival, outcome, pair], and are summed over the outcomes.
        my_banks = me.banks(mine, theirs)
        my_new_totals = np.minimum(mine + my_banks.points, goal)
        i_bank = my_banks.chances.sum(axis=0)
        after_my_bank = their_turn[:, my_new_totals, theirs]
        i_bank_and_win = (my_banks.chances * after_my_bank).sum(axis=1)

        their_banks = [rival.banks(theirs, mine) for rival in them]
        their_points = np.array([banks.points for banks in their_banks])
        their_chances = np.array([banks.chances for banks in their_banks])
        their_new_totals = np.minimum(theirs + their_points, goal)
        they_bank = their_chances.sum(axis=1)
        after_their_bank = my_turn[each_rival, mine, their_new_totals]
        they_bank_and_i_win = (their_chances * after_their_bank).sum(axis=1)

        # A lost turn leaves the totals as they are, which ties the two chances together:
        #     before_mine   = i_bank_and_win      + (1 - i_bank)    * before_theirs
        #     before_theirs = they_bank_and_i_win + (1 - they_bank) * before_mine
        # Putting the second equation into the first gives before_mine.
        someone_banks = i_bank + (1 - i_bank) * they_bank
        before_mine = (i_bank_and_win + (1 - i_bank) * they_bank_and_i_win) / someone_banks
        my_turn[:, mine, theirs] = before_mine
        their_turn[:, mine, theirs] = they_bank_and_i_win + (1 - they_bank) * before_mine
    # Rounding can leave a chance just outside its range.
    return WinChances(my_turn.clip(0, 1), their_turn.clip(0, 1))


class Matchup(NamedTuple):
    """A strategy's chance to beat one rival, when it opens and when it plays second."""

    rival: Strategy
    opening: float
    second: float


def _batches(rivals: Sequence[Strategy], goal: int) -> list[list[Strategy]]:
    """Group the rivals that can be solved side by side: those that bank one of just six sums."""
    by_target = [rival for rival in rivals if not rival.kind.stop_table]
    size = _CELLS_AT_ONCE // goal**2
    together = [by_target[start : start + size] for start in range(0, len(by_target), size)]
    alone = [[rival] for rival in rivals if rival.kind.stop_table]
    return together + alone


def against_each(
    strategy: Strategy, rivals: Sequence[Strategy], goal: int, progress: Progress
) -> Iterator[Matchup]:
    """Yield a strategy's chances to beat each rival from the start of a game.

    Args:
        strategy: The strategy whose chances are wanted.
        rivals: The strategies to play against, each in a separate two-player game. The results keep
            this order, except that rivals with a table of stops come last.
        goal: The total that wins.
        progress: Called now and then with the steps done and the steps in all.
    """
    batches = _batches(rivals, goal)
    # Progress is counted in batches, unless there is only one.
    progress_within = progress if len(batches) == 1 else no_progress
    for done, batch in enumerate(batches, 1):
        chances = win_chances(strategy, batch, goal, progress_within)
        opening = chances.my_turn[:, 0, 0].tolist()
        second = chances.their_turn[:, 0, 0].tolist()
        yield from map(Matchup, batch, opening, second)
        progress(done, len(batches))
