"""Playing many seeded scorecard games."""

from functools import reduce

from diceshell.common.work import Progress, unwatched
from diceshell.dice import game_numbers
from diceshell.yahtzee.advice import optimal_mean
from diceshell.yahtzee.game import check_automatic
from diceshell.yahtzee.records import Statistics, no_statistics, pool
from diceshell.yahtzee.table import Table


def prepare(table: Table, progress: Progress = unwatched) -> None:
    """Solve the game now, with progress, if the table needs it."""
    if "optimal" in table.strategies:
        optimal_mean(joker=table.joker, progress=progress)


def simulate(table: Table, games: int, *, seed: int, first: int = 1) -> Statistics:
    """Play `games` games after `seed SEED`, from game number `first`, and pool their counts."""
    from diceshell.yahtzee.bulk import play_blocks

    check_automatic(table)
    seed, numbers = game_numbers(seed, first, games)
    prepare(table)
    counts = (statistics for statistics, _ in play_blocks(table, seed, numbers))
    return reduce(pool, counts, no_statistics(table))
