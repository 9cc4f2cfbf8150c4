"""Prints and counts a long run of Gutsy from arrays, with no Python loop over its turns.

All the wording comes from `GutsyNarrator`. Each turn is a row of a `BulkText`. A game's heading
goes in the row of its first turn, and its result in that of its last.
"""

from collections.abc import Iterator
from functools import cache
from itertools import islice, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from diceshell.common.slow_work import split_range
from diceshell.dice import DICE_A_WORD, FACES, seeded_turn
from diceshell.gutsy.bulk.every_turn import Results, Turns, trace_games
from diceshell.gutsy.statistics import Statistics
from diceshell.render.bulk_pieces import BulkText, Column, Integers, Section, column_of
from diceshell.render.pieces import Piece, piece
from diceshell.shell.games.gutsy.bulk_csv import csv_rows
from diceshell.shell.games.gutsy.text import NO_TURN, GutsyNarrator, spaced

# The faces of a turn are looked up six at a time.
_AT_ONCE = 6
_POWERS_OF_SIX = 6 ** np.arange(_AT_ONCE + 1)
# Where the texts for no faces, one face and so on start in `_face_texts`.
_STARTS = _POWERS_OF_SIX.cumsum() - _POWERS_OF_SIX
_POWERS_OF_TEN = 10 ** np.arange(18)
# About so many turns are printed at a time, which is soon done even in a slow window.
_TURNS_A_BATCH = 5_000


@cache
def _face_texts() -> NDArray[np.object_]:
    """Return the text of every run of up to six faces: "", " 1" to " 6", " 1 1", and so on."""
    single = [spaced((face,)) for face in FACES]
    runs = (run for length in range(_AT_ONCE + 1) for run in product(single, repeat=length))
    return np.array(list(map("".join, runs)), object)


def _face_column(dice: Integers, thrown: Integers) -> Column:
    """Return the text of the first `thrown` of six dice, which are one number in base 6."""
    digits = dice // _POWERS_OF_SIX.take(_AT_ONCE - thrown)
    return Column(_face_texts(), _STARTS.take(thrown) + digits)


def _section(rows: Integers, pieces: list[Piece]) -> Section:
    return Section(rows, [column_of(each, len(rows)) for each in pieces])


def _turn_sections(narrator: GutsyNarrator, turns: Turns, seed: int, games: range) -> list[Section]:
    """Return the sections of the turns' lines."""
    every = np.arange(len(turns.seats))
    first_six, second_six = np.divmod(turns.first_dice, _POWERS_OF_SIX[_AT_ONCE])
    longer = (turns.throws > _AT_ONCE).nonzero()[0]
    more_thrown = np.minimum(turns.throws.take(longer) - _AT_ONCE, _AT_ONCE)

    def beyond_twelve(index: int) -> str:
        """Ask the plain dice for the rest of a turn, which few need."""
        dice = seeded_turn(seed, games[turns.places[index]], int(turns.numbers[index]))
        return spaced(tuple(islice(dice, DICE_A_WORD, turns.throws[index])))

    longest = (turns.throws > DICE_A_WORD).nonzero()[0]
    return [
        _section(every, [piece(narrator.turn_start, turns.seats)]),
        Section(every, [_face_column(first_six, np.minimum(turns.throws, _AT_ONCE))]),
        Section(longer, [_face_column(second_six.take(longer), more_thrown)]),
        _section(longest, [piece(beyond_twelve, longest)] if len(longest) else []),
        _section(every, [piece(narrator.turn_end, turns.points, turns.totals, turns.throws)]),
    ]


def _round_section(narrator: GutsyNarrator, turns: Turns) -> Section:
    """Return the tables of scores, which follow the last turn of each round."""
    seats = len(narrator.names)
    is_won = turns.totals >= narrator.table.goal
    ends = (is_won | (turns.seats == seats - 1)).nonzero()[0]
    last_seats = turns.seats.take(ends)
    points = []
    totals = []
    for seat in range(seats):
        # The seat's latest turn was so many turns ago, unless it has had none in this game.
        ago = (last_seats - seat) % seats
        has_played = ago <= turns.numbers.take(ends)
        latest = np.where(has_played, ends - ago, 0)
        points.append(np.where(seat <= last_seats, turns.points.take(latest), NO_TURN))
        totals.append(np.where(has_played, turns.totals.take(latest), 0))
    return _section(ends, narrator.round_pieces(points, totals, is_won.take(ends)))


