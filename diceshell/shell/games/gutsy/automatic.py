"""Plays Gutsy games that need no input from the user.

A run can have millions of games, and one game can be very long. So turns are printed and counted as
they are played, and are not kept.
"""

from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING

from diceshell.common.slow_work import in_parallel, split_range
from diceshell.dice import GameDice, seeded_game
from diceshell.gutsy.bulk import simulation
from diceshell.gutsy.game import GameInProgress, game_of_turns
from diceshell.gutsy.rules import Turn, play_turns
from diceshell.gutsy.statistics import Statistics, Summary, add_counts, summarise
from diceshell.gutsy.table import Table
from diceshell.gutsy.turn_chances import expected_throws
from diceshell.render.spreadsheet import csv_row
from diceshell.shell.core.session import AutomaticGames, FinishedGames, RunOutput
from diceshell.shell.games.gutsy.text import GutsyNarrator

if TYPE_CHECKING:
    from diceshell.gutsy.bulk.blocks import Rows

# A run's last game is kept in the session, unless games at this table are expected to take more
# throws than this.
_MOST_THROWS_KEPT = 2_000


class AutomaticGutsy(AutomaticGames):
    """Plays and prints Gutsy games, adding each one to `pooled`, the statistics so far."""

    def __init__(self, table: Table, pooled: Statistics, output: RunOutput) -> None:
        self._table = table
        self._pooled = pooled
        self._output = output
        start = GameInProgress.start(table)
        self._narrator = GutsyNarrator(start, pooled, output.style, output.show)

    @property
    def _keeps_last_game(self) -> bool:
        return expected_throws(self._table) <= _MOST_THROWS_KEPT

    def csv_heading(self) -> list[str]:
        """Return the names of the CSV columns."""
        seats = range(1, len(self._table.players) + 1)
        by_seat = (f"{figure}_{seat}" for seat in seats for figure in ("total", "throws"))
        return ["game", "winner", "rounds", "throws", *by_seat]

    def play_one(self, dice: GameDice, is_last: bool) -> FinishedGames:
        """Play one game with these dice."""
        turns = play_turns(self._table, dice)
        if not (is_last and self._keeps_last_game):
            return self._report_turns(turns)
        played = list(turns)
        return self._report_turns(played)._replace(last=game_of_turns(self._table, played))

    def play_many(self, seed: int, games: range) -> Generator[FinishedGames, None, None]:
        """Play seeded games. The less that `--show` prints, the faster the engine that is used."""
        table = self._table
        keeps_last_game = self._keeps_last_game
        not_kept = games[:-1] if keeps_last_game else games
        at_once = simulation.games_to_trace_at_once(table, len(not_kept))
        if self._narrator.shows_games and at_once:
            yield from self._print_in_bulk(seed, split_range(not_kept, at_once))
        elif self._narrator.shows_turns:
            yield from (self.play_one(seeded_game(seed, each), is_last=False) for each in not_kept)
        elif self._narrator.shows_games:
            yield from map(
                self._report_result, simulation.summaries_of_games(table, seed, not_kept)
            )
        else:
            yield from self._count_silently(seed, not_kept)
        if keeps_last_game:
            yield self.play_one(seeded_game(seed, games[-1]), is_last=True)

    def _print_in_bulk(
        self, seed: int, blocks: Iterable[range]
    ) -> Generator[FinishedGames, None, None]:
        """Play blocks of games on several threads, and print them a batch at a time."""
        # Imported here so that a short run need not load NumPy.
        from diceshell.shell.games.gutsy.bulk_text import batches_of, play_block

        narrator = self._narrator
        with closing(in_parallel(partial(play_block, narrator, seed), blocks)) as played:
            for block in played:
                for batch in batches_of(narrator, block, self._pooled, self._output.with_rows):
                    self._pooled = batch.pooled
                    # The games are kept first, so that Ctrl-C loses none that has been printed.
                    yield FinishedGames(batch.pooled, batch.rows)
                    self._output.write(batch.text)

    def _count_silently(self, seed: int, games: range) -> Generator[FinishedGames, None, None]:
        """Play games without printing them, and yield the statistics and any CSV rows."""
        # The engine counts games since the seed was set, but the CSV counts games at this table.
        offset = self._pooled.games + 1 - games.start

        def write_rows(rows: "Rows") -> bytes:
            # Imported here so that a short run, which never calls this, need not load NumPy.
            from diceshell.shell.games.gutsy.bulk_csv import csv_rows

            return csv_rows(rows, self._table.names, offset)

        writer = write_rows if self._output.with_rows else None
        with closing(simulation.counts_of_games(self._table, seed, games, writer)) as results:
            for result in results:
                if isinstance(result, Summary):
                    yield self._count(result)
                else:
                    self._pooled = add_counts(self._pooled, result.statistics)
                    yield FinishedGames(self._pooled, result.rows)

    def _writing_each(self, turns: Iterable[Turn]) -> Iterator[Turn]:
        """Yield the turns unchanged, printing each one on the way."""
        recent: deque[Turn] = deque(maxlen=len(self._table.players))
        for turn in turns:
            self._output.write(self._narrator.turn_line(turn))
            if self._narrator.shows_rounds:
                recent.append(turn)
                self._output.write(self._narrator.round_table(recent))
            yield turn

    def _report_turns(self, turns: Iterable[Turn]) -> FinishedGames:
        """Print a game from its turns, in as much detail as `--show` asks for, and count it."""
        narrator = self._narrator
        self._output.write(narrator.report_heading(self._pooled.games + 1))
        if narrator.shows_turns:
            turns = self._writing_each(turns)
        return self._count(summarise(self._table, turns))

    def _report_result(self, game: Summary) -> FinishedGames:
        """Print a game without its turns, and count it."""
        self._output.write(self._narrator.report_heading(self._pooled.games + 1))
        return self._count(game)

    def _count(self, game: Summary) -> FinishedGames:
        """Add a game to the statistics, and print its result if games are shown."""
        self._pooled = add_counts(self._pooled, game.statistics)
        if self._narrator.shows_games:
            self._output.write(self._narrator.result(game.statistics, self._pooled))
        return FinishedGames(self._pooled, self._row(game) if self._output.with_rows else b"")

    def _row(self, game: Summary) -> bytes:
        """Return the CSV row for `game`, which must be the game that was counted most recently."""
        throws = game.statistics.throws
        by_seat = chain.from_iterable(zip(game.totals, throws, strict=True))
        winner = self._table.names[game.winner]
        return csv_row((self._pooled.games, winner, game.rounds, sum(throws), *by_seat))
