"""What one turn scores, exactly, and from that how long a game lasts."""

import math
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


@cache
def _sums_passed() -> tuple[Ending, ...]:
    """For each sum, the chance that a turn which never stops lands on it."""
    passed = [Ending(0, 1.0, 0.0)]
    for points in range(1, MAX_RISK):
        passed.append(_arrival(points, passed[max(0, points - 6) : points - 1]))
    return tuple(passed)


def _arrival(points: int, sources: list[Ending] | tuple[Ending, ...]) -> Ending:
    """Return the chance and throws of reaching `points` by one throw from any of `sources`."""
    chance = sum(source.chance for source in sources) / 6
    return Ending(points, chance, sum(source.throws for source in sources) / 6 + chance)


@cache
def endings(target: int) -> tuple[Ending, ...]:
    """Return how a turn that stops at `target` ends: lost, then with target + 0 to 5."""
    passed = _sums_passed()[:target]
    banked = (
        _arrival(points, passed[max(0, points - 6) : points - 1])
        for points in range(target, target + 6)
    )
    return (_arrival(0, passed), *banked)


@cache
def bank_chance(target: int) -> float:
    """Return the chance of reaching `target`; adding keeps the tiny ones that 1 - x loses."""
    return sum(ending.chance for ending in endings(target)[1:])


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
    return min(_HUMAN_TARGET, goal - own) if strategy == HUMAN else strategy.target(own, own, goal)


@lru_cache(maxsize=1024)
def _bank_chances(strategy: Strategy, goal: int) -> list[float]:
    """Return the chance of each banked turn on a player's typical way to the goal."""
    chances, own = [], 0
    while own < goal:
        target = _usual_target(strategy, own, goal)
        chances.append(bank_chance(target))
        own += target + 2
    return chances


def expected_rounds(table: Table) -> float:
    """Estimate a game's rounds from its quickest player.

    Players who win with a single banked turn count as one, since their chances add up.
    """
    players = [_bank_chances(strategy, table.goal) for strategy in table.strategies]
    rounds = min(sum(1 / chance for chance in chances) for chances in players)
    sudden_win = sum(chances[0] for chances in players if len(chances) == 1)
    return max(1.0, min(rounds, 1 / sudden_win if sudden_win else math.inf))


def expected_banks(table: Table) -> int:
    """Estimate how many turns the winner of a game banks."""
    return min(len(_bank_chances(strategy, table.goal)) for strategy in table.strategies)


def expected_throws(table: Table) -> float:
    """Estimate the throws of one game."""
    targets = (_usual_target(strategy, 0, table.goal) for strategy in table.strategies)
    a_round = sum(ending.throws for target in targets for ending in endings(target))
    return expected_rounds(table) * a_round


def check_finishes(table: Table) -> None:
    """Refuse a table whose games would almost never end."""
    throws = expected_throws(table)
    if throws > MAX_THROWS_A_GAME:
        raise DiceError(
            f"one game would take about 10^{math.log10(throws):.1f} throws, and the limit is 10^8; "
            "seat a player with a lower risk factor"
        )
