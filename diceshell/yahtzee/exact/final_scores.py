"""The chance of each final score, for a player who goes on with an automatic strategy.

A *spread* is an array of chances: spread[points] is the chance of exactly that many points.

Late in a game, the chances are pushed forward through every position that can follow. Earlier
there are too many of those, so only the current turn is exact, and the rest is played in bulk.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache, partial
from threading import Event

import numpy as np

from diceshell.yahtzee.boxes import BOXES
from diceshell.yahtzee.bulk.blocks import play_lanes
from diceshell.yahtzee.bulk.policy import Policy
from diceshell.yahtzee.card import HIGHEST_SCORE, Position, Score
from diceshell.yahtzee.hands import Dice
from diceshell.yahtzee.solver import keeps, turn_values
from diceshell.yahtzee.solver.for_mean import BATCH
from diceshell.yahtzee.solver.keeps import ALL_ROLLS, KEEPS, Indices, Values

# No turn gains this many points.
_GAIN_LIMIT = 256


def _final_roll_chances(
    policy: Policy, rolls: Indices, columns: Indices, dice: Dice, rerolls: int
) -> Values:
    """Return the chance that the turn in `columns[i]` ends with `rolls[i]`, for every i.

    Args:
        policy: The player's choices in one or more states, with a column for each state.
        rolls: Indices into `ALL_ROLLS`, of shape (252 * states,). Each is repeated once for every
            state: 0, 0, 1, 1, ... for two states.
        columns: The column of `policy` that goes with each of `rolls`, in the same shape: 0, 1, 0,
            1, ... for two states.
        dice: From none to five faces that are kept. The missing dice are thrown first.
        rerolls: How many rerolls are left after that throw, from 0 to 2.
    """
    whole = len(ALL_ROLLS)
    width = len(columns) // whole
    # No dice are the empty keep, which may become any roll. Five can only stay what they are.
    rolling: Values = keeps.roll_chances()[keeps.row_of(dice), rolls]
    stopped = np.zeros_like(rolling)
    for left in range(rerolls, 0, -1):
        # Add each roll's chance to kept[keep, column], which bincount sees as one long row.
        places = policy.choose_keeps(rolls, columns, left) * width + columns
        kept = np.bincount(places, rolling, len(KEEPS) * width).reshape(len(KEEPS), width)
        # Keeping a whole roll ends the turn. The other keeps are filled up again.
        stopped += kept[:whole].ravel()
        rolling = (keeps.roll_chances()[whole:].T @ kept[whole:]).ravel()
    return stopped + rolling


def score_chances(position: Position, kept: Dice, rerolls: int, joker: str) -> dict[Score, float]:
    """Return the chance of each score with which best play ends a turn.

    With only the yahtzee box open, four sixes kept and no rerolls after this throw, the chances are
    1/6 for 50 points and 5/6 for none.

    Args:
        position: The card's open boxes, its upper points, and whether its yahtzee box has 50.
        kept: From none to five faces that are kept. The missing dice are thrown first.
        rerolls: How many rerolls are left after that throw, from 0 to 2.
        joker: The joker rule: "forced" or "free".
    """
    policy = Policy(np.array([turn_values.state_of(position)]), "optimal", joker)
    rolls = np.arange(len(ALL_ROLLS))
    columns = np.zeros_like(rolls)
    chances = _final_roll_chances(policy, rolls, columns, kept, rerolls).tolist()
    boxes = [BOXES[place] for place in policy.choose_boxes(rolls, columns)]
    scores: defaultdict[Score, float] = defaultdict(float)
    for roll, box, chance in zip(ALL_ROLLS, boxes, chances, strict=True):
        if chance:
            scores[position.score(box, roll)] += chance
    return scores


def box_chances(
    position: Position, dice: Dice, rerolls: int, joker: str
) -> dict[tuple[str, bool], float]:
    """Return the chance that best play ends the turn in each box, with or without points.

    Args:
        position: The card's open boxes, its upper points, and whether its yahtzee box has 50.
        dice: The five faces on the table.
        rerolls: How many rerolls are left, from 0 to 2.
        joker: The joker rule: "forced" or "free".

    Returns:
        The chances, keyed by the box and whether it gets any points. So `("yahtzee", False)` stands
        for writing a 0 in the yahtzee box.
    """
    endings: defaultdict[tuple[str, bool], float] = defaultdict(float)
    for score, chance in score_chances(position, dice, rerolls, joker).items():
        endings[score.box, score.points > 0] += chance
    return endings


def _turn_endings(
    states: Indices, dice: Dice, rerolls: int, strategy: str, joker: str
) -> Iterator[tuple[int, int, int, float]]:
    """Yield each way that one turn can end, as (state before, state after, gain, chance).

    The gain is in points, bonuses included. The chances from each starting state add up to 1.

    Args:
        states: The positions to start from, each as one number (see `turn_values`), in a
            one-dimensional array.
        dice: The five faces on the table, or `()` if the turn has not begun.
        rerolls: How many rerolls those dice have left, from 0 to 2. It is ignored with no dice.
        strategy: How the player chooses: "optimal", "greedy" or "beginner".
        joker: The joker rule: "forced" or "free".
    """
    policy = Policy(states, strategy, joker)
    # Every roll is paired with every state: for two states, 0, 0, 1, 1, ... with 0, 1, 0, 1, ...
    rolls, columns = np.indices((len(ALL_ROLLS), len(states))).reshape(2, -1)
    chances = _final_roll_chances(policy, rolls, columns, dice, rerolls if dice else 2)
    scored = turn_values.score_rolls(states[columns], policy.choose_boxes(rolls, columns), rolls)
    # Many rolls end a turn alike. To add up their chances, an ending is packed into one number,
    # as 2 hours, 3 minutes and 4 seconds are into (2 * 60 + 3) * 60 + 4.
    steps = states[columns] * turn_values.STATES + turn_values.simplified(scored.states)
    endings, places = np.unique(steps * _GAIN_LIMIT + scored.gains, return_inverse=True)
    ending_chances = np.bincount(places, chances)
    for ending, chance in zip(endings.tolist(), ending_chances.tolist(), strict=True):
        if chance:
            before, after = divmod(ending // _GAIN_LIMIT, turn_values.STATES)
            yield before, after, ending % _GAIN_LIMIT, chance


def _after_turn(
    spreads: dict[int, Values], dice: Dice, rerolls: int, strategy: str, joker: str
) -> dict[int, Values]:
    """Play one turn from every state in `spreads`, and return the spreads that follow it.

    Args:
        spreads: Where the player may be before the turn. `spreads[state][points]` is the chance of
            being in that state with that many points gained so far. All the chances together add up
            to 1.
        dice: The five faces on the table, or `()` if the turn has not begun.
        rerolls: How many rerolls those dice have left, from 0 to 2. It is ignored with no dice.
        strategy: How the player chooses: "optimal", "greedy" or "beginner".
        joker: The joker rule: "forced" or "free".
    """
    width = max(map(len, spreads.values())) + _GAIN_LIMIT
    following: defaultdict[int, Values] = defaultdict(partial(np.zeros, width))
    states = np.array(list(spreads))
    for start in range(0, len(states), BATCH):
        endings = _turn_endings(states[start : start + BATCH], dice, rerolls, strategy, joker)
        for before, after, gain, chance in endings:
            spread = spreads[before]
            following[after][gain : gain + len(spread)] += chance * spread
    # Dropping the zeros at each spread's end keeps the next turn's additions short.
    return {state: spread[: spread.nonzero()[0][-1] + 1] for state, spread in following.items()}


@lru_cache(maxsize=256)
def exact_spread(state: int, dice: Dice, rerolls: int, strategy: str, joker: str) -> Values:
    """Return the chance of each number of points still to come, bonuses included.

    With only the yahtzee box open, four sixes and a 1 on the table, and one reroll left, element 50
    is 1/6 and element 0 is 5/6. The array is cached, so callers must not change it.

    Args:
        state: The card's position as one number, from `turn_values.state_of`.
        dice: The five faces on the table, or `()` if the turn has not begun.
        rerolls: How many rerolls those dice have left, from 0 to 2. It is ignored with no dice.
        strategy: How the player chooses: "optimal", "greedy" or "beginner".
        joker: The joker rule: "forced" or "free".
    """
    spreads = {state: np.ones(1)}
    for turn in range(turn_values.open_count(state)):
        spreads = _after_turn(spreads, dice if turn == 0 else (), rerolls, strategy, joker)
    total = np.zeros(max(map(len, spreads.values())))
    for spread in spreads.values():
        total[: len(spread)] += spread
    return total


def estimated_spread(
    state: int, dice: Dice, rerolls: int, strategy: str, joker: str, games: int, seed: int
) -> Values:
    """Estimate `exact_spread` by playing the rest of the game many times.

    Args:
        state: The card's position as one number, from `turn_values.state_of`.
        dice: The five faces on the table, or `()` if the turn has not begun.
        rerolls: How many rerolls those dice have left, from 0 to 2. It is ignored with no dice.
        strategy: How the player chooses: "optimal", "greedy" or "beginner".
        joker: The joker rule: "forced" or "free".
        games: How many games to play. Four times as many halve the typical error.
        seed: The seed for these games' dice. The same seed gives the same estimate.
    """
    endings = _turn_endings(np.array([state]), dice, rerolls, strategy, joker)
    _, states, gains, chances = map(np.array, zip(*endings, strict=True))
    # Each game draws an ending of this turn by its exact chance, and is played on from there.
    generator = np.random.default_rng(seed)
    picked = generator.choice(len(chances), games, p=chances / chances.sum())
    keys = generator.integers(2**64, size=games, dtype=np.uint64)
    rest = play_lanes(
        states[picked], keys, stride=1, strategy=strategy, joker=joker, abandoned=Event()
    )
    return np.bincount(gains[picked] + rest.totals) / games


def chances_to_beat(rivals: list[Values]) -> Values:
    """Return the chance that each final score wins, given each rival's spread of final scores.

    A tie counts as an equal share of a win.
    """
    scores = HIGHEST_SCORE + 1
    # tied_with[k, score] is the chance that no rival so far is higher, and that exactly k tie.
    tied_with = np.ones((1, scores))
    for spread in rivals:
        equal = np.pad(spread, (0, scores))[:scores]
        lower = np.concatenate(([0], equal.cumsum()[:-1]))
        updated = np.zeros((len(tied_with) + 1, scores))
        updated[:-1] += tied_with * lower
        updated[1:] += tied_with * equal
        tied_with = updated
    # A tie with k rivals splits the win k + 1 ways.
    ways = np.arange(1, len(tied_with) + 1)
    shares: Values = (tied_with / ways[:, None]).sum(axis=0)
    return shares
