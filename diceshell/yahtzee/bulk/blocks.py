"""Plays the same scorecard games as `yahtzee.game`, tens of thousands at a time, in NumPy.

No seat's choices depend on another's, so each card is a lane of its own. Lanes in the same
position share one valuation of the turn, and those that also have the same roll share one choice.
"""

import math
from collections import Counter
from collections.abc import Callable, Generator, Iterator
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
from diceshell.yahtzee.card import UPPER_BONUS, UPPER_GOAL, Card, Position, Score
from diceshell.yahtzee.solver import turn_values
from diceshell.yahtzee.solver.for_mean import BATCH
from diceshell.yahtzee.solver.keeps import (
    ALL_ROLLS,
    KEEPS,
    NOTHING_KEPT,
    WITH_FACE,
    Indices,
)
from diceshell.yahtzee.statistics import Record, Statistics
from diceshell.yahtzee.table import Table

Keys = NDArray[np.uint64]

# The more lanes, the more of them share a position. This many still take only about a second.
_MOST_LANES = 2**17
_FIVE_DICE = 6**5
_DICE_MISSING = np.array([5 - len(keep) for keep in KEEPS])
# A turn's fifteen dice are the digits of one number in base 6, and are thrown from the left.
# `dice // _SHIFTS[thrown] % _FIVE_DICE` is the next five: with 7 thrown, `// 6**3` drops the last
# three digits, and the remainder drops the first seven.
_SHIFTS = 6 ** np.arange(10, -1, -1)


@cache
def _filled_up() -> NDArray[np.uint8]:
    """Return a table: table[keep, five_new_dice] is the roll that results.

    The new dice are five digits in base 6. The keep takes as many as it lacks, from the left.
    """
    with_face = WITH_FACE.astype(np.uint16)
    throws = np.array(list(product(range(len(FACES)), repeat=5)))
    rolls = np.arange(len(KEEPS), dtype=np.uint16)[:, None]
    for faces in throws.T:
        rolls = with_face[faces, rolls]
    return rolls.astype(np.uint8)


def _keys_after(keys: Keys, turns: int) -> Keys:
    """Return the keys of the dice that are thrown so many turns later in the same games."""
    return keys + ((turns * STEP) & MASK)


