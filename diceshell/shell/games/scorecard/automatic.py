"""Plays scorecard games that need no input from the user."""

from collections.abc import Generator, Sequence
from contextlib import closing
from itertools import islice

from diceshell.dice import GameDice, seeded_game
from diceshell.render.layout import digits, level_includes
from diceshell.render.spreadsheet import csv_row
from diceshell.shell.core.session import AutomaticGames, FinishedGames, RunOutput
from diceshell.shell.games.scorecard.text import ScorecardNarrator
from diceshell.yahtzee.game import GameInProgress
from diceshell.yahtzee.statistics import Statistics, game_statistics, pool, winners
from diceshell.yahtzee.table import Table

_FEWEST_BULK_GAMES = 10


class AutomaticScorecard(AutomaticGames):
    """Plays and prints scorecard games, adding each one to `pooled`, the statistics so far."""

    def __init__(self, table: Table, pooled: Statistics, output: RunOutput) -> None:
        self._table = table
        self._pooled = pooled
        self._output = output

    def _narrator(self, game: GameInProgress) -> ScorecardNarrator:
        return ScorecardNarrator(game, self._pooled, self._output.style, self._output.show)

    def _row(self, number: int, totals: Sequence[int]) -> bytes:
        """Return a game's CSV row."""
        names = " & ".join(self._table.names[seat] for seat in winners(totals))
        return csv_row((number, names, *totals))

    def csv_heading(self) -> list[str]:
        """Return the names of the CSV columns."""
        return ["game", "winner", *(f"total_{seat + 1}" for seat in range(len(self._table.names)))]

    def play_one(self, dice: GameDice, is_last: bool = True) -> FinishedGames:
        """Play one game with these dice. Games are short, so each is kept whatever `is_last` is."""
        write = self._output.write
        game = GameInProgress.start(self._table)
        write(self._narrator(game).report_heading(self._pooled.games + 1))
        while not game.over:
            faces = next(dice)
            box, letters = game.automatic_move()
            while box is None:
                game = game.after(f"{letters}={digits(islice(faces, len(letters)))}")
                box, letters = game.automatic_move()
            game = game.after(box)
            write(self._narrator(game).report_turn())
        self._pooled = pool(self._pooled, game_statistics(game.cards))
        write(self._narrator(game).report_ending())
        row = self._row(self._pooled.games, game.totals) if self._output.with_rows else b""
        return FinishedGames(self._pooled, row, game)

    def _play_in_bulk(self, seed: int, games: range) -> Generator[FinishedGames, None, None]:
        """Play games with the fast NumPy engine, without printing them."""
        from diceshell.yahtzee.bulk.blocks import play_blocks  # NumPy would slow the start.

        with closing(play_blocks(self._table, seed, games)) as blocks:
            for counts, totals_by_game in blocks:
                rows = []
                if self._output.with_rows:
                    numbered = enumerate(totals_by_game.tolist(), self._pooled.games + 1)
                    rows = [self._row(number, totals) for number, totals in numbered]
                self._pooled = pool(self._pooled, counts)
                yield FinishedGames(self._pooled, b"".join(rows))

    def play_many(self, seed: int, games: range) -> Generator[FinishedGames, None, None]:
        """Play seeded games. The last is never played in bulk, so that `card` has one to show."""
        if len(games) >= _FEWEST_BULK_GAMES and not level_includes(self._output.show, "games"):
            yield from self._play_in_bulk(seed, games[:-1])
            games = games[-1:]
        for number in games:
            yield self.play_one(seeded_game(seed, number))
