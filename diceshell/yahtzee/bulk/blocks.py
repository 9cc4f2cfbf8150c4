"""Plays the same scorecard games as `game`, tens of thousands at a time, in NumPy.

No seat's choices depend on another's, so each card is a lane of its own. Lanes in the same
position share one valuation of the turn, and those that also have the same roll share one choice.
"""

from collections import Counter
from collections.abc import Callable, Generator
from fractions import Fraction
from functools import cache, partial
from itertools import product
from threading import Event
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from diceshell.common.slow_work import in_parallel, split_range, thread_count
from diceshell.dice import DIVISOR, FACES, MASK, STEP, WORD_STEP, game_keys, mix_many
from diceshell.yahtzee.boxes import BOXES
from diceshell.yahtzee.bulk.policy import Policy
from diceshell.yahtzee.card import UPPER_GOAL, Position
from diceshell.yahtzee.solver import turn_values
from diceshell.yahtzee.solver.coach import future_values
from diceshell.yahtzee.solver.for_mean import BATCH
from diceshell.yahtzee.solver.keeps import KEEPS, ROLLS, ROW, WITH_FACE, Indices, Values
from diceshell.yahtzee.statistics import Record, Statistics
from diceshell.yahtzee.table import Table

Keys = NDArray[np.uint64]

# The more lanes, the more of them share a position. This many still take only about a second.
LANES = 2**17
_FIVE_DICE = 6**5
_MISSING = np.array([5 - len(keep) for keep in KEEPS])
# By the dice that a turn has thrown: the divisor that brings its next five to the end.
_SHIFTS = 6 ** np.arange(10, -1, -1)


@cache
def _filled_up() -> NDArray[np.uint8]:
    """Return, by keep and the next five dice, the roll that the missing ones of those make."""
    rolls = np.arange(len(KEEPS), dtype=np.uint16)[:, None]
    for faces in np.array(list(product(range(len(FACES)), repeat=5))).T:
        rolls = WITH_FACE.astype(np.uint16)[faces, rolls]
    return rolls.astype(np.uint8)


