"""Plays long scorecard runs on the bulk engine."""

from collections.abc import Generator
from contextlib import closing

from diceshell.shell.core.simulator import FinishedGames, Simulator
from diceshell.yahtzee.game import GameInProgress
from diceshell.yahtzee.statistics import Statistics, pool
from diceshell.yahtzee.table import Table

_FEWEST_BULK_GAMES = 10


class ScorecardSimulator(Simulator[Table, Statistics, GameInProgress]):
    """Plays games that are not shown in bulk."""

    def play_many(
        self, seed: int, games: range, pooled: Statistics
    ) -> Generator[FinishedGames[Statistics, GameInProgress], None, None]:
        """Play many unseen games, but leave the last, so that `card` has one to show."""
        if self.narrator.shows_games or len(games) < _FEWEST_BULK_GAMES:
            return
        from diceshell.yahtzee.bulk.blocks import play_blocks  # NumPy would slow the start.

        with closing(play_blocks(self.table, seed, games[:-1])) as blocks:
            for counts, totals in blocks:
                numbered = enumerate(totals.tolist() if self.with_rows else [], pooled.games + 1)
                rows = b"".join(self.row_of_totals(*game) for game in numbered)
                pooled = pool(pooled, counts)
                yield FinishedGames(pooled, rows)
