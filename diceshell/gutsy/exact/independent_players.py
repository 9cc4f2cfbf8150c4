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
# What rounding may add to that chance in each round.
_ROUNDING_A_ROUND = 1e-15
_MOST_ROUNDS = 2**20
# Work is the totals that are followed, times the rounds.
_MOST_WORK = 10**8
# Keeping curves costs about as much as following this many totals, and bounds the memory.
_WORK_TO_KEEP_CURVES = 20
_FROM_ZERO = {0: 1.0}


class CurvesWanted(NamedTuple):
    """A strategy, and for how many rounds its curves are to be computed."""

    strategy: Strategy
    rounds: int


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
        finished = np.concatenate(([0.0], self.finishes.cumsum()))
        return (1 - finished).clip(0)


class Figures(NamedTuple):
    """By seat, the chance to win and the throws for each banked turn; and the winner's throws."""

    wins: list[float]
    throws_to_risk: list[float | None]
    throws_to_win: float


def _staying(arrivals: Chances, stay: float) -> Chances:
    """Return the chance of being at a total in each round, given the chances to arrive and stay.

    That is `present[t] = arrivals[t] + stay * present[t - 1]`. A loop over the rounds would be
    slow, so each pass doubles how far back the arrivals are included: 2 rounds, then 4, then 8.
    """
    present = arrivals.copy()
    reach = 1
    while reach < len(present) and stay > 1e-18:
        present[reach:] += stay * present[:-reach]
        reach *= 2
        stay *= stay
    return present


def solo_curves(
    strategy: Strategy, goal: int, rounds: int, start: Mapping[int, float] = _FROM_ZERO
) -> SoloCurves:
    """Compute the round-by-round chances of a player who plays alone.

    With a goal of 2 and a risk factor of 2, any face but a 1 wins. So over three rounds, `finishes`
    is 5/6, 5/36 and 5/216.

    Args:
        strategy: How the player decides. It must ignore the rivals' totals.
        goal: The total that wins.
        rounds: How many rounds to follow. Each array in the result has this length, with the first
            round at index 0.
        start: The chance of each total that the player may begin with. The default, `{0: 1.0}`, is
            the start of a game.
    """
    throws = np.zeros(rounds)
    banks = np.zeros(rounds)
    # arrives[total][n] is the chance of reaching that total with the nth turn. `throws_to_arrive`
    # has the throws made until then, weighted by that chance.
    arrives: defaultdict[int, Chances] = defaultdict(lambda: np.zeros(rounds + 1))
    throws_to_arrive: defaultdict[int, Chances] = defaultdict(lambda: np.zeros(rounds + 1))
    for total, share in start.items():
        arrives[total][0] = share
    # Totals only rise, so each has had all its arrivals by the time that it is taken.
    for total in range(goal):
        if total not in arrives:
            continue
        target = strategy.target(total, 0, goal)
        lost, *banked = endings(target)
        stay = 1 - bank_chance(target)

        # The chance of beginning each round at this total, and the throws made before that.
        here = _staying(arrives.pop(total)[:-1], stay)
        thrown = throws_to_arrive[total][:-1]
        del throws_to_arrive[total]
        thrown[1:] += lost.throws * here[:-1]
        thrown = _staying(thrown, stay)

        throws += here * sum(ending.throws for ending in endings(target))
        banks += here * bank_chance(target)
        for ending in banked:
            if ending.chance:
                reached = min(total + ending.points, goal)
                arrives[reached][1:] += here * ending.chance
                throws_to_arrive[reached][1:] += thrown * ending.chance + here * ending.throws
    return SoloCurves(arrives[goal][1:], throws_to_arrive[goal][1:], throws, banks)


def check_affordable(plans: Iterable[CurvesWanted], goal: int) -> None:
    """Refuse at once if the curves of these strategies would take too long to compute."""
    work = 0
    for strategy, rounds in plans:
        most_banks = math.ceil(goal / strategy.target(0, 0, goal))
        # A turn passes its target by 0 to 5, so two banked turns make at most 11 different totals.
        totals = sum(5 * banks + 1 for banks in range(most_banks))
        work += (min(totals, goal) + _WORK_TO_KEEP_CURVES) * rounds
        if rounds > _MOST_ROUNDS or work > _MOST_WORK:
            raise DiceError(
                "games at this table last too many rounds for an exact answer; "
                "seat a player with a lower risk factor"
            )