def _fifteen_dice(keys: Keys) -> Indices:
    """Return all the dice that a turn can use, as the digits of a number in base 6."""
    first_twelve = mix_many(keys) // DIVISOR
    next_twelve = mix_many(keys + WORD_STEP) // DIVISOR
    # `* 6**3` makes room for three more digits, and `// 6**9` leaves the first three of twelve.
    dice: Indices = (first_twelve * 6**3 + next_twelve // 6**9).view(np.int64)
    return dice


def _distinct(numbers: Indices, limit: int) -> tuple[Indices, Indices]:
    """Return the distinct numbers in order, and each original number's index among them.

    [7, 2, 7] gives [2, 7] and [1, 0, 1]. Every number must be below `limit`. `np.unique` does the
    same more slowly, since it sorts.
    """
    is_there = np.zeros(limit, bool)
    is_there[numbers] = True
    different = is_there.nonzero()[0]
    places = np.empty(limit, np.int64)
    places[different] = np.arange(len(different))
    return different, places.take(numbers)


def _choose_once(
    choose: Callable[[Indices, Indices], Indices], rolls: Indices, columns: Indices
) -> Indices:
    """Return each lane's choice, making it only once for each roll in each position."""
    # A column and a roll make one number: roll 5 in column 2 is 2 * 252 + 5.
    different, places = _distinct(columns * len(ALL_ROLLS) + rolls, BATCH * len(ALL_ROLLS))
    return choose(different % len(ALL_ROLLS), different // len(ALL_ROLLS)).take(places)


def _play_turn(policy: Policy, columns: Indices, dice: Indices) -> tuple[Indices, Indices]:
    """Return the final roll and its box, for lanes whose positions are columns of `policy`."""
    rolls = _filled_up()[NOTHING_KEPT].take(dice // _SHIFTS[0]).astype(np.int64)
    thrown = np.full(len(dice), 5)
    rolling = np.arange(len(dice))
    for rerolls in (2, 1):
        choose_keeps = partial(policy.choose_keeps, rerolls=rerolls)
        kept = _choose_once(choose_keeps, rolls[rolling], columns[rolling])
        next_five = dice[rolling] // _SHIFTS[thrown[rolling]] % _FIVE_DICE
        # This is table[kept, next_five], read from the table as one long row.
        rolls[rolling] = _filled_up().take(kept * _FIVE_DICE + next_five)
        thrown[rolling] += _DICE_MISSING[kept]
        # The first rows are whole rolls, and a lane that keeps one has stopped.
        rolling = rolling[kept >= len(ALL_ROLLS)]
    return rolls, _choose_once(policy.choose_boxes, rolls, columns)


def _lanes_by_batch(columns: Indices) -> list[Indices]:
    """Group the lanes by column: the first `BATCH` columns, then the next, and so on."""
    # NumPy's stable sort of 16-bit numbers is a radix sort, which takes only linear time.
    batches = (columns // BATCH).astype(np.uint16)
    ends = np.bincount(batches).cumsum()
    return np.split(batches.argsort(kind="stable"), ends[:-1])


class Lanes(NamedTuple):
    """Finished cards: the points gained, those in each box, and which bonuses were earned."""

    totals: Indices
    boxes: NDArray[np.uint8]
    upper_bonuses: NDArray[np.bool_]
    yahtzee_bonuses: NDArray[np.bool_]

    def part(self, lanes: slice) -> "Lanes":
        """Return some of the cards."""
        return Lanes(
            self.totals[lanes],
            self.boxes[:, lanes],
            self.upper_bonuses[lanes],
            self.yahtzee_bonuses[lanes],
        )

    def cards(self) -> Iterator[Card]:
        """Yield each lane's card. Its turns are not kept, so the bonuses go with the last box."""
        upper_bonuses = self.upper_bonuses * UPPER_BONUS
        yahtzee_bonuses = self.totals - self.boxes.sum(axis=0, dtype=np.int64) - upper_bonuses
        for points, upper_bonus, yahtzee_bonus in zip(
            self.boxes.T.tolist(), upper_bonuses.tolist(), yahtzee_bonuses.tolist(), strict=True
        ):
            *scores, last = (Score(box, points[at], 0, 0) for at, box in enumerate(BOXES))
            yield Card((*scores, Score(last.box, last.points, upper_bonus, yahtzee_bonus)))


def play_lanes(
    states: Indices, keys: Keys, stride: int, strategy: str, joker: str, abandoned: Event
) -> Lanes:
    """Play many cards to the end, side by side, with one card in each lane.

    Args:
        states: Each card's position as one number (see `turn_values`), of shape (lanes,). All the
            cards must have the same number of open boxes.
        keys: For each lane, the 64-bit number that decides the dice of the first turn to be played,
            of shape (lanes,).
        stride: How far apart a card's turns are in its game, which is the number of players. With
            3, a card whose key is for turn 1 gets the dice of turns 1, 4, 7 and so on.
        strategy: How every card is played: "optimal", "greedy" or "beginner".
        joker: The joker rule: "forced" or "free".
        abandoned: Another thread sets this to stop the work early. The result must then be ignored.
    """
    totals = np.zeros(len(states), np.int64)
    yahtzee_bonuses = np.zeros(len(states), bool)
    points_by_box = np.zeros((len(BOXES), len(states)), np.uint8)
    rolls = np.empty(len(states), np.int64)
    boxes = np.empty(len(states), np.int64)
    for turn in range(turn_values.open_count(int(states[0]))):
        dice = _fifteen_dice(_keys_after(keys, turn * stride))
        different, columns = _distinct(states, turn_values.STATES)
        starts = range(0, len(different), BATCH)
        for start, lanes in zip(starts, _lanes_by_batch(columns), strict=True):
            if abandoned.is_set():
                return Lanes(totals, points_by_box, yahtzee_bonuses, yahtzee_bonuses)
            policy = Policy(different[start : start + BATCH], strategy, joker)
            rolls[lanes], boxes[lanes] = _play_turn(policy, columns[lanes] - start, dice[lanes])
        scored = turn_values.score_rolls(states, boxes, rolls)
        points_by_box[boxes, np.arange(len(states))] = scored.points
        totals += scored.gains
        yahtzee_bonuses |= scored.is_extra_yahtzee
        states = scored.states
    upper_bonuses = states % turn_values.BONUS_BIT == UPPER_GOAL
    return Lanes(totals, points_by_box, upper_bonuses, yahtzee_bonuses)


def _play_seats(table: Table, seed: int, games: range, abandoned: Event) -> list[Lanes]:
    """Return each seat's finished cards, with a lane for each game.

    Seats with the same strategy are played together.

    Args:
        table: The players, who must all be automatic, and the joker rule.
        seed: The seed, which together with a game's number decides its dice.
        games: The numbers of this block's games, such as `range(1, 101)`.
        abandoned: Another thread sets this to stop the work early. The result must then be ignored.
    """
    keys = game_keys(seed, games)
    by_seat = {}
    for strategy in dict.fromkeys(table.strategies):
        seats = [seat for seat, each in enumerate(table.strategies) if each == strategy]
        all_keys = np.concatenate([_keys_after(keys, seat) for seat in seats])
        states = np.full(len(all_keys), turn_values.state_of(Position()))
        lanes = play_lanes(states, all_keys, len(table.names), strategy, table.joker, abandoned)
        for place, seat in enumerate(seats):
            start = place * len(games)
            by_seat[seat] = lanes.part(slice(start, start + len(games)))
    return [by_seat[seat] for seat in range(len(table.names))]


def _counts(numbers: Indices) -> Counter[int]:
    """Return how often each number occurs."""
    different, counts = np.unique(numbers, return_counts=True)
    return Counter(dict(zip(different.tolist(), counts.tolist(), strict=True)))


def _record(lanes: Lanes, winners: Indices) -> Record:
    """Sum up one seat's cards. `winners` says how many seats shared each game that it won."""
    shares = (Fraction(games, sharers) for sharers, games in _counts(winners).items())
    return Record(
        wins=sum(shares, Fraction(0)),
        scores=_counts(lanes.totals),
        boxes=tuple(lanes.boxes.sum(axis=1).tolist()),
        upper_bonuses=int(lanes.upper_bonuses.sum()),
        yahtzee_bonuses=int(lanes.yahtzee_bonuses.sum()),
    )


class Block(NamedTuple):
    """Some finished games: their statistics, and each seat's cards with a lane for each game."""

    statistics: Statistics
    seats: list[Lanes]

    def totals_by_game(self) -> Iterator[tuple[int, ...]]:
        """Return each game's final scores, in the order of the seats."""
        return zip(*(lanes.totals.tolist() for lanes in self.seats), strict=True)

    def cards_by_game(self) -> Iterator[tuple[Card, ...]]:
        """Return each game's cards, in the order of the seats."""
        return zip(*(lanes.cards() for lanes in self.seats), strict=True)


def _play_block(table: Table, seed: int, abandoned: Event, games: range) -> Block:
    """Play some games, and count them.

    Args:
        table: The players, who must all be automatic, and the joker rule.
        seed: The seed, which together with a game's number decides its dice.
        abandoned: Another thread sets this to stop the work early. The result must then be ignored.
        games: The numbers of this block's games, such as `range(1, 101)`.
    """
    seats = _play_seats(table, seed, games, abandoned)
    totals = np.array([lanes.totals for lanes in seats])
    won_by_seat = totals == totals.max(axis=0)
    winners = won_by_seat.sum(axis=0)
    records = (_record(lanes, winners[won]) for lanes, won in zip(seats, won_by_seat, strict=True))
    return Block(Statistics(len(games), tuple(records)), seats)


def _block_size(games: int, seats: int) -> int:
    """Return how many games to play in a block."""
    largest = _MOST_LANES // seats
    threads = thread_count()
    # Equal blocks, as many as there are threads or a multiple of that, keep every thread busy.
    blocks = math.ceil(games / (largest * threads)) * threads
    return math.ceil(games / blocks)


def play_blocks(table: Table, seed: int, games: range) -> Generator[Block, None, None]:
    """Play `games` on several threads, and yield them block by block."""
    abandoned = Event()
    blocks = split_range(games, _block_size(len(games), len(table.names)))
    return in_parallel(partial(_play_block, table, seed, abandoned), blocks, abandoned)
