"""Exact answers for players who never look at each other: risk factors and holdN.

Each has a course of its own, described by curves over the rounds. A seat wins in a round if it
finishes then, the seats before it have not finished by then, and those after it had not
finished a round earlier.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from diceshell.common.errors import DiceError
from diceshell.common.work import Progress
from diceshell.gutsy.one_turn import bank_chance, endings
from diceshell.gutsy.optimal import Chances
from diceshell.gutsy.strategies import Strategy, target

# The chance that a game outlasts the rounds that are followed.
_NEGLIGIBLE = 1e-12
_MOST_ROUNDS = 2**20
_MOST_WORK = 10**8


class Course(NamedTuple):
    """One player alone, round by round. Counts of throws are weighted by their chance."""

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


def _lingering(arrivals: Chances, stay: float) -> Chances:
    """Return `present[t] = arrivals[t] + stay * present[t - 1]`, by doubling the reach."""
    present = arrivals.copy()
    reach = 1
    while reach < len(present) and stay > 1e-18:
        present[reach:] += stay * present[:-reach]
        reach, stay = 2 * reach, stay * stay
    return present


class Race:
    """Computes courses to one goal, within a budget that turns a hang into a refusal."""

    def __init__(self, goal: int) -> None:
        """Start with the whole budget."""
        self._goal = goal
        self._work = 0

    def course(self, strategy: Strategy, rounds: int) -> Course:
        """Follow a player through `rounds`, taking their totals in rising order."""
        course = Course(*np.zeros((4, rounds)))
        # For each total: the chance of reaching it after each round, and the throws so far.
        arrivals = {0: np.zeros((2, rounds + 1))}
        arrivals[0][0, 0] = 1
        for total in range(self._goal):
            if total not in arrivals:
                continue
            self._spend(rounds)
            chance, thrown = arrivals.pop(total)[:, :-1]
            stop = target(strategy, total, 0, self._goal)
            lost, *banked = endings(stop)
            stay = 1 - bank_chance(stop)
            here = _lingering(chance, stay)
            thrown[1:] += lost.throws * here[:-1]
            thrown = _lingering(thrown, stay)
            course.throws[:] += here * sum(ending.throws for ending in endings(stop))
            course.banks[:] += here * bank_chance(stop)
            for ending in banked:
                if ending.chance:
                    reached = min(total + ending.points, self._goal)
                    if reached not in arrivals:
                        arrivals[reached] = np.zeros((2, rounds + 1))
                    arrivals[reached][0, 1:] += here * ending.chance
                    arrivals[reached][1, 1:] += thrown * ending.chance + here * ending.throws
        course.finishes[:], course.throws_to_finish[:] = arrivals[self._goal][:, 1:]
        return course

    def _spend(self, rounds: int) -> None:
        """Refuse once the answer would take more than a few seconds."""
        self._work += rounds
        if rounds > _MOST_ROUNDS or self._work > _MOST_WORK:
            raise too_long()

    def courses(
        self, strategies: Sequence[Strategy], rounds: int, progress: Progress
    ) -> list[Course]:
        """Follow everyone for `rounds`, and twice as long until the game is surely over."""
        distinct = set(strategies)
        if rounds * len(strategies) > 4 * _MOST_ROUNDS:
            raise too_long()
        followed = {}
        for strategy in distinct:
            followed[strategy] = self.course(strategy, rounds)
            progress(len(followed), len(distinct))
        courses = [followed[strategy] for strategy in strategies]
        if np.prod([course.unfinished[-1] for course in courses]) < _NEGLIGIBLE + rounds * 1e-15:
            return courses
        return self.courses(strategies, 2 * rounds, progress)


def too_long() -> DiceError:
    """Build the refusal for a table that would almost never end."""
    return DiceError(
        "games at this table last too many rounds for an exact answer; "
        "seat a player with a lower risk factor"
    )


def gets_turn(courses: Sequence[Course]) -> list[Chances]:
    """For each seat, the chance that no other has finished before its turn in each round."""
    unfinished = np.array([course.unfinished for course in courses])
    ones = np.ones((1, unfinished.shape[1] - 1))
    before = np.concatenate((ones, unfinished[:-1, 1:])).cumprod(axis=0)
    after = np.concatenate((ones, unfinished[:0:-1, :-1])).cumprod(axis=0)[::-1]
    return list(before * after)


def figures(courses: Sequence[Course]) -> Figures:
    """Put the players' courses together."""
    wins, to_risk, to_win = [], [], 0.0
    for course, plays in zip(courses, gets_turn(courses), strict=True):
        wins.append(float((course.finishes * plays).sum()))
        banks = (course.banks * plays).sum()
        to_risk.append(float((course.throws * plays).sum() / banks) if banks else None)
        to_win += float((course.throws_to_finish * plays).sum())
    return Figures(wins, to_risk, to_win)
