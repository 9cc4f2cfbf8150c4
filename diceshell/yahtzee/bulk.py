"""Plays the same scorecard games as `game`, hundreds at a time, in NumPy: a column a game."""

from collections import Counter
from collections.abc import Generator
from fractions import Fraction
from functools import cache
from threading import Event

import numpy as np
from numpy.typing import NDArray

from diceshell.common.threads import in_parallel, split_range
from diceshell.dice import DICE_A_WORD, DIVISOR, MASK, STEP, WORD_STEP, game_keys, mix_many
from diceshell.yahtzee import keeps, turn_values
from diceshell.yahtzee.boxes import BOXES, UPPER
from diceshell.yahtzee.card import UPPER_BONUS, UPPER_GOAL, YAHTZEE_BONUS, Position
from diceshell.yahtzee.coach import future_values
from diceshell.yahtzee.keeps import KEEPS, ROLLS, ROW, Indices
from diceshell.yahtzee.solver import BATCH
from diceshell.yahtzee.statistics import Record, Statistics
from diceshell.yahtzee.table import Table
from diceshell.yahtzee.turn_values import BONUS_BIT, BOX_BITS, YAHTZEE

_MISSING = np.array([5 - len(keep) for keep in KEEPS])
_ALIKE_FACE = np.array([roll[0] - 1 if len(set(roll)) == 1 else -1 for roll in ROLLS])


@cache
def _choices() -> Indices:
    """Return each roll's keeps (a column a roll) in the order that breaks ties.

    Keeping all five comes first, and stands for scoring now.
    """
    rows = [list(keeps.rerolls(roll)) for roll in ROLLS]
    return np.array([(kept + [ROW[()]] * 32)[:32] for kept in rows]).T.copy()


class _Turns:
    """One seat's turn in every game of a block."""

    def __init__(self, dice_states: NDArray[np.uint64]) -> None:
        words = np.array([mix_many(dice_states), mix_many(dice_states + WORD_STEP)]) // DIVISOR
        places = 6 ** np.arange(DICE_A_WORD - 1, -1, -1)[:, None]
        self._faces = np.concatenate(words.astype(np.int64)[:, None] // places % 6)
        self._games = np.arange(len(dice_states))
        self._thrown = np.zeros_like(self._games)

    def _roll(self, kept: Indices) -> Indices:
        """Fill up the kept dice."""
        rolls = kept
        for die in range(5):
            rolls = keeps.WITH_FACE[self._faces[self._thrown + die, self._games], rolls]
        self._thrown += _MISSING[kept]
        return rolls

    def play(self, states: Indices, strategy: str, joker: str) -> tuple[Indices, Indices]:
        """Return the final rolls and the boxes chosen for them."""
        games = self._games
        by_outcome = turn_values.outcome_values(states, future_values(strategy, joker))
        five_alike = turn_values.five_alike_values(by_outcome, states, joker)
        final = turn_values.best_box_values(by_outcome, five_alike)
        rolls = self._roll(np.full_like(games, ROW[()]))
        stopped = np.zeros(len(games), bool)
        for keep_values in reversed(keeps.keep_values(final)):
            choices = _choices()[:, rolls]
            values = keep_values[choices, games]
            values[0] = final[rolls, games]
            best = keeps.first_best(values)
            stopped |= best == 0
            rolls = self._roll(np.where(stopped, rolls, choices[best, games]))
        faces = _ALIKE_FACE[rolls]
        values = np.where(
            faces >= 0,
            five_alike[:, faces, games],
            by_outcome[turn_values.OUTCOME[:, rolls], games],
        )
        return rolls, keeps.first_best(values)


def _play_seat(
    table: Table, seat: int, seed: int, games: range, abandoned: Event
) -> tuple[Indices, Record]:
    """Return a seat's total in each game, and its record without the wins."""
    keys = game_keys(seed, games)
    states = np.full(len(games), turn_values.state_of(Position()))
    boxes = np.zeros((len(BOXES), len(games)), np.int64)
    extras = np.zeros_like(states)
    for turn in range(seat, len(BOXES) * len(table.names), len(table.names)):
        if abandoned.is_set():
            break
        turns = _Turns(keys + (turn * STEP & MASK))
        rolls, box = turns.play(states, table.strategies[seat], table.joker)
        faces = _ALIKE_FACE[rolls]
        is_joker = (faces >= 0) & (states & BOX_BITS[YAHTZEE] == 0)
        in_full = is_joker & (states & BOX_BITS[faces] == 0)
        points = np.where(
            in_full, turn_values.JOKER_POINTS[box, faces], turn_values.POINTS[box, rolls]
        )
        boxes[box, np.arange(len(games))] = points
        extras += is_joker & (states & BONUS_BIT != 0)
        states += np.minimum(points * (box < len(UPPER)), UPPER_GOAL - states % BONUS_BIT)
        states += BONUS_BIT * ((box == YAHTZEE) & (points > 0)) - BOX_BITS[box]
    bonuses = states % BONUS_BIT == UPPER_GOAL
    totals = boxes.sum(axis=0) + UPPER_BONUS * bonuses + YAHTZEE_BONUS * extras
    return totals, Record(
        Fraction(0),
        Counter(totals.tolist()),
        tuple(boxes.sum(axis=1).tolist()),
        int(bonuses.sum()),
        int((extras > 0).sum()),
    )


def play_blocks(
    table: Table, seed: int, games: range
) -> Generator[tuple[Statistics, list[list[int]]], None, None]:
    """Yield the counts of `games` block by block, with each game's totals."""
    abandoned = Event()

    def play(numbers: range) -> tuple[Statistics, list[list[int]]]:
        """Play one block, on a worker thread. No seat's choices depend on another's."""
        seats = [_play_seat(table, s, seed, numbers, abandoned) for s in range(len(table.names))]
        totals = np.array([seat_totals for seat_totals, _ in seats])
        won = totals == totals.max(axis=0)
        records = []
        for seat, (_, record) in enumerate(seats):
            ties = Counter(won.sum(axis=0)[won[seat]].tolist())
            wins = sum((Fraction(n, sharing) for sharing, n in ties.items()), Fraction(0))
            records.append(record._replace(wins=wins))
        return Statistics(len(numbers), tuple(records)), totals.T.tolist()

    return in_parallel(play, split_range(games, BATCH), abandoned)
