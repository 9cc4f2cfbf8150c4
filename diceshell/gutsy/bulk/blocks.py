"""Plays the same games as `rules`, tens of thousands at a time, in NumPy.

Each column, or lane, holds one game, and all lanes play a round together. A lane whose game
ends takes the next game, so the arrays stay full until the block runs out.
"""

from collections.abc import Callable, Generator
from functools import lru_cache, reduce
from threading import Event

import numpy as np
from numpy.typing import NDArray

from diceshell.common.slow_work import in_parallel, split_range, thread_count
from diceshell.dice import STEP, game_keys
from diceshell.gutsy.bulk import packed
from diceshell.gutsy.bulk.packed import POINTS_SHIFT, Packed, Words
from diceshell.gutsy.statistics import Statistics
from diceshell.gutsy.strategies.kinds import Strategy
from diceshell.gutsy.table import Table
from diceshell.gutsy.turn_chances import expected_rounds

Rows = NDArray[np.int64]
"""A column a game: its number, winner, rounds and throws, then each seat's total and throws."""

# Wide enough that the threads seldom wait for the interpreter between NumPy calls.
LANES = 2**17
_MOST_CELLS = 2**19
_WORK_A_BLOCK = 2**26
_SMALLEST_BLOCK = 600
_CELLS_OF_ROWS = 2**19


@lru_cache(maxsize=128)
def target_table(strategy: Strategy, goal: int) -> Packed:
    """Return a strategy's lowest stop by own total and, if that matters, the rival's."""
    if (stops := strategy.stop_table(goal)) is not None:
        return stops[:, :, 0].astype(np.int64)
    return np.array([strategy.targets(own, goal) for own in range(goal)])


def _highest_target(strategy: Strategy, goal: int) -> int:
    """Return the highest sum that a strategy ever throws for."""
    return goal if strategy.kind.stop_table else int(target_table(strategy, goal).max())