class PlayedBlock(NamedTuple):
    """Some games that have been played, and the part of their text that no other game affects.

    Attributes:
        turns: Their turns.
        results: How they went.
        sections: The text of their turns and rounds, as far as those are shown.
    """

    turns: Turns
    results: Results
    sections: list[Section]


def play_block(narrator: GutsyNarrator, seed: int, games: range) -> PlayedBlock:
    """Play some games, and describe their turns. Several threads may do this at once."""
    turns, results = trace_games(narrator.table, seed, games)
    sections = _turn_sections(narrator, turns, seed, games) if narrator.shows_turns else []
    if narrator.shows_rounds:
        sections.append(_round_section(narrator, turns))
    return PlayedBlock(turns, results, sections)


def _counts_of_each(results: Results) -> list[Integers]:
    """Return the fields of `Statistics`, each with one more index at its end, for the game."""
    seats, games = results.throws.shape
    wins = (np.arange(seats)[:, np.newaxis] == results.winners).astype(np.int64)
    winner_throws = results.throws[results.winners, np.arange(games)]
    one_each = np.ones(games, np.int64)
    return [one_each, results.faces, wins, results.throws, results.reached, winner_throws]


def _statistics_at(counts: list[Integers], place: int) -> Statistics:
    """Return one game's elements of such fields, as ordinary numbers."""
    values = (array[..., place].tolist() for array in counts)
    return Statistics._make(tuple(each) if isinstance(each, list) else each for each in values)


def _csv_figures(block: PlayedBlock, numbers: Integers, seats: int) -> Integers:
    """Return the figures for the games' CSV rows, in the order of `blocks.Rows`."""
    turns, results, _ = block
    rounds = turns.numbers.take(results.last_turns) // seats + 1
    by_seat = [row for pair in zip(results.totals, results.throws, strict=True) for row in pair]
    return np.array([numbers, results.winners, rounds, results.throws.sum(axis=0), *by_seat])


class Batch(NamedTuple):
    """A few games that are ready to print.

    Attributes:
        pooled: The statistics, with these games included.
        text: What to print for them.
        rows: Their CSV rows, if those were asked for.
    """

    pooled: Statistics
    text: str
    rows: bytes


def batches_of(
    narrator: GutsyNarrator, block: PlayedBlock, pooled: Statistics, with_rows: bool
) -> Iterator[Batch]:
    """Yield a block's games a few at a time. `pooled` has the statistics of all earlier games."""
    turns, results, sections = block
    each = _counts_of_each(results)
    # Every count, summed up to and including each game.
    running = [
        counts.cumsum(axis=-1) + np.array(before)[..., np.newaxis]
        for counts, before in zip(each, pooled, strict=True)
    ]
    numbers, _, wins, *_ = running
    digits = _POWERS_OF_TEN.searchsorted(wins.max(axis=0), side="right")
    heading = _section(results.first_turns, [piece(narrator.report_heading, numbers)])
    pieces = narrator.result_pieces(Statistics._make(each), Statistics._make(running), digits)
    result = _section(results.last_turns, pieces)
    text = BulkText(len(turns.seats), [heading, *sections, result])
    figures = _csv_figures(block, numbers, len(narrator.names))

    games = len(results.winners)
    for batch in split_range(range(games), 1 + games * _TURNS_A_BATCH // len(turns.seats)):
        first, last = batch[0], batch[-1]
        after = _statistics_at(running, last)
        after.games_without_faces = pooled.games_without_faces
        rows = csv_rows(figures[:, first : last + 1], narrator.table.names, 0) if with_rows else b""
        yield Batch(after, text.between(results.first_turns[first], results.last_turns[last]), rows)