def rounds_alone(strategy: Strategy, goal: int) -> int:
    """Return a number of rounds after which a lone player has almost certainly finished."""
    target = strategy.target(0, 0, goal)
    banks = math.ceil(goal / target)
    # The far tail of a gamma distribution, which is what waiting for so many banks comes to.
    return math.ceil((banks + 7 * math.sqrt(banks) + 22) / bank_chance(target))


def table_curves(
    table: Table, progress: Progress, starts: Sequence[Mapping[int, float]] = ()
) -> list[SoloCurves]:
    """Compute every seat's curves, over enough rounds that the game is almost certainly over.

    `starts` has each seat's `start` for `solo_curves`, unless the game is at its beginning.
    """
    # This is a first guess, which is doubled below until it proves enough.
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
        check_affordable(
            (CurvesWanted(strategy, rounds) for strategy in table.strategies), table.goal
        )
        followed = {}
        for strategy, start in distinct:
            followed[strategy, start] = solo_curves(strategy, table.goal, rounds, dict(start))
            progress(len(followed), len(distinct))
        all_curves = [followed[player] for player in players]
        nobody_finished = np.prod([curves.unfinished[-1] for curves in all_curves])
        if nobody_finished < _NEGLIGIBLE + rounds * _ROUNDING_A_ROUND:
            return all_curves
        rounds *= 2


def gets_turn(all_curves: Sequence[SoloCurves]) -> list[Chances]:
    """For each seat, the chance that no other has finished before its turn in each round."""
    unfinished = np.array([curves.unfinished for curves in all_curves])
    # Both are indexed by [seat, round].
    before_round = unfinished[:, :-1]
    after_round = unfinished[:, 1:]
    # Earlier seats have had this round's turn, and later seats have not. With seats a, b and c,
    # the running products are [1, a, a * b] and, taken from the other end, [c * b, c, 1].
    ones = np.ones_like(after_round[:1])
    earlier_seats = np.concatenate((ones, after_round[:-1])).cumprod(axis=0)
    later_seats = np.concatenate((ones, before_round[1:][::-1])).cumprod(axis=0)[::-1]
    return list(earlier_seats * later_seats)


def win_chance(curves: SoloCurves, plays: Chances) -> float:
    """Return a seat's chance to win, given the chances that it gets each turn."""
    return min(1.0, float((curves.finishes * plays[: len(curves.finishes)]).sum()))


def figures(all_curves: Sequence[SoloCurves]) -> Figures:
    """Combine the seats' curves into their chances to win and their mean numbers of throws."""
    wins = []
    throws_to_risk = []
    throws_to_win = 0.0
    for curves, plays in zip(all_curves, gets_turn(all_curves), strict=True):
        wins.append(win_chance(curves, plays))
        banks = (curves.banks * plays).sum()
        throws = (curves.throws * plays).sum()
        throws_to_risk.append(float(throws / banks) if banks else None)
        throws_to_win += float((curves.throws_to_finish * plays).sum())
    return Figures(wins, throws_to_risk, throws_to_win)


def pair_chances(
    strategies: Sequence[Strategy], goal: int, progress: Progress
) -> dict[tuple[Strategy, Strategy], float]:
    """Return a dict: chances[one, other] is the chance that `one` wins, over both seats.

    Each pair appears once, in the order of `strategies`.
    """
    # A game lasts no longer than its quicker player needs, so at most the second slowest's rounds.
    most_rounds = sorted(rounds_alone(strategy, goal) for strategy in strategies)[-2]
    plans = [
        CurvesWanted(strategy, min(most_rounds, rounds_alone(strategy, goal)))
        for strategy in strategies
    ]
    check_affordable(plans, goal)
    all_curves = []
    for plan in plans:
        all_curves.append(solo_curves(plan.strategy, goal, plan.rounds))
        progress(len(all_curves), len(plans))
    # A player gets a turn if the rival is unfinished: before that round when opening, and after
    # it when second. The two seats are equally likely.
    allows_turn = [(curves.unfinished[:-1] + curves.unfinished[1:]) / 2 for curves in all_curves]
    chances = {}
    for one, other in combinations(range(len(strategies)), 2):
        rounds = min(plans[one].rounds, plans[other].rounds)
        won = all_curves[one].finishes[:rounds] * allows_turn[other][:rounds]
        chances[strategies[one], strategies[other]] = min(1.0, float(won.sum()))
    return chances
