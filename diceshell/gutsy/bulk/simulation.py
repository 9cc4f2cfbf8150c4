"""Playing many seeded games by whichever engine is quickest; all give the same counts."""

from functools import reduce

from diceshell.dice import game_numbers, seeded_game
from diceshell.gutsy.rules import play_turns
from diceshell.gutsy.statistics import Statistics, add_counts, no_statistics, summarise
from diceshell.gutsy.table import Table, check_automatic
from diceshell.gutsy.turn_chances import (
    check_finishes,
    expected_banks,
    expected_rounds,
    expected_throws,
)

# Below these, importing NumPy or stepping nearly empty arrays costs more than it saves.
_FEWEST_BULK_THROWS = 150_000
_FEWEST_BULK_GAMES = 100
_MOST_BULK_STEPS = 8_000
_MOST_PASSES = 20
_TRACED_TURNS = 2**15


def _blocks_are_slow(table: Table) -> bool:
    """Whether the bulk simulator would take seconds for even a small block of games."""
    # A block lasts as long as its longest game, and games with few banked turns vary most.
    rounds = expected_rounds(table) * (1 + 7 / expected_banks(table))
    steps_a_round = sum(1 + s.target(0, 0, table.goal) / 30 for s in table.strategies)
    return rounds * steps_a_round > _MOST_BULK_STEPS


def games_are_long(table: Table) -> bool:
    """Whether `long_games` suits a table. Each bank that a rival reacts to costs it a pass."""
    watchers = sum(not strategy.ignores_rivals for strategy in table.strategies)
    return _blocks_are_slow(table) and watchers * expected_banks(table) <= _MOST_PASSES


def bulk_is_faster(table: Table, games: int) -> bool:
    """Whether the bulk simulator would finish sooner than the plain engine."""
    is_many = games >= _FEWEST_BULK_GAMES and games * expected_throws(table) >= _FEWEST_BULK_THROWS
    return is_many and not _blocks_are_slow(table)


def games_to_trace_at_once(table: Table) -> int:
    """Return how many games can be kept turn by turn in little memory; 0 if too few to pay."""
    games = int(_TRACED_TURNS / len(table.players) / expected_rounds(table))
    return games if games >= _FEWEST_BULK_GAMES else 0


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
    # The two fast engines are imported only here, since NumPy would slow the start.
    if games_are_long(table):
        from diceshell.gutsy.bulk.long_games import play_long_game

        counts = (play_long_game(table, seed, number).statistics for number in numbers)
    elif bulk_is_faster(table, len(numbers)):
        from diceshell.gutsy.bulk.blocks import play_blocks

        counts = (statistics for statistics, _ in play_blocks(table, seed, numbers))
    else:
        counts = (
            summarise(table, play_turns(table, seeded_game(seed, n))).statistics for n in numbers
        )
    return reduce(add_counts, counts, no_statistics(table)).of(table)
