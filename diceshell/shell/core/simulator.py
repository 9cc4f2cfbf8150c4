"""Plays the games of a run that needs no person."""

from collections.abc import Callable, Generator, Sequence
from itertools import islice
from typing import Generic, NamedTuple

from diceshell.dice import GameDice
from diceshell.render.layout import digits
from diceshell.render.spreadsheet import csv_row
from diceshell.shell.core.narrator import Narrator
from diceshell.shell.core.session import GameT, Session, StatisticsT, TableT


class FinishedGames(NamedTuple, Generic[StatisticsT, GameT]):
    """The outcome of one or more games: all statistics so far, CSV rows, and the last game."""

    statistics: StatisticsT
    rows: bytes = b""
    last: GameT | None = None


class Simulator(Generic[TableT, StatisticsT, GameT]):
    """Plays any table game move by move. A game may subclass this to use a faster engine."""

    def __init__(
        self,
        session: Session[TableT, StatisticsT, GameT],
        narrator: Narrator[TableT, StatisticsT, GameT],
        write: Callable[[str], None],
        with_rows: bool,
    ) -> None:
        self.session = session
        self.table = session.table
        self.narrator = narrator
        self.write = write
        self.with_rows = with_rows

    def csv_heading(self) -> list[str]:
        """Return the names of the CSV columns."""
        return ["game", "winner", *(f"total_{seat + 1}" for seat in range(len(self.table.names)))]

    def row_of_totals(self, number: int, totals: Sequence[int]) -> bytes:
        """Write a game's CSV row. The highest total wins."""
        highest, seats = max(totals), zip(self.table.names, totals, strict=True)
        winners = " & ".join(name for name, total in seats if total == highest)
        return csv_row((number, winners, *totals))

    def play_one(
        self, dice: GameDice, pooled: StatisticsT, is_last: bool
    ) -> FinishedGames[StatisticsT, GameT]:
        """Play one game, write it out, and add it to `pooled`. A run's last is kept to look at."""
        self.write(self.narrator.heading(pooled.games + 1))
        game = self.session.new_game()
        while not game.over:
            before, faces = game, next(dice)
            while len(game.turns) == len(before.turns):
                move = self.session.automatic_move(game)
                game = game.after(move.text + digits(islice(faces, move.dice)))
            self.write(self.narrator.move(before, game))
        pooled = self.session.count_game(pooled, game)
        self.write(self.narrator.ending(game, pooled))
        row = self.row_of_totals(pooled.games, game.totals) if self.with_rows else b""
        return FinishedGames(pooled, row, game)

    def play_many(
        self, seed: int, games: range, pooled: StatisticsT
    ) -> Generator[FinishedGames[StatisticsT, GameT], None, None]:
        """Play as many of these seeded games, from the first on, as are quicker in bulk."""
        yield from ()