def _fifteen_dice(keys: Keys) -> Indices:
    """Return all the dice that a turn can use, as the digits of a number in base 6."""
    first, second = mix_many(keys) // DIVISOR, mix_many(keys + WORD_STEP) // DIVISOR
    dice: Indices = (first * 6**3 + second // 6**9).view(np.int64)
    return dice


def _distinct(numbers: Indices, limit: int) -> tuple[Indices, Indices]:
    """Return the different numbers, and each one's place among them. This beats sorting."""
    is_there = np.zeros(limit, bool)
    is_there[numbers] = True
    different, places = is_there.nonzero()[0], np.empty(limit, np.int64)
    places[different] = np.arange(len(different))
    return different, places.take(numbers)


def _choose_once(
    choose: Callable[[Indices, Indices], Indices], rolls: Indices, columns: Indices
) -> Indices:
    """Return each lane's choice, making it only once for each roll in each position."""
    different, places = _distinct(columns * len(ROLLS) + rolls, BATCH * len(ROLLS))
    return choose(different % len(ROLLS), different // len(ROLLS)).take(places)


def _play_turn(policy: Policy, columns: Indices, dice: Indices) -> tuple[Indices, Indices]:
    """Return the final roll and its box, for lanes whose positions are columns of `policy`."""
    rolls = _filled_up()[ROW[()]].take(dice // _SHIFTS[0]).astype(np.int64)
    thrown, going = np.full(len(dice), 5), np.arange(len(dice))
    for rerolls in (2, 1):
        kept = _choose_once(partial(policy.keeps, rerolls=rerolls), rolls[going], columns[going])
        next_five = dice[going] // _SHIFTS[thrown[going]] % _FIVE_DICE
        rolls[going] = _filled_up().take(kept * _FIVE_DICE + next_five)
        thrown[going] += _MISSING[kept]
        going = going[kept >= len(ROLLS)]
    return rolls, _choose_once(policy.boxes, rolls, columns)


class Lanes(NamedTuple):
    """Finished cards: the points gained, those in each box, and which bonuses were earned."""

    totals: Indices
    boxes: NDArray[np.uint8]
    upper_bonuses: NDArray[np.bool_]
    yahtzee_bonuses: NDArray[np.bool_]


def play_lanes(
    states: Indices, keys: Keys, stride: int, future: Values, joker: str, abandoned: Event
) -> Lanes:
    """Fill the open boxes, equally many in each lane. Its turns' keys lie `stride` apart."""
    totals, extras = np.zeros(len(states), np.int64), np.zeros(len(states), bool)
    points_by_box = np.zeros((len(BOXES), len(states)), np.uint8)
    rolls, boxes = np.empty((2, len(states)), np.int64)
    for turn in range(turn_values.open_count(int(states[0]))):
        dice = _fifteen_dice(keys + (turn * stride * STEP & MASK))
        different, columns = _distinct(states, turn_values.STATES)
        batches = (columns // BATCH).astype(np.uint16)
        by_batch = np.split(batches.argsort(kind="stable"), np.bincount(batches).cumsum()[:-1])
        for start, lanes in zip(range(0, len(different), BATCH), by_batch, strict=True):
            if abandoned.is_set():
                return Lanes(totals, points_by_box, extras, extras)
            policy = Policy(different[start : start + BATCH], future, joker)
            rolls[lanes], boxes[lanes] = _play_turn(policy, columns[lanes] - start, dice[lanes])
        scored = turn_values.score_rolls(states, boxes, rolls)
        points_by_box[boxes, np.arange(len(states))] = scored.points
        totals += scored.gains
        extras |= scored.is_extra_yahtzee
        states = scored.states
    return Lanes(totals, points_by_box, states % turn_values.BONUS_BIT == UPPER_GOAL, extras)


def _play_seats(table: Table, seed: int, games: range, abandoned: Event) -> list[Lanes]:
    """Return each seat's cards. Seats with the same strategy are played together."""
    by_seat, keys = {}, game_keys(seed, games)
    for strategy in dict.fromkeys(table.strategies):
        seats = [seat for seat, each in enumerate(table.strategies) if each == strategy]
        all_keys = np.concatenate([keys + (seat * STEP & MASK) for seat in seats])
        states = np.full(len(all_keys), turn_values.state_of(Position()))
        future = future_values(strategy, table.joker)
        lanes = play_lanes(states, all_keys, len(table.names), future, table.joker, abandoned)
        for seat, *parts in zip(
            seats, *(np.split(p, len(seats), axis=-1) for p in lanes), strict=True
        ):
            by_seat[seat] = Lanes(*parts)
    return [by_seat[seat] for seat in range(len(table.names))]


def _counts(numbers: Indices) -> Counter[int]:
    different, counts = np.unique(numbers, return_counts=True)
    return Counter(dict(zip(different.tolist(), counts.tolist(), strict=True)))


def play_blocks(
    table: Table, seed: int, games: range
) -> Generator[tuple[Statistics, Indices], None, None]:
    """Yield the counts of `games` block by block, with the totals by game and seat."""
    abandoned = Event()

    def play(numbers: range) -> tuple[Statistics, Indices]:
        seats = _play_seats(table, seed, numbers, abandoned)
        totals = np.array([lanes.totals for lanes in seats])
        won = totals == totals.max(axis=0)
        sharing, records = won.sum(axis=0), []
        for lanes, seat_won in zip(seats, won, strict=True):
            ties = _counts(sharing[seat_won])
            wins = sum((Fraction(count, ways) for ways, count in ties.items()), Fraction(0))
            boxes = tuple(lanes.boxes.sum(axis=1).tolist())
            bonuses = int(lanes.upper_bonuses.sum()), int(lanes.yahtzee_bonuses.sum())
            records.append(Record(wins, _counts(lanes.totals), boxes, *bonuses))
        return Statistics(len(numbers), tuple(records)), totals.T

    most = LANES // len(table.names)
    # Equal blocks, as many as there are threads or a multiple of that, keep every thread busy.
    blocks = -(-len(games) // (most * thread_count())) * thread_count()
    return in_parallel(play, split_range(games, max(1, -(-len(games) // blocks))), abandoned)
