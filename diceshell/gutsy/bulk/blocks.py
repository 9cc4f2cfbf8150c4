"""Plays the same games as `rules`, tens of thousands at a time, in NumPy.

A run is cut into blocks of games, and each thread plays a block. Within a block each column, or
lane, plays one game, and all lanes play a round together. A lane whose game ends takes the next
game, so the arrays stay full until the block runs out.

A game is just the state of its dice and a tally for each seat, which `packed` explains.
"""

import math
from collections.abc import Callable, Generator
from functools import lru_cache, reduce
from threading import Event

import numpy as np
from numpy.typing import NDArray

from diceshell.common.slow_work import in_parallel, split_range, thread_count
from diceshell.dice import STEP, game_keys
from diceshell.gutsy.bulk import packed
from diceshell.gutsy.bulk.packed import POINTS_SHIFT, Integers, Packed, Words
from diceshell.gutsy.statistics import Statistics
from diceshell.gutsy.strategies.kinds import Strategy
from diceshell.gutsy.table import Table
from diceshell.gutsy.turn_chances import expected_rounds

Rows = NDArray[np.int64]
"""The figures for a CSV file's rows. Each game is a column here, indexed by the names below."""
_NUMBER, _WINNER, _ROUNDS, _THROWS, _FIRST_SEAT = range(5)
# From there on, each seat has its total and then its throws.
_SEAT_TOTALS = slice(_FIRST_SEAT, None, 2)
_SEAT_THROWS = slice(_FIRST_SEAT + 1, None, 2)

# Wide enough that the threads seldom wait for the interpreter between NumPy calls.
LANES = 2**17
# These two bound the memory at a large table: lanes times seats, and games times seats.
_MOST_TALLIES = 2**19
_MOST_SEATS_IN_ROWS = 2**19
# Work is counted as in `_work_a_round`.
_WORK_A_BLOCK = 2**26
_SMALLEST_BLOCK = 600


def play_blocks(
    table: Table, seed: int, games: range, write_rows: Callable[[Rows], bytes] | None = None
) -> Generator[tuple[Statistics, bytes], None, None]:
    """Play games in blocks on several threads, and yield the results in order.

    Args:
        table: The players, who must all be automatic, and the goal.
        seed: The seed, which together with a game's number decides its dice.
        games: The numbers of the games to play: `range(1, 101)` is the first hundred.
        write_rows: Turns a block's `Rows`, of shape (4 + 2 * seats, games in the block), into CSV
            text. It runs on a worker thread. With None, no rows are kept.

    Returns:
        A generator of each block's statistics and CSV text. The text is empty if `write_rows` is
        None.
    """
    abandoned = Event()
    with_rows = write_rows is not None

    def play(numbers: range) -> tuple[Statistics, bytes]:
        """Play one block, on a worker thread."""
        block = _Block(table, seed, numbers, with_rows)
        statistics = block.play(abandoned)
        if write_rows is None or block.rows is None or abandoned.is_set():
            return statistics, b""
        return statistics, write_rows(block.rows)

    size = _block_size(table, len(games), with_rows)
    return in_parallel(play, split_range(games, size), abandoned)