class _Block:
    """Plays a run of games and counts them."""

    def __init__(self, table: Table, seed: int, games: range, with_rows: bool) -> None:
        self._table = table
        self._seed = seed
        self._games = games
        seats = len(table.players)
        self._dealt = lanes = min(len(games), LANES, _MOST_CELLS // seats)
        self._round = 0
        self._states = game_keys(seed, games[:lanes])
        self._sums = np.zeros((seats, lanes), np.int64)
        self._unpacked_throws: Packed | None = None
        self._faces = np.zeros((seats, 6), np.int64)
        self._turns = [0] * seats
        self._wins = [0] * seats
        self._winner_throws = 0
        self._uncounted: list[list[Packed]] = [[] for _ in range(seats)]
        self.rows = np.empty((4 + 2 * seats, len(games)), np.int64) if with_rows else None
        # For the rows: each lane's place in the block, and the round before its game began.
        self._origins = np.array([np.arange(lanes), np.zeros(lanes, np.int64)])

    def play(self, abandoned: Event) -> Statistics:
        """Play all the games and return their counts. Stop early if `abandoned` is set."""
        goal = self._table.goal
        safe = packed.safe_turns(max(_highest_target(s, goal) for s in self._table.strategies))
        while len(self._states) and not abandoned.is_set():
            self._round += 1
            self._refill(self._play_round())
            if not safe or self._round % safe == 0:
                self._count_finished()
                if not safe or np.bitwise_or.reduce(self._sums, axis=None) & packed.HALF_FULL:
                    self._unpack_counts()
        self._count_finished()
        return Statistics(
            len(self._games),
            tuple(self._faces.sum(axis=0).tolist()),
            tuple(self._wins),
            tuple(self._faces.sum(axis=1).tolist()),
            tuple((self._turns - self._faces[:, 0]).tolist()),
            self._winner_throws,
        )

    def _play_round(self) -> Packed:
        """Give every seat a turn in every lane; return the lanes whose game ended."""
        playing = np.ones(len(self._states), bool)
        ended = []
        still_playing = len(playing)
        for seat, sums in enumerate(self._sums):
            sums += seat_turns(self._table, seat, self._states, self._sums)
            self._states += STEP
            self._turns[seat] += still_playing
            won = sums >= self._table.goal << POINTS_SHIFT
            won &= playing
            lanes = won.nonzero()[0]
            if len(lanes):
                playing ^= won
                still_playing -= len(lanes)
                self._finish(seat, lanes)
            ended.append(lanes)
        return np.concatenate(ended)

    def _finish(self, winner: int, lanes: Packed) -> None:
        """Save the final counts of the lanes that `winner` has just won, to be added up later."""
        sums = self._sums.take(lanes, axis=1)
        self._uncounted[winner].append(sums)
        self._wins[winner] += len(lanes)
        if self._unpacked_throws is not None:
            self._winner_throws += int(self._unpacked_throws[winner, lanes].sum())
        if self.rows is not None:
            places, starts = self._origins.take(lanes, axis=1)
            rows = np.empty((len(self.rows), len(lanes)), np.int64)
            rows[0], rows[1], rows[2] = places + self._games.start, winner, self._round - starts
            rows[4::2], rows[5::2] = sums >> POINTS_SHIFT, packed.throw_counts(sums)
            if self._unpacked_throws is not None:
                rows[5::2] += self._unpacked_throws.take(lanes, axis=1)
            rows[3] = rows[5::2].sum(axis=0)
            self.rows[:, places] = rows

    def _count_finished(self) -> None:
        """Add up the counts that `_finish` saved; doing many at once needs fewer calls."""
        for winner, finished in enumerate(self._uncounted):
            if finished:
                faces = packed.face_sums(np.concatenate(finished, axis=1))
                self._faces += faces
                self._winner_throws += int(faces[winner].sum())
                finished.clear()

    def _unpack_counts(self) -> None:
        """Move the packed counts of running games into plain integers before they overflow."""
        if not len(self._states):
            return
        self._faces += packed.face_sums(self._sums)
        throws = packed.throw_counts(self._sums)
        self._unpacked_throws = (
            throws if self._unpacked_throws is None else self._unpacked_throws + throws
        )
        self._sums &= ~packed.COUNTS

    def _refill(self, free: Packed) -> None:
        """Deal new games to the free lanes, and drop those for which none is left."""
        if not len(free):
            return
        games = self._games[self._dealt : self._dealt + len(free)]
        reused, spare = free[: len(games)], free[len(games) :]
        if games:
            self._states[reused] = game_keys(self._seed, games)
            for sums in self._sums:
                sums[reused] = 0
            if self._unpacked_throws is not None:
                self._unpacked_throws[:, reused] = 0
            if self.rows is not None:
                self._origins[0, reused] = np.arange(self._dealt, self._dealt + len(games))
                self._origins[1, reused] = self._round
            self._dealt += len(games)
        if len(spare):
            kept = np.ones(len(self._states), bool)
            kept[spare] = False
            self._keep(kept.nonzero()[0])

    def _keep(self, lanes: Packed) -> None:
        """Narrow the arrays to these lanes."""
        self._states = self._states.take(lanes)
        self._sums = self._sums.take(lanes, axis=1)
        if self._unpacked_throws is not None:
            self._unpacked_throws = self._unpacked_throws.take(lanes, axis=1)
        if self.rows is not None:
            self._origins = self._origins.take(lanes, axis=1)


def _leading_rival(sums: Packed, seat: int) -> Packed:
    """Return the highest packed sum among the other seats, or zeros for a lone player."""
    others = [*sums[:seat], *sums[seat + 1 :]]
    leading: Packed = reduce(np.maximum, others) if others else np.zeros_like(sums[seat])
    return leading


def seat_turns(table: Table, seat: int, states: Words, sums: Packed) -> Packed:
    """Play one seat's turn in every lane, given every seat's packed sums."""
    strategy, goal = table.players[seat].strategy, table.goal
    if strategy.ignores_totals:
        return packed.play_turns(states, strategy.target(0, 0, goal))
    situations = sums[seat] >> POINTS_SHIFT
    if not strategy.ignores_rivals:
        situations *= goal
        # A lane won earlier in this round is past the goal; its turn is thrown away.
        situations += _leading_rival(sums, seat) >> POINTS_SHIFT
    targets = target_table(strategy, goal).take(situations, mode="clip")
    turns = packed.play_turns(states, targets)
    if strategy.kind.stop_table:
        _play_past_gaps(strategy, goal, states, situations, turns)
    return turns


@lru_cache(maxsize=128)
def _has_gap(strategy: Strategy, goal: int) -> NDArray[np.bool_]:
    """Return, by both totals, whether a throw can pass the first stop and land on no stop."""
    stops = strategy.stop_table(goal)
    assert stops is not None
    landings = np.minimum(stops[:, :, :1] + np.arange(6), goal + 5)
    has_gap: NDArray[np.bool_] = (np.take_along_axis(stops, landings, 2) != landings).any(axis=2)
    return has_gap


def _play_past_gaps(
    strategy: Strategy, goal: int, states: Words, situations: Packed, turns: Packed
) -> None:
    """Correct the `turns` that jumped over a narrow band of stops.

    Each is played again, with the same dice, to the next stop.
    """
    stops = strategy.stop_table(goal)
    assert stops is not None
    lanes = _has_gap(strategy, goal).take(situations, mode="clip").nonzero()[0]
    while len(lanes):
        points = turns.take(lanes) >> POINTS_SHIFT
        targets = stops.take(situations.take(lanes) * stops.shape[2] + points, mode="clip")
        jumped = (targets > points) & (points > 0)
        lanes = lanes[jumped]
        if len(lanes):
            turns[lanes] = packed.play_turns(states[lanes], targets[jumped].astype(np.int64))


def _block_size(table: Table, games: int, with_rows: bool) -> int:
    """Return how many games to play in one block. Ctrl-C loses a block, so it must be quick."""
    seats = len(table.players)
    # A high target takes more look-ups, and finding the leading rival a look at every seat.
    work = sum(
        1
        + strategy.target(0, 0, table.goal) / 20
        + (0 if strategy.ignores_rivals else 1 + seats / 3)
        for strategy in table.strategies
    )
    size = max(int(_WORK_A_BLOCK / work / expected_rounds(table)), _SMALLEST_BLOCK)
    if with_rows:
        size = min(size, _CELLS_OF_ROWS // seats)
    return min(size, max(-(-games // thread_count()), LANES // 4))


def play_blocks(
    table: Table, seed: int, games: range, write_rows: Callable[[Rows], bytes] | None = None
) -> Generator[tuple[Statistics, bytes], None, None]:
    """Yield the counts of `games` block by block, with the rows as `write_rows` puts them."""
    abandoned = Event()

    def play(numbers: range) -> tuple[Statistics, bytes]:
        """Play one block, on a worker thread."""
        block = _Block(table, seed, numbers, write_rows is not None)
        statistics = block.play(abandoned)
        if write_rows is None or block.rows is None or abandoned.is_set():
            return statistics, b""
        return statistics, write_rows(block.rows)

    size = _block_size(table, len(games), write_rows is not None)
    return in_parallel(play, split_range(games, size), abandoned)
