"""Exact answers for players who never look at each other: risk factors and holdN.

Each can be worked out alone, as curves that give its chances round by round. A seat wins in a
round if it finishes then, the seats before it have not finished by then, and those after it had
not finished a round earlier.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from diceshell.common.errors import DiceError
from diceshell.common.slow_work import Progress
from diceshell.gutsy.strategies.kinds import Strategy
from diceshell.gutsy.strategies.optimal import Chances
from diceshell.gutsy.table import Table
from diceshell.gutsy.turn_chances import bank_chance, endings, expected_rounds

# The chance that a game outlasts the rounds that are followed.
_NEGLIGIBLE = 1e-12
_MOST_ROUNDS = 2**20
_MOST_WORK = 10**8
# Keeping curves costs about as much as following this many totals, and bounds the memory.
_WORK_TO_KEEP_CURVES = 20
_FROM_ZERO = {0: 1.0}


class SoloCurves(NamedTuple):
    """A lone player's figures in each round. Counts of throws are weighted by their chance.

    Attributes:
        finishes: The chance of reaching the goal in that round.
        throws_to_finish: All throws so far, if the goal is reached in that round.
        throws: The throws made in that round.
        banks: The chance of banking in that round.
    """

    finishes: Chances
    throws_to_finish: Chances
    throws: Chances
    banks: Chances

    @property
    def unfinished(self) -> Chances:
        """The chance of not having finished before each round, and after the last."""
        return (1 - np.concatenate(([0.0], self.finishes.cumsum()))).clip(0)


class Figures(NamedTuple):
    """By seat, the chance to win and the throws for each banked turn; and the winner's throws."""

    wins: list[float]
    throws_to_risk: list[float | None]
    throws_to_win: float


def _staying(arrivals: Chances, stay: float) -> Chances:
    """Return `present[t] = arrivals[t] + stay * present[t - 1]`, by doubling the reach."""
    present = arrivals.copy()
    reach = 1
    while reach < len(present) and stay > 1e-18:
        present[reach:] += stay * present[:-reach]
        reach, stay = 2 * reach, stay * stay
    return present


def solo_curves(
    strategy: Strategy, goal: int, rounds: int, start: Mapping[int, float] = _FROM_ZERO
) -> SoloCurves:
    """Compute the curves of a player who plays alone for so many rounds.

    `start` is the chance of each total that the player may begin with.
    """
    curves = SoloCurves(*np.zeros((4, rounds)))
    # For each total: the chance of reaching it after each round, and the throws so far.
    arrivals: defaultdict[int, Chances] = defaultdict(lambda: np.zeros((2, rounds + 1)))
    for total, share in start.items():
        arrivals[total][0, 0] = share
    for total in range(goal):
        if total not in arrivals:
            continue
        chance, thrown = arrivals.pop(total)[:, :-1]
        stop = strategy.target(total, 0, goal)
        lost, *banked = endings(stop)
        stay = 1 - bank_chance(stop)
        here = _staying(chance, stay)
        thrown[1:] += lost.throws * here[:-1]
        thrown = _staying(thrown, stay)
        curves.throws[:] += here * sum(ending.throws for ending in endings(stop))
        curves.banks[:] += here * bank_chance(stop)
        for ending in banked:
            if ending.chance:
                reached = arrivals[min(total + ending.points, goal)]
                reached[0, 1:] += here * ending.chance
                reached[1, 1:] += thrown * ending.chance + here * ending.throws
    curves.finishes[:], curves.throws_to_finish[:] = arrivals[goal][:, 1:]
    return curves


