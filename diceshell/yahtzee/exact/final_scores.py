"""The chance of each final score, for a player who goes on with an automatic strategy.

Late in a game, the chances are pushed forward through every position that can follow. Earlier
there are too many of those, so only the turn in hand is exact, and the rest is played in bulk.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache, partial
from threading import Event

import numpy as np

from diceshell.yahtzee.bulk.blocks import play_lanes
from diceshell.yahtzee.bulk.policy import Policy
from diceshell.yahtzee.card import HIGHEST_SCORE
from diceshell.yahtzee.hands import Dice
from diceshell.yahtzee.solver import keeps, turn_values
from diceshell.yahtzee.solver.coach import future_values
from diceshell.yahtzee.solver.for_mean import BATCH
from diceshell.yahtzee.solver.keeps import KEEPS, ROLLS, ROW, Indices, Values

_GAINS = 256


def _turn_endings(
    states: Indices, dice: Dice, rerolls: int, future: Values, joker: str
) -> Iterator[tuple[int, int, int, float]]:
    """Yield a state, a state that one turn leads to, the gain, and the chance of that ending.

    With `dice`, the turn has already rolled them, and has `rerolls` left.
    """
    policy = Policy(states, future, joker)
    rolls, columns = np.indices((len(ROLLS), len(states))).reshape(2, -1)
    chances = keeps.roll_chances()[keeps.row_of(dice) if dice else ROW[()], rolls]
    final = np.zeros_like(chances)
    for left in range(rerolls if dice else 2, 0, -1):
        places = policy.keeps(rolls, columns, left) * len(states) + columns
        kept = np.bincount(places, chances, len(KEEPS) * len(states)).reshape(len(KEEPS), -1)
        final += kept[: len(ROLLS)].ravel()
        chances = (keeps.roll_chances()[len(ROLLS) :].T @ kept[len(ROLLS) :]).ravel()
    scored = turn_values.score_rolls(states[columns], policy.boxes(rolls, columns), rolls)
    codes = (
        states[columns] * turn_values.STATES + turn_values.simplified(scored.states)
    ) * _GAINS + scored.gains
    different, places = np.unique(codes, return_inverse=True)
    for code, chance in zip(
        different.tolist(), np.bincount(places, final + chances).tolist(), strict=True
    ):
        if chance:
            yield *divmod(code // _GAINS, turn_values.STATES), code % _GAINS, chance


@lru_cache(maxsize=256)
def exact_spread(state: int, dice: Dice, rerolls: int, strategy: str, joker: str) -> Values:
    """Return the chance of each number of points still to come."""
    future, level = future_values(strategy, joker), {state: np.ones(1)}
    for _ in range(turn_values.open_count(state)):
        width = max(map(len, level.values())) + _GAINS
        following: defaultdict[int, Values] = defaultdict(partial(np.zeros, width))
        states = np.array(list(level))
        for start in range(0, len(states), BATCH):
            endings = _turn_endings(states[start : start + BATCH], dice, rerolls, future, joker)
            for before, after, gain, chance in endings:
                following[after][gain : gain + len(level[before])] += chance * level[before]
        level, dice = (
            {after: points[: points.nonzero()[0][-1] + 1] for after, points in following.items()},
            (),
        )
    spread = np.zeros(max(map(len, level.values())))
    for points in level.values():
        spread[: len(points)] += points
    return spread


def estimated_spread(
    state: int, dice: Dice, rerolls: int, strategy: str, joker: str, games: int, seed: int
) -> Values:
    """Return the share of `games` games with each number of points still to come."""
    future, generator = future_values(strategy, joker), np.random.default_rng(seed)
    _, states, gains, chances = map(
        np.array, zip(*_turn_endings(np.array([state]), dice, rerolls, future, joker), strict=True)
    )
    picked = generator.choice(len(chances), games, p=chances / chances.sum())
    keys = generator.integers(2**64, size=games, dtype=np.uint64)
    totals = gains[picked] + play_lanes(states[picked], keys, 1, future, joker, Event()).totals
    return np.bincount(totals) / games


def chances_to_beat(rivals: list[Values]) -> Values:
    """Return, for each final score, the share of a win against rivals with these spreads."""
    # Row k is the chance that no rival so far is higher, and that exactly k are level.
    level_with = np.ones((1, HIGHEST_SCORE + 1))
    for spread in rivals:
        level = np.pad(spread, (0, HIGHEST_SCORE + 1))[: HIGHEST_SCORE + 1]
        lower = np.concatenate(([0], level.cumsum()[:-1]))
        level_with = np.pad(level_with * lower, ((0, 1), (0, 0))) + np.pad(
            level_with * level, ((1, 0), (0, 0))
        )
    shares: Values = (level_with / np.arange(1, len(level_with) + 1)[:, None]).sum(axis=0)
    return shares
