"""Gutsy as a table game of the shell."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from itertools import chain
from typing import Self

from diceshell.common.limits import MAX_GOAL
from diceshell.common.work import Progress
from diceshell.dice import GameDice
from diceshell.gutsy import exact, simulation
from diceshell.gutsy.live import LiveGame
from diceshell.gutsy.one_turn import check_finishes
from diceshell.gutsy.rules import Turn, play_game
from diceshell.gutsy.strategies import HUMAN, STRATEGIES
from diceshell.gutsy.table import GOAL, Table
from diceshell.gutsy.tally import (
    Statistics,
    Summary,
    game_statistics,
    no_statistics,
    pool,
    summarise,
)
from diceshell.render.gutsy import Report
from diceshell.render.layout import Screen, shown_names, shows
from diceshell.render.spreadsheet import csv_row
from diceshell.shell.document import Node
from diceshell.shell.tables.sitting import Draw, Narrator, Played, Sitting, Write


def _row(table: Table, number: int, game: Summary) -> bytes:
    """Write a game's CSV row."""
    throws = game.statistics.throws
    by_seat = chain.from_iterable(zip(game.totals, throws, strict=True))
    return csv_row((number, table.names[game.winner], game.rounds, sum(throws), *by_seat))


class _Narrator(Narrator[Statistics, LiveGame]):
    """Picks the blocks of a Gutsy report that a `--show` level wants."""

    def __init__(self, table: Table, style: str, show: str) -> None:
        """Settle the level once."""
        self._table = table
        self._report = Report(table, style)
        self._rounds, self._turns, self._games, self._final = (
            shows(show, detail) for detail in ("rounds", "turns", "games", "final")
        )

    def heading(self, number: int) -> str:
        """Open a game."""
        return self._report.heading(number) if self._games else ""

    def turn(self, game: LiveGame) -> str:
        """Report a game's latest turn. A human's is always shown."""
        recent = game.turns[-len(game.totals) :]
        shown = self._turns or self._table.strategies[recent[-1].seat] == HUMAN
        line = self._report.turn(recent[-1]) if shown else ""
        return line + (self._report.round(recent) if self._rounds else "")

    def choice(self, game: LiveGame) -> str:
        """Show a human what they must decide."""
        return self._report.choice(game)

    def ending(self, game: LiveGame, pooled: Statistics) -> str:
        """Close a game."""
        if not self._games:
            return ""
        return self._report.ending(game_statistics(self._table, game.turns), pooled)

    def final(self, pooled: Statistics) -> str:
        """Close the run."""
        return self._report.final(pooled, self._games) if self._final else ""

    def _written(self, turns: Iterable[Turn], write: Write) -> Iterator[Turn]:
        """Write each turn as it passes."""
        recent: deque[Turn] = deque(maxlen=len(self._table.players))
        for turn in turns:
            write(self._report.turn(turn))
            if self._rounds:
                recent.append(turn)
                write(self._report.round(recent))
            yield turn

    def play(
        self, dice: GameDice, pooled: Statistics, write: Write, with_row: bool
    ) -> Played[Statistics, LiveGame]:
        """Play one game of automatic players, writing it out as it goes."""
        return self._told(play_game(self._table, dice), pooled, write, with_row)

    def _told(
        self, turns: Iterable[Turn], pooled: Statistics, write: Write, with_row: bool
    ) -> Played[Statistics, LiveGame]:
        """Write a game out and count it."""
        write(self.heading(pooled.games + 1))
        # A traced game is already whole, and one write is quicker than one for each turn.
        if isinstance(turns, list) and self._turns and not self._rounds:
            write("".join(map(self._report.turn, turns)))
        elif self._turns:
            turns = self._written(turns, write)
        game = summarise(self._table, turns)
        pooled = pool(pooled, game.statistics)
        if self._games:
            write(self._report.ending(game.statistics, pooled))
        return Played(pooled, _row(self._table, pooled.games, game) if with_row else b"")

    def play_bulk(
        self, seed: int, games: range, pooled: Statistics, write: Write, with_rows: bool
    ) -> Generator[Played[Statistics, LiveGame], None, None]:
        """Play all of these seeded games if that is quicker in bulk, and otherwise none."""
        table = self._table
        if not simulation.bulk_pays(table, len(games)):
            return
        from diceshell.gutsy.bulk import play_blocks
        from diceshell.gutsy.trace import traced_games
        from diceshell.render.bulk_csv import RowWriter

        if not self._games:
            writer = RowWriter(table.names, pooled.games + 1 - games.start) if with_rows else None
            with closing(play_blocks(table, seed, games, writer)) as blocks:
                for counts, rows in blocks:
                    pooled = pool(pooled, counts)
                    yield Played(pooled, rows)
        elif at_once := simulation.traced_at_once(table):
            for turns in traced_games(table, seed, games, at_once):
                played = self._told(turns, pooled, write, with_rows)
                pooled = played.statistics
                yield played


