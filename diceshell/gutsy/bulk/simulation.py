"""Plays many seeded games by whichever engine is quickest. All engines give the same games.

The less a caller needs to know of each game, the quicker the engines that can serve it:
`every_turn.py` tells everything, `summaries_of_games` each result, `counts_of_games` only sums.
The fast engines are imported only once they are chosen, since NumPy would slow the start.
"""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from functools import reduce
from typing import TYPE_CHECKING, NamedTuple

from diceshell.dice import game_numbers, seeded_game
from diceshell.gutsy.rules import play_turns
from diceshell.gutsy.statistics import Statistics, Summary, add_counts, no_statistics, summarise
from diceshell.gutsy.table import Table, check_automatic
from diceshell.gutsy.turn_chances import (
    check_finishes,
    expected_banks,
    expected_rounds,
    expected_throws,
)

if TYPE_CHECKING:
    from diceshell.gutsy.bulk.blocks import Rows

# Below these, importing NumPy or stepping nearly empty arrays costs more than it saves.
_FEWEST_BULK_THROWS = 150_000
_FEWEST_BULK_GAMES = 100
# With more steps than this, even a small block takes seconds.
_MOST_BULK_STEPS = 80_000
# `long_games` pays from this many steps on. One game then costs it as much as a few steps do.
_MANY_STEPS = 8_000
_STEPS_A_LONG_GAME = 10
_MOST_PASSES = 20
_TRACED_TURNS = 2**17


class Block(NamedTuple):
    """The counts of many games, and their rows if those were asked for."""

    statistics: Statistics
    rows: bytes


def _steps_a_block(table: Table) -> float:
    """Estimate the steps of the bulk simulator for a block of games, however few it has."""
    # A block lasts as long as its longest game, and games with few banked turns vary most.
    rounds = expected_rounds(table) * (1 + 7 / expected_banks(table))
    return rounds * sum(1 + each.target(0, 0, table.goal) / 30 for each in table.strategies)


def games_are_long(table: Table) -> bool:
    """Whether the `long_games` engine suits this table.

    It suits games that take many steps and have few banked turns. Whenever a player reacts to a
    rival's banked turn, that engine has to replay the stretch of rounds.
    """
    watchers = sum(not strategy.ignores_rivals for strategy in table.strategies)
    return _steps_a_block(table) > _MANY_STEPS and watchers * expected_banks(table) <= _MOST_PASSES


def _suits_bulk(table: Table, games: int) -> bool:
    """Whether the bulk simulator, once it is loaded, beats playing one game at a time."""
    if games < _FEWEST_BULK_GAMES:
        return False
    steps = _steps_a_block(table)
    if steps > _MOST_BULK_STEPS:
        return False
    return steps <= games * _STEPS_A_LONG_GAME or not games_are_long(table)


def bulk_is_faster(table: Table, games: int) -> bool:
    """Whether the bulk simulator finishes sooner, even if NumPy has yet to be imported."""
    return _suits_bulk(table, games) and games * expected_throws(table) >= _FEWEST_BULK_THROWS


def games_to_trace_at_once(table: Table, games: int) -> int:
    """Return how many games `every_turn.py` should play at once, or 0 if it would not pay."""
    # This many games can be kept turn by turn in little memory.
    at_once = int(_TRACED_TURNS / len(table.players) / expected_rounds(table))
    return at_once if bulk_is_faster(table, games) and at_once >= _FEWEST_BULK_GAMES else 0


def summaries_of_games(table: Table, seed: int, games: range) -> Iterator[Summary]:
    """Return how each game ends."""
    if games_are_long(table):
        from diceshell.gutsy.bulk.long_games import play_long_game

        return (play_long_game(table, seed, number) for number in games)
    return (summarise(table, play_turns(table, seeded_game(seed, number))) for number in games)


def counts_of_games(
    table: Table, seed: int, games: range, write_rows: "Callable[[Rows], bytes] | None" = None
) -> Generator[Block | Summary, None, None]:
    """Yield a `Block` for many games at a time if that is quicker, or else a `Summary` of each.

    Args:
        table: The players, who must all be automatic, and the goal.
        seed: The seed, which together with a game's number decides its dice.
        games: The numbers of the games to play: `range(1, 101)` is the first hundred.
        write_rows: Turns a block's `Rows` into the CSV text for `Block.rows`, or None if no CSV is
            wanted. It is never called for a `Summary`, whose row the caller must write.
    """
    if not bulk_is_faster(table, len(games)):
        yield from summaries_of_games(table, seed, games)
        return
    from diceshell.gutsy.bulk.blocks import play_blocks

    with closing(play_blocks(table, seed, games, write_rows)) as blocks:
        for statistics, rows in blocks:
            yield Block(statistics, rows)


def simulate(table: Table, games: int, *, seed: int, first: int = 1) -> Statistics:
    """Play many seeded games of Gutsy: the same games as `run` plays in the shell.

    Args:
        table: The players, who must all be automatic.
        games: How many games to play.
        seed: From 0 to 2**64 - 1, as for the `seed` command.
        first: The number of the first game, so that a run can be continued.

    Returns:
        The pooled counts of all the games.

    Raises:
        DiceError: If a human is seated, a number is out of range, or a game would almost
            never end.

    Example:
        >>> simulate(Table({"Amy": 20, "Ben": 25}), 1_000_000, seed=0).wins
        (517380, 482620)
    """
    check_automatic(table)
    check_finishes(table)
    seed, numbers = game_numbers(seed, first, games)
    # A program that simulates once usually does so many times, so NumPy's import is not counted.
    if _suits_bulk(table, len(numbers)):
        from diceshell.gutsy.bulk.blocks import play_blocks

        counts = (statistics for statistics, _ in play_blocks(table, seed, numbers))
    else:
        counts = (game.statistics for game in summaries_of_games(table, seed, numbers))
    return reduce(add_counts, counts, no_statistics(table)).of(table)
