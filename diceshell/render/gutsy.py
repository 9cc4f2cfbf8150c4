"""Gutsy games as text, exact to the byte in both styles."""

from collections.abc import Sequence
from functools import lru_cache

from diceshell.common.names import alphabetical_seats
from diceshell.gutsy.live import LiveGame
from diceshell.gutsy.rules import Turn
from diceshell.gutsy.table import Table
from diceshell.gutsy.tally import Statistics
from diceshell.render.layout import columns, shown_names

OPENING = "***** GAME STARTING *****\n"


@lru_cache(maxsize=2**14)
def _spaced(faces: tuple[int, ...]) -> str:
    """Write a turn's throws. A few thousand turns make up nearly all that are played."""
    return " ".join(map(str, faces))


class Report:
    """Writes the blocks of one table's output in one style."""

    def __init__(self, table: Table, style: str) -> None:
        """Work out once what every game repeats."""
        self._table = table
        self._classic = style == "classic"
        self._names = shown_names(table.names, style)
        self._words = [str(strategy) for strategy in table.strategies]
        self._seats = range(len(self._names))
        apostrophe, self._dash, self._gap = ("’", "–", "") if self._classic else ("'", "-", "\n")
        self._turn_starts = [f"{name}{apostrophe}s turn:" for name in self._names]
        # Only the last column of the table of wins changes from game to game.
        self._wins_rows = self._rows([("Player", "Risk Factor"), *self._players()]).splitlines()

    def _players(self) -> list[tuple[str, str]]:
        """Return each seat's name and strategy."""
        return list(zip(self._names, self._words, strict=True))

    def _rows(self, rows: Sequence[Sequence[object]]) -> str:
        """Lay out a table."""
        if self._classic:
            return "".join(" ".join(map(str, row)) + "\n" for row in rows)
        return columns(rows)

    def _average(self, throws: int, count: int) -> str:
        """Write an A figure."""
        if self._classic:
            return str(throws // count) if count else "0"
        return f"{throws / count:.4f}" if count else "n/a"

    def _figures(self, counts: Statistics, seats: Sequence[int]) -> str:
        """Write the P and A lines."""
        throws = sum(counts.faces)
        lines = [f"P({face}): {n / throws:.4f}\n" for face, n in enumerate(counts.faces, 1)]
        for seat in seats:
            average = self._average(counts.throws[seat], counts.reached[seat])
            lines.append(f"{self._names[seat]} {self._dash} A({self._words[seat]}) = {average}\n")
        to_win = self._average(counts.winner_throws, counts.games)
        return f"{''.join(lines)}A({self._table.goal}) = {to_win}\n"

    def _wins(self, wins: Sequence[int], seats: Sequence[int]) -> str:
        """Write the table of wins."""
        heading = "Times Won"
        width = 0 if self._classic else max(len(heading), len(str(max(wins)))) + 1
        rows = [f"{self._wins_rows[seat + 1]} {wins[seat]:{width}}\n" for seat in seats]
        return f"Final Table\n{self._wins_rows[0]} {heading.rjust(width)}\n{''.join(rows)}"

    def heading(self, number: int) -> str:
        """Open a game."""
        return f"{self._gap}Game {number}\n"

    def turn(self, turn: Turn) -> str:
        """Write a turn's line."""
        seat, faces, points, total = turn
        return (
            f"{self._turn_starts[seat]} {_spaced(faces)} ={points}. "
            f"Accumulated total={total}. Throws={len(faces)}\n"
        )

    def round(self, recent: Sequence[Turn]) -> str:
        """Write the scores if the last of `recent`, a turn for each seat, ends a round."""
        last = recent[-1]
        won = last.total >= self._table.goal
        if not won and last.seat != self._seats[-1]:
            return ""
        totals = {turn.seat: turn.total for turn in recent}
        points = {turn.seat: turn.points for turn in recent if turn.seat <= last.seat}
        rows = [
            (*player, points.get(seat, "-"), totals.get(seat, 0))
            for seat, player in enumerate(self._players())
        ]
        table = self._rows([("Player", "Risk Factor", "Turn Points", "Total"), *rows])
        return f"{self._gap}{table}{'' if won else self._gap}"

    def ending(self, game: Statistics, pooled: Statistics) -> str:
        """Close a game: its winner, its statistics and the wins so far."""
        return (
            f"{self._gap}***** Winner: {self._names[game.wins.index(1)]} *****\n"
            f"Game {pooled.games} {self._dash} Statistics\n{self._figures(game, self._seats)}"
            f"{self._gap}{self._wins(pooled.wins, self._seats)}"
        )

    def final(self, pooled: Statistics, after_games: bool = False) -> str:
        """Write the final table and the final statistics."""
        seats = alphabetical_seats(self._table.names)
        return (
            f"{self._gap * after_games}{self._wins(pooled.wins, seats)}{self._gap}"
            f"Final Statistics for {pooled.games} Games\n{self._figures(pooled, seats)}"
        )

    def totals(self, game: LiveGame) -> str:
        """List the totals of a game in progress."""
        return ", ".join(f"{n} {total}" for n, total in zip(self._names, game.totals, strict=True))

    def choice(self, game: LiveGame) -> str:
        """Show a human their latest throw and where they stand."""
        return (
            f"{self._names[game.seat]} throws {game.faces[-1]}. "
            f"Turn so far: {_spaced(game.faces)} ={sum(game.faces)}. "
            f"Totals: {self.totals(game)}. Throw or hold?\n"
        )
