"""Plays Gutsy runs on the fast engines, which keep no game in memory longer than they must."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from itertools import chain
from typing import cast

from diceshell.dice import GameDice
from diceshell.gutsy.bulk import simulation
from diceshell.gutsy.game import GameInProgress, game_of_turns
from diceshell.gutsy.rules import Turn, play_turns
from diceshell.gutsy.statistics import Statistics, Summary, add_counts, summarise
from diceshell.gutsy.table import Table
from diceshell.gutsy.turn_chances import expected_throws
from diceshell.render.spreadsheet import csv_row
from diceshell.shell.core.simulator import FinishedGames, Simulator
from diceshell.shell.games.gutsy.text import GutsyText

Finished = FinishedGames[Statistics, GameInProgress]
_MOST_THROWS_KEPT = 2_000


class GutsySimulator(Simulator[Table, Statistics, GameInProgress]):
    """Works from finished turns instead of single moves."""

    @property
    def _text(self) -> GutsyText:
        return cast(GutsyText, self.narrator.text)

    def csv_heading(self) -> list[str]:
        """Return the names of the CSV columns."""
        seats = range(1, len(self.table.players) + 1)
        by_seat = (f"{figure}_{seat}" for seat in seats for figure in ("total", "throws"))
        return ["game", "winner", "rounds", "throws", *by_seat]

    def _row(self, number: int, game: Summary) -> bytes:
        """Write a game's CSV row."""
        throws = game.statistics.throws
        by_seat = chain.from_iterable(zip(game.totals, throws, strict=True))
        return csv_row((number, self.table.names[game.winner], game.rounds, sum(throws), *by_seat))

    def _writing_each(self, turns: Iterable[Turn]) -> Iterator[Turn]:
        """Pass the turns on, writing each as it goes by."""
        recent: deque[Turn] = deque(maxlen=len(self.table.players))
        for turn in turns:
            self.write(self._text.turn_line(turn))
            if self.narrator.shows_rounds:
                recent.append(turn)
                self.write(self._text.round_table(recent))
            yield turn

    def _write_and_count(self, turns: Iterable[Turn], pooled: Statistics) -> Finished:
        """Write out the game that these turns make, and add it to `pooled`."""
        narrator = self.narrator
        self.write(narrator.heading(pooled.games + 1))
        # A game from the bulk engine is already whole, and one write is quicker than many.
        if isinstance(turns, list) and narrator.shows_turns and not narrator.shows_rounds:
            self.write("".join(map(self._text.turn_line, turns)))
        elif narrator.shows_turns:
            turns = self._writing_each(turns)
        return self._count(summarise(self.table, turns), pooled)

    def _count(self, game: Summary, pooled: Statistics) -> Finished:
        """Add a game to `pooled`, and write its result."""
        pooled = add_counts(pooled, game.statistics)
        if self.narrator.shows_games:
            self.write(self._text.result(game.statistics, pooled))
        return Finished(pooled, self._row(pooled.games, game) if self.with_rows else b"")

    def play_one(self, dice: GameDice, pooled: Statistics, is_last: bool) -> Finished:
        """Play one game, write it out, and add it to `pooled`. A short last one is kept."""
        turns = play_turns(self.table, dice)
        if not (is_last and self._keeps_last_game):
            return self._write_and_count(turns, pooled)
        played = list(turns)
        return self._write_and_count(played, pooled)._replace(
            last=game_of_turns(self.table, played)
        )

    @property
    def _keeps_last_game(self) -> bool:
        return expected_throws(self.table) <= _MOST_THROWS_KEPT

    def play_many(
        self, seed: int, games: range, pooled: Statistics
    ) -> Generator[Finished, None, None]:
        """Play these seeded games if that is quicker in bulk, leaving a last one that is kept."""
        table = self.table
        games = games[:-1] if self._keeps_last_game else games
        is_long = simulation.games_are_long(table) and not self.narrator.shows_turns
        if not is_long and not simulation.bulk_is_faster(table, len(games)):
            return
        # These need NumPy, which would slow the start.
        from diceshell.gutsy.bulk.blocks import play_blocks
        from diceshell.gutsy.bulk.every_turn import traced_games
        from diceshell.gutsy.bulk.long_games import play_long_game
        from diceshell.shell.games.gutsy.bulk_csv import RowWriter

        if is_long:
            for number in games:
                self.write(self.narrator.heading(pooled.games + 1))
                finished = self._count(play_long_game(table, seed, number), pooled)
                pooled = finished.statistics
                yield finished
        elif not self.narrator.shows_games:
            offset = pooled.games + 1 - games.start
            writer = RowWriter(table.names, offset) if self.with_rows else None
            with closing(play_blocks(table, seed, games, writer)) as blocks:
                for counts, rows in blocks:
                    pooled = add_counts(pooled, counts)
                    yield Finished(pooled, rows)
        elif at_once := simulation.games_to_trace_at_once(table):
            for turns in traced_games(table, seed, games, at_once):
                finished = self._write_and_count(turns, pooled)
                pooled = finished.statistics
                yield finished
