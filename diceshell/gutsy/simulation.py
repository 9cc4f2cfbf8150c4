"""Playing many seeded games by whichever engine is quicker; both give the same counts."""

from functools import reduce

from diceshell.dice import game_numbers, seeded_game
from diceshell.gutsy.one_turn import check_finishes, expected_rounds, expected_throws
from diceshell.gutsy.rules import play_game
from diceshell.gutsy.statistics import Statistics, game_statistics, no_statistics, pool
from diceshell.gutsy.table import Table, check_automatic

# Below these, importing NumPy or stepping nearly empty arrays costs more than it saves.
_FEWEST_BULK_THROWS = 150_000
_FEWEST_BULK_GAMES = 100
_TRACED_TURNS = 2**15


def bulk_is_faster(table: Table, games: int) -> bool:
    """Whether the bulk simulator would finish sooner than the plain engine."""
    return games >= _FEWEST_BULK_GAMES and games * expected_throws(table) >= _FEWEST_BULK_THROWS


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
    if bulk_is_faster(table, len(numbers)):
        from diceshell.gutsy.bulk import play_blocks

        counts = (statistics for statistics, _ in play_blocks(table, seed, numbers))
    else:
        counts = (game_statistics(table, play_game(table, seeded_game(seed, n))) for n in numbers)
    return reduce(pool, counts, no_statistics(table))