class GutsySitting(Sitting[Table, Statistics, LiveGame]):
    """A Gutsy table."""

    name = "gutsy"
    strategies = STRATEGIES
    strategy_heading = "Risk Factor"

    @classmethod
    def opened(cls, goal: int = GOAL, players: Iterable[tuple[str, str]] = ()) -> Self:
        """Return a table before any game."""
        table = Table(players, goal)
        return cls(table, no_statistics(table))

    @property
    def players(self) -> list[tuple[str, str]]:
        """Each seat's name and strategy."""
        return [(name, str(strategy)) for name, strategy in self.table.players]

    @property
    def title(self) -> str:
        """The game and its goal."""
        return f"Gutsy to {self.table.goal}"

    def seated(self, players: Iterable[tuple[str, str]]) -> Self:
        """Return a fresh sitting with these players and the same goal."""
        return self.opened(self.table.goal, players)

    def prepare(self, progress: Progress) -> None:
        """Refuse games that would almost never end, and solve optimal play if it is seated."""
        check_finishes(self.table)
        exact.prepare(self.table, progress)

    def narrator(self, style: str, show: str) -> _Narrator:
        """Return what prints this table's games."""
        return _Narrator(self.table, style, show)

    def new_game(self) -> LiveGame:
        """Return a game before its first throw."""
        return LiveGame.start(self.table)

    def throw(self, game: LiveGame, draw: Draw) -> LiveGame:
        """Throw the die for the player whose turn it is."""
        question = f"Face thrown for {self.table.names[game.seat]}: "
        (face,) = draw(len(game.turns), len(game.faces), 1, question)
        return game.throw(face)

    def step(self, game: LiveGame, draw: Draw) -> LiveGame:
        """Throw a turn's first die, or let an automatic player decide."""
        return game.hold() if game.faces and game.would_hold else self.throw(game, draw)

    def counted(self, game: LiveGame) -> Played[Statistics, LiveGame]:
        """Add a finished game to the statistics."""
        return Played(pool(self.statistics, game_statistics(self.table, game.turns)), b"")

    def csv_heading(self) -> list[str]:
        """Return the names of the CSV columns."""
        seats = range(1, len(self.table.players) + 1)
        by_seat = (f"{figure}_{seat}" for seat in seats for figure in ("total", "throws"))
        return ["game", "winner", "rounds", "throws", *by_seat]

    def statistics_text(self, style: str, screen: Screen) -> str:
        """Return the last two blocks of a run."""
        return Report(self.table, style).final(self.statistics)

    def statistics_json(self) -> dict[str, object]:
        """Return the counts, in seat order."""
        counts = self.statistics
        seats = zip(self.players, counts.wins, counts.throws, counts.reached, strict=True)
        return {
            "game": self.name,
            "goal": self.table.goal,
            "games": counts.games,
            "throws": sum(counts.faces),
            "faces": counts.faces,
            "winner_throws": counts.winner_throws,
            "players": [
                {"name": name, "strategy": word, "wins": wins, "throws": throws, "reached": reached}
                for (name, word), wins, throws, reached in seats
            ],
        }

    def situation(self, game: LiveGame, style: str) -> tuple[str, str]:
        """Return the turn and the totals, and a human's moves."""
        name = shown_names(self.table.names, style)[game.seat]
        totals = Report(self.table, style).totals(game)
        return f"{name} has {sum(game.faces)} this turn | {totals}", "throw, hold, hint"

    def saved_rules(self) -> dict[str, object]:
        """Return the goal."""
        return {"goal": self.table.goal}

    @classmethod
    def from_saved_rules(cls, saved: Node) -> Self:
        """Return an empty table with the saved goal."""
        return cls.opened(saved.at("goal").number(1, MAX_GOAL))

    def saved_statistics(self) -> dict[str, object]:
        """Return the counts under their own names."""
        return self.statistics._asdict()

    def loaded_statistics(self, saved: Node) -> Statistics:
        """Read the counts, refusing any that no games could give."""
        seats = len(self.table.players)
        games, to_win = saved.at("games").number(), saved.at("winner_throws").number()
        faces = saved.at("faces").numbers(6)
        wins, throws, reached = (saved.at(k).numbers(seats) for k in ("wins", "throws", "reached"))
        saved.require(sum(wins) == games, "has wins that do not add up to its games")
        saved.require(sum(faces) == sum(throws), "has faces that do not add up to its throws")
        saved.require(
            all(w <= r <= t for w, r, t in zip(wins, reached, throws, strict=True)),
            "has more wins than banked turns, or more of those than throws",
        )
        saved.require(
            games <= to_win <= sum(throws) and (games or not sum(throws)),
            "has throws that do not fit its games",
        )
        return Statistics(games, faces, wins, throws, reached, to_win)
