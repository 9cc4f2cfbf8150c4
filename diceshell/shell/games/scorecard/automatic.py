"""Plays scorecard games that need no input from the user."""

from collections.abc import Generator, Sequence
from contextlib import closing
from itertools import count, islice

from diceshell.common.slow_work import split_range
from diceshell.dice import GameDice, seeded_game
from diceshell.render.layout import digits, level_includes
from diceshell.render.spreadsheet import csv_row
from diceshell.shell.core.session import AutomaticGames, FinishedGames, RunOutput
from diceshell.shell.games.scorecard.text import ScorecardNarrator
from diceshell.yahtzee.card import Card
from diceshell.yahtzee.game import GameInProgress
from diceshell.yahtzee.statistics import Statistics, game_statistics, pool, winners
from diceshell.yahtzee.table import Table

_FEWEST_BULK_GAMES = 10
# So few that the first game appears at once, and that Ctrl-C throws little work away.
_CARDS_PRINTED_AT_ONCE = 4_096


class AutomaticScorecard(AutomaticGames):
    """Plays and prints scorecard games, adding each one to `pooled`, the statistics so far."""

    def __init__(self, table: Table, pooled: Statistics, output: RunOutput) -> None:
        self._table = table
        self._pooled = pooled
        self._output = output
        self._shows_games = level_includes(output.show, "games")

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

    def _results(self, number: int, cards: tuple[Card, ...]) -> str:
        """Return what `--show games` prints of a game that ended with these cards."""
        narrator = self._narrator(GameInProgress(self._table, cards))
        return narrator.report_heading(number) + narrator.report_ending()

    def _play_in_bulk(self, seed: int, games: range) -> Generator[FinishedGames, None, None]:
        """Play games with the fast NumPy engine, which knows their cards but not their turns."""
        from diceshell.yahtzee.bulk.blocks import play_blocks  # NumPy would slow the start.

        with closing(play_blocks(self._table, seed, games)) as blocks:
            for block in blocks:
                first = self._pooled.games + 1
                rows = b""
                text = ""
                if self._output.with_rows:
                    rows = b"".join(map(self._row, count(first), block.totals_by_game()))
                if self._shows_games:
                    text = "".join(map(self._results, count(first), block.cards_by_game()))
                self._pooled = pool(self._pooled, block.statistics)
                # The games are kept first, so that Ctrl-C loses none that has been printed.
                yield FinishedGames(self._pooled, rows)
                self._output.write(text)

    def play_many(self, seed: int, games: range) -> Generator[FinishedGames, None, None]:
        """Play seeded games. The last is never played in bulk, so that `card` has one to show."""
        if len(games) >= _FEWEST_BULK_GAMES and not level_includes(self._output.show, "turns"):
            seats = len(self._table.names)
            at_once = _CARDS_PRINTED_AT_ONCE // seats if self._shows_games else len(games)
            for batch in split_range(games[:-1], at_once):
                yield from self._play_in_bulk(seed, batch)
            games = games[-1:]
        for number in games:
            yield self.play_one(seeded_game(seed, number))
