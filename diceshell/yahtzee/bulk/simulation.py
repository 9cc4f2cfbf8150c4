"""Playing many seeded scorecard games."""

from functools import reduce

from diceshell.common.slow_work import Progress, no_progress
from diceshell.dice import game_numbers
from diceshell.yahtzee.statistics import Statistics, no_statistics, pool
from diceshell.yahtzee.table import Table, check_automatic


def prepare(table: Table, progress: Progress = no_progress) -> None:
    """Solve the game now, with progress, if the table needs it."""
    if "optimal" in table.strategies:
        from diceshell.yahtzee.solver.for_mean import solution  # NumPy would slow the start.

        solution(table.joker, progress)


def simulate(table: Table, games: int, *, seed: int, first: int = 1) -> Statistics:
    """Play many seeded scorecard games: the same games as `run` plays in the shell.

    Args:
        table: The players, who must all be automatic.
        games: How many games to play.
        seed: From 0 to 2**64 - 1, as for the `seed` command.
        first: The number of the first game, so that a run can be continued.

    Returns:
        The number of games, and a record for each seat.

    Raises:
        DiceError: If a human is seated, or a number is out of range.
    """
    from diceshell.yahtzee.bulk.blocks import play_blocks  # NumPy would slow the start.

    check_automatic(table)
    seed, numbers = game_numbers(seed, first, games)
    prepare(table)
    counts = (block.statistics for block in play_blocks(table, seed, numbers))
    return reduce(pool, counts, no_statistics(table))