def check_affordable(plans: Iterable[tuple[Strategy, int]], goal: int) -> None:
    """Refuse at once if the curves of these strategies would take too long to compute."""
    work = 0
    for strategy, rounds in plans:
        # After n banked turns, a total has at most 5n + 1 different values.
        totals = sum(5 * n + 1 for n in range(-(-goal // strategy.target(0, 0, goal))))
        work += (min(totals, goal) + _WORK_TO_KEEP_CURVES) * rounds
        if rounds > _MOST_ROUNDS or work > _MOST_WORK:
            raise DiceError(
                "games at this table last too many rounds for an exact answer; "
                "seat a player with a lower risk factor"
            )


def rounds_alone(strategy: Strategy, goal: int) -> int:
    """Return a number of rounds after which a lone player has all but surely finished."""
    stop = strategy.target(0, 0, goal)
    banks = math.ceil(goal / stop)
    # The far tail of a gamma distribution, which is what waiting for so many banks comes to.
    return math.ceil((banks + 7 * math.sqrt(banks) + 22) / bank_chance(stop))


def table_curves(
    table: Table, progress: Progress, starts: Sequence[Mapping[int, float]] = ()
) -> list[SoloCurves]:
    """Compute every seat's curves, over enough rounds that the game is all but surely over.

    `starts` holds each seat's `start` for `solo_curves`, unless the game is at its beginning.
    """
    alone = min(rounds_alone(strategy, table.goal) for strategy in table.strategies)
    rounds = min(alone, math.ceil(30 * expected_rounds(table)))
    starts = starts or [_FROM_ZERO] * len(table.players)
    # Seats with the same strategy and start share their curves.
    players = [
        (strategy, tuple(start.items()))
        for strategy, start in zip(table.strategies, starts, strict=True)
    ]
    distinct = set(players)
    while True:
        check_affordable(((strategy, rounds) for strategy in table.strategies), table.goal)
        followed = {}
        for strategy, start in distinct:
            followed[strategy, start] = solo_curves(strategy, table.goal, rounds, dict(start))
            progress(len(followed), len(distinct))
        all_curves = [followed[player] for player in players]
        if np.prod([curves.unfinished[-1] for curves in all_curves]) < _NEGLIGIBLE + rounds * 1e-15:
            return all_curves
        rounds *= 2


def gets_turn(all_curves: Sequence[SoloCurves]) -> list[Chances]:
    """For each seat, the chance that no other has finished before its turn in each round."""
    unfinished = np.array([curves.unfinished for curves in all_curves])
    ones = np.ones((1, unfinished.shape[1] - 1))
    before = np.concatenate((ones, unfinished[:-1, 1:])).cumprod(axis=0)
    after = np.concatenate((ones, unfinished[:0:-1, :-1])).cumprod(axis=0)[::-1]
    return list(before * after)


def win_chance(curves: SoloCurves, plays: Chances) -> float:
    """Return a seat's chance to win, given the chances that it gets each turn."""
    return min(1.0, float((curves.finishes * plays[: len(curves.finishes)]).sum()))


def figures(all_curves: Sequence[SoloCurves]) -> Figures:
    """Combine the seats' curves into the chances to win and the A figures."""
    wins, to_risk, to_win = [], [], 0.0
    for curves, plays in zip(all_curves, gets_turn(all_curves), strict=True):
        wins.append(win_chance(curves, plays))
        banks = (curves.banks * plays).sum()
        to_risk.append(float((curves.throws * plays).sum() / banks) if banks else None)
        to_win += float((curves.throws_to_finish * plays).sum())
    return Figures(wins, to_risk, to_win)


def pair_chances(
    strategies: Sequence[Strategy], goal: int, progress: Progress
) -> dict[tuple[Strategy, Strategy], float]:
    """Return the first's chance over both seats, for each pair of these players."""
    # A pair's game lasts no longer than its quicker player needs.
    *_, rounds, _ = sorted(rounds_alone(strategy, goal) for strategy in strategies)
    plans = [(strategy, min(rounds, rounds_alone(strategy, goal))) for strategy in strategies]
    check_affordable(plans, goal)
    all_curves = []
    for strategy, own_rounds in plans:
        all_curves.append(solo_curves(strategy, goal, own_rounds))
        progress(len(all_curves), len(plans))
    # Opening, one wins a round unless the rival is already home; second, the rival has a turn more.
    rivals = [(each.unfinished[:-1] + each.unfinished[1:]) / 2 for each in all_curves]
    chances = {}
    for one, other in combinations(range(len(strategies)), 2):
        both = min(plans[one][1], plans[other][1])
        won = all_curves[one].finishes[:both] * rivals[other][:both]
        chances[strategies[one], strategies[other]] = min(1.0, float(won.sum()))
    return chances
