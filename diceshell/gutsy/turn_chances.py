"""What one turn scores, exactly, and from that how long a game lasts."""

import math
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from diceshell.common.errors import DiceError
from diceshell.common.limits import MAX_RISK, MAX_THROWS_A_GAME
from diceshell.common.numbers import check_count
from diceshell.gutsy.strategies.kinds import HUMAN, Strategy
from diceshell.gutsy.table import Table

# A sensible human stops at about this sum.
_HUMAN_TARGET = 20


class Ending(NamedTuple):
    """One way for a turn to end. `throws` is the mean number of throws times `chance`."""

    points: int
    chance: float
    throws: float


class TurnOdds(NamedTuple):
    """The chance of each score of one turn, and their mean."""

    points: dict[int, float]
    mean: float


def _one_throw_from(sources: Sequence[Ending], points: int) -> Ending:
    """Return the chance and throws of getting to `points`, if one face leads there from each."""
    chance = sum(source.chance for source in sources) / 6
    earlier_throws = sum(source.throws for source in sources) / 6
    # The last throw counts 1, weighted by the chance like all the others.
    return Ending(points, chance, earlier_throws + chance)


def _landing_on(points: int, passed: Sequence[Ending]) -> Ending:
    """Return the chance and throws of landing on a sum, given the sums that are thrown from."""
    # A face from 2 to 6 gets there: 10 is reached from the sums 4 to 8.
    return _one_throw_from(passed[max(0, points - 6) : points - 1], points)


@cache
def _sums_passed() -> tuple[Ending, ...]:
    """For each sum, the chance that a turn which never stops lands on it."""
    passed = [Ending(points=0, chance=1.0, throws=0.0)]
    for points in range(1, MAX_RISK):
        passed.append(_landing_on(points, passed))
    return tuple(passed)


@cache
def endings(target: int) -> tuple[Ending, ...]:
    """Return how a turn that stops at `target` ends: lost, then with target + 0 to 5."""
    passed = _sums_passed()[:target]
    # A 1 can fall at any sum below the target.
    lost = _one_throw_from(passed, points=0)
    banked = [_landing_on(points, passed) for points in range(target, target + 6)]
    return (lost, *banked)


@cache
def bank_chance(target: int) -> float:
    """Return the chance of reaching `target`; adding keeps the tiny ones that 1 - x loses."""
    _lost, *banked = endings(target)
    return sum(ending.chance for ending in banked)


def turn_odds(risk: int) -> TurnOdds:
    """Compute what one turn scores.

    Args:
        risk: The sum at which the player holds, from 1 to 1,000.

    Returns:
        The chance of each score, 0 included, and the mean score.

    Raises:
        DiceError: If the risk factor is out of range.
    """
    risk = check_count(risk, "the risk factor", 1, MAX_RISK)
    points = {ending.points: ending.chance for ending in endings(risk) if ending.chance}
    return TurnOdds(points, sum(score * chance for score, chance in points.items()))


def _usual_target(strategy: Strategy, own: int, goal: int) -> int:
    """Return the sum at which a player stops when level with the rival."""
    if strategy == HUMAN:
        return min(_HUMAN_TARGET, goal - own)
    return strategy.target(own, own, goal)


@lru_cache(maxsize=1024)
def _bank_chances(strategy: Strategy, goal: int) -> list[float]:
    """Return the chance of each banked turn on a player's typical way to the goal."""
    chances = []
    own = 0
    while own < goal:
        target = _usual_target(strategy, own, goal)
        chances.append(bank_chance(target))
        # The last throw passes the target by about 2.
        own += target + 2
    return chances


def expected_rounds(table: Table) -> float:
    """Estimate a game's rounds from its quickest player.

    Players who win with a single banked turn count as one, since their chances add up.
    """
    players = [_bank_chances(strategy, table.goal) for strategy in table.strategies]
    # A turn that is banked one time in four takes four rounds, on average.
    rounds = min(sum(1 / chance for chance in chances) for chances in players)
    sudden_win = sum(chances[0] for chances in players if len(chances) == 1)
    if sudden_win:
        rounds = min(rounds, 1 / sudden_win)
    return max(1.0, rounds)


def expected_banks(table: Table) -> int:
    """Estimate how many turns the winner of a game banks."""
    return min(len(_bank_chances(strategy, table.goal)) for strategy in table.strategies)


def expected_throws(table: Table) -> float:
    """Estimate the throws of one game."""
    targets = (_usual_target(strategy, 0, table.goal) for strategy in table.strategies)
    throws_a_round = sum(ending.throws for target in targets for ending in endings(target))
    return expected_rounds(table) * throws_a_round


def check_finishes(table: Table) -> None:
    """Refuse a table whose games would almost never end."""
    throws = expected_throws(table)
    if throws > MAX_THROWS_A_GAME:
        raise DiceError(
            f"one game would take about 10^{math.log10(throws):.1f} throws, and the limit is 10^8; "
            "seat a player with a lower risk factor"
        )