def _block_size(table: Table, games: int, with_rows: bool) -> int:
    """Return how many games to play in one block. Ctrl-C loses a block, so it must be quick."""
    affordable = int(_WORK_A_BLOCK / _work_a_round(table) / expected_rounds(table))
    size = max(affordable, _SMALLEST_BLOCK)
    if with_rows:
        size = min(size, _MOST_SEATS_IN_ROWS // len(table.players))
    # Give every thread a share, unless that would make the arrays narrow.
    share = math.ceil(games / thread_count())
    return min(size, max(share, LANES // 4))


def _work_a_round(table: Table) -> float:
    """Estimate the cost of a round in one lane, where the shortest turn costs 1."""

    def work_a_turn(strategy: Strategy) -> float:
        # A high target takes more look-ups, and finding the leading rival a look at every seat.
        look_ups = 1 + strategy.target(0, 0, table.goal) / 20
        watching = 0 if strategy.ignores_rivals else 1 + len(table.players) / 3
        return look_ups + watching

    return sum(map(work_a_turn, table.strategies))


class _Block:
    """Plays a run of games and counts them."""

    def __init__(self, table: Table, seed: int, games: range, with_rows: bool) -> None:
        """Start a game in every lane.

        Args:
            table: The players, who must all be automatic, and the goal.
            seed: The seed, which together with a game's number decides its dice.
            games: The numbers of this block's games. If there are more games than lanes, the rest
                wait for a lane to come free.
            with_rows: Whether to record each game's result in `self.rows`, for a CSV file.
        """
        self._table = table
        self._seed = seed
        self._games = games
        seats = len(table.players)
        lanes = min(len(games), LANES, _MOST_TALLIES // seats)
        self._games_dealt = lanes
        self._round = 0

        # The games under way. The last index of each array is the lane.
        self._states = game_keys(seed, games[:lanes])
        self._tallies = np.zeros((seats, lanes), np.int64)
        # The throws that `_unpack_counts` has taken out of the tallies, if it ever had to.
        self._unpacked_throws: Integers | None = None

        # The counts of the whole block, by seat.
        self._faces = np.zeros((seats, 6), np.int64)
        self._turns = [0] * seats
        self._wins = [0] * seats
        self._winner_throws = 0
        # By winner, the last tallies of the games that are not yet in `_faces`.
        self._uncounted: list[list[Packed]] = [[] for _ in range(seats)]

        self.rows: Rows | None = None
        if with_rows:
            self.rows = np.empty((_FIRST_SEAT + 2 * seats, len(games)), np.int64)
        # For the rows: the place in the block of each lane's game, and the round before it began.
        self._places: Integers = np.arange(lanes)
        self._rounds_before: Integers = np.zeros(lanes, np.int64)

    def play(self, abandoned: Event) -> Statistics:
        """Play all the games and return their counts. Stop early if `abandoned` is set."""
        goal = self._table.goal
        highest_target = max(_highest_target(strategy, goal) for strategy in self._table.strategies)
        safe_rounds = packed.safe_turns(highest_target)
        while len(self._states) and not abandoned.is_set():
            self._round += 1
            free_lanes = self._play_round()
            self._refill(free_lanes)
            # Counts that are under half full have room for `safe_rounds` more rounds.
            if safe_rounds == 0 or self._round % safe_rounds == 0:
                self._count_finished()
                if safe_rounds == 0 or self._any_count_is_half_full():
                    self._unpack_counts()
        self._count_finished()
        return self._statistics()

    def _statistics(self) -> Statistics:
        """Return the counts of the block."""
        # Every turn that was not banked ended with a 1.
        lost_turns = self._faces[:, 0]
        return Statistics(
            games=len(self._games),
            faces=tuple(self._faces.sum(axis=0).tolist()),
            wins=tuple(self._wins),
            throws=tuple(self._faces.sum(axis=1).tolist()),
            reached=tuple((self._turns - lost_turns).tolist()),
            winner_throws=self._winner_throws,
        )

    def _play_round(self) -> Integers:
        """Give every seat a turn in every lane; return the lanes whose game ended."""
        # Points are a tally's highest field, so it can be compared without being unpacked.
        winning_tally = self._table.goal << POINTS_SHIFT
        playing = np.ones(len(self._states), bool)
        still_playing = len(playing)
        ended = []
        for seat, tallies in enumerate(self._tallies):
            # Lanes won earlier in the round play too, which is quicker than leaving them out.
            # Their tallies have been saved, so those turns count for nothing.
            tallies += seat_turns(self._table, seat, self._states, self._tallies)
            self._states += STEP
            self._turns[seat] += still_playing
            won = tallies >= winning_tally
            won &= playing
            lanes = won.nonzero()[0]
            if len(lanes):
                playing ^= won  # Switches off the lanes just won.
                still_playing -= len(lanes)
                self._finish(seat, lanes)
            ended.append(lanes)
        return np.concatenate(ended)

    def _finish(self, winner: int, lanes: Integers) -> None:
        """Save the last tallies of the lanes that `winner` has just won, to be added up later."""
        tallies = self._tallies.take(lanes, axis=1)
        self._uncounted[winner].append(tallies)
        self._wins[winner] += len(lanes)
        if self._unpacked_throws is not None:
            self._winner_throws += int(self._unpacked_throws[winner, lanes].sum())
        if self.rows is not None:
            places = self._places.take(lanes)
            rows = np.empty((len(self.rows), len(lanes)), np.int64)
            rows[_NUMBER] = places + self._games.start
            rows[_WINNER] = winner
            rows[_ROUNDS] = self._round - self._rounds_before.take(lanes)
            rows[_SEAT_TOTALS] = tallies >> POINTS_SHIFT
            rows[_SEAT_THROWS] = packed.throw_counts(tallies)
            if self._unpacked_throws is not None:
                rows[_SEAT_THROWS] += self._unpacked_throws.take(lanes, axis=1)
            rows[_THROWS] = rows[_SEAT_THROWS].sum(axis=0)
            self.rows[:, places] = rows

    def _count_finished(self) -> None:
        """Add up the tallies that `_finish` saved; doing many at once needs fewer calls."""
        for winner, finished in enumerate(self._uncounted):
            if finished:
                faces = packed.face_sums(np.concatenate(finished, axis=1))
                self._faces += faces
                self._winner_throws += int(faces[winner].sum())
                finished.clear()

    def _any_count_is_half_full(self) -> bool:
        """Whether any count in any tally has its top bit set."""
        bits_in_use = np.bitwise_or.reduce(self._tallies, axis=None)
        return bool(bits_in_use & packed.HALF_FULL)

    def _unpack_counts(self) -> None:
        """Move the packed counts of running games into plain integers before they overflow."""
        if not len(self._states):
            return
        self._faces += packed.face_sums(self._tallies)
        throws = packed.throw_counts(self._tallies)
        if self._unpacked_throws is None:
            self._unpacked_throws = throws
        else:
            self._unpacked_throws += throws
        self._tallies &= ~packed.COUNTS

    def _refill(self, free_lanes: Integers) -> None:
        """Deal new games to the free lanes, and drop those for which none is left."""
        games = self._games[self._games_dealt : self._games_dealt + len(free_lanes)]
        if games:
            self._deal(games, free_lanes[: len(games)])
        if len(games) < len(free_lanes):
            self._drop(free_lanes[len(games) :])

    def _deal(self, games: range, lanes: Integers) -> None:
        """Start these games, one in each of these lanes."""
        self._states[lanes] = game_keys(self._seed, games)
        for tallies in self._tallies:
            tallies[lanes] = 0
        if self._unpacked_throws is not None:
            self._unpacked_throws[:, lanes] = 0
        if self.rows is not None:
            self._places[lanes] = np.arange(self._games_dealt, self._games_dealt + len(games))
            self._rounds_before[lanes] = self._round
        self._games_dealt += len(games)

    def _drop(self, lanes: Integers) -> None:
        """Take these lanes out of the arrays."""
        is_kept = np.ones(len(self._states), bool)
        is_kept[lanes] = False
        kept = is_kept.nonzero()[0]
        self._states = self._states.take(kept)
        self._tallies = self._tallies.take(kept, axis=1)
        if self._unpacked_throws is not None:
            self._unpacked_throws = self._unpacked_throws.take(kept, axis=1)
        if self.rows is not None:
            self._places = self._places.take(kept)
            self._rounds_before = self._rounds_before.take(kept)


@lru_cache(maxsize=128)
def target_table(strategy: Strategy, goal: int) -> Integers:
    """Return a table: table[own, rival] is the lowest sum that a strategy banks.

    It has only one column if the rival's total does not matter.
    """
    next_stop = strategy.stop_table(goal)
    if next_stop is not None:
        return next_stop[:, :, 0].astype(np.int64)
    return np.array([strategy.targets(own, goal) for own in range(goal)])


def _highest_target(strategy: Strategy, goal: int) -> int:
    """Return the highest sum that a strategy ever throws for."""
    return goal if strategy.kind.stop_table else int(target_table(strategy, goal).max())


def _leading_rival(tallies: Packed, seat: int) -> Packed:
    """Return the highest tally among the other seats, or zeros for a lone player."""
    others = [*tallies[:seat], *tallies[seat + 1 :]]
    leading: Packed = reduce(np.maximum, others) if others else np.zeros_like(tallies[seat])
    return leading


def seat_turns(table: Table, seat: int, states: Words, tallies: Packed) -> Packed:
    """Play one seat's turn in every lane. Neither array is changed.

    Args:
        table: The players and the goal.
        seat: Whose turn it is, counted from 0. The player must be automatic.
        states: The state of the dice for this turn in each lane, of shape (lanes,). A state is a
            64-bit number that decides all the turn's faces.
        tallies: Every seat's tally before the turn, of shape (seats, lanes). Only the points are
            read, so a total of 30 can be given as `30 << POINTS_SHIFT`.

    Returns:
        The packed turns, of shape (lanes,), ready to add to `tallies[seat]`.
    """
    strategy = table.players[seat].strategy
    goal = table.goal
    if strategy.ignores_totals:
        return packed.play_turns(states, strategy.target(0, 0, goal))
    # A situation is a place in `target_table`, read row after row. With a goal of 101, a total
    # of 2 against 30 is situation 2 * 101 + 30, or just 2 for a player who ignores rivals.
    situations = tallies[seat] >> POINTS_SHIFT
    if not strategy.ignores_rivals:
        situations *= goal
        situations += _leading_rival(tallies, seat) >> POINTS_SHIFT
    # A lane won earlier in this round may point past the table. Any target will do for it.
    targets = target_table(strategy, goal).take(situations, mode="clip")
    turns = packed.play_turns(states, targets)
    if strategy.kind.stop_table:
        _play_past_gaps(strategy, goal, states, situations, turns)
    return turns


@lru_cache(maxsize=128)
def _has_gap(strategy: Strategy, goal: int) -> NDArray[np.bool_]:
    """Return a table: table[own, rival] is whether a turn can jump over a band of stops.

    That happens if a throw can pass the lowest sum at which the player holds, and land on a sum at
    which the player throws again.
    """
    next_stop = strategy.stop_table(goal)
    assert next_stop is not None
    # The throw that reaches the first stop lands on it, or up to five beyond it.
    first_stop = next_stop[:, :, :1]
    landings = np.minimum(first_stop + np.arange(6), goal + 5)
    throws_on = np.take_along_axis(next_stop, landings, axis=2) != landings
    has_gap: NDArray[np.bool_] = throws_on.any(axis=2)
    return has_gap


def _play_past_gaps(
    strategy: Strategy, goal: int, states: Words, situations: Integers, turns: Packed
) -> None:
    """Correct the `turns` that jumped over a narrow band of stops.

    Say a strategy holds at 20, 21 and from 30 up. A turn that went from 19 to 23 was stopped, since
    it had passed its target of 20. It is played again, with the same dice, to 30.

    Args:
        strategy: The player's strategy, which must have a table of stops.
        goal: The total that wins.
        states: The state of the dice for this turn in each lane, of shape (lanes,).
        situations: Each lane's totals before the turn, as the one number `own * goal + rival`, of
            shape (lanes,).
        turns: The packed turns as played to their first target, of shape (lanes,). They are
            corrected in place.
    """
    next_stop = strategy.stop_table(goal)
    assert next_stop is not None
    sums_a_situation = next_stop.shape[2]
    lanes = _has_gap(strategy, goal).take(situations, mode="clip").nonzero()[0]
    while len(lanes):
        points = turns.take(lanes) >> POINTS_SHIFT
        # This is next_stop[own, rival, points].
        targets = next_stop.take(situations.take(lanes) * sums_a_situation + points, mode="clip")
        jumped = (targets > points) & (points > 0)
        lanes = lanes[jumped]
        if len(lanes):
            turns[lanes] = packed.play_turns(states[lanes], targets[jumped].astype(np.int64))
