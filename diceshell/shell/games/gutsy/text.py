"""Formats Gutsy games as text, in the standard or the classic style.

People compare their own programs' output with this text, so every character matters. docs/gutsy.md
describes the two styles, and the P figures (the share of throws that showed each face) and A
figures (average numbers of throws).
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache

from diceshell.common.names import alphabetical_seats
from diceshell.gutsy.game import GameInProgress
from diceshell.gutsy.rules import Turn
from diceshell.gutsy.statistics import Statistics, summarise
from diceshell.gutsy.table import Table
from diceshell.render.layout import columns
from diceshell.shell.core.narrator import Narrator

SUMMARY = "a race to 101 with one die"
GUIDE = {
    "gutsy [STRATEGY]": "play one of the opponents below; optimal if you name none",
    "gutsy NAME...": "one name plays the computer, and more each other; --vs adds a computer",
    "t, h": "throw again; hold, and bank the turn",
    "hint, undo": "see the better move; take one back",
    "new gutsy [--goal N]": "open a table, then addplayer NAME STRATEGY, then run",
}
RULES = """
Gutsy is a race to 101 with one die. Players take turns in the order in which they were added.

In your turn you throw as often as you dare and add up the faces. Stop, and the sum is banked to
your total. Throw a 1, and the turn ends with nothing. The first to bank a total of 101 or more
wins at once.

An automatic player has a risk factor: it throws until the turn's sum reaches that number, even
when less would win.
"""


@lru_cache(maxsize=2**14)
def _spaced(faces: tuple[int, ...]) -> str:
    """Join a turn's faces with spaces. This is cached because the same few thousand turns recur."""
    return " ".join(map(str, faces))


class GutsyNarrator(Narrator):
    """Formats a Gutsy table's turns, results and statistics in one style."""

    game: GameInProgress

    def __init__(self, game: GameInProgress, pooled: Statistics, style: str, show: str) -> None:
        """Set up the narrator.

        Args:
            game: The game to describe.
            pooled: The statistics of all finished games at the table.
            style: "standard" or "classic".
            show: The `--show` level, which says how much to print.
        """
        super().__init__(game, style, show)
        self.table = game.table
        self._pooled = pooled
        self._words = [str(strategy) for strategy in self.table.strategies]
        self._seats = range(len(self.names))
        self._classic = style == "classic"
        self.gap = "" if self._classic else "\n"
        self._dash = "–" if self._classic else "-"
        apostrophe = "’" if self._classic else "'"
        self._turn_starts = [f"{name}{apostrophe}s turn:" for name in self.names]

    @cached_property
    def _wins_rows(self) -> list[str]:
        """The lines of the table of wins, without the last column: the only one that changes."""
        return self._rows([("Player", "Risk Factor"), *self._players()]).splitlines()

    def _players(self) -> list[tuple[str, str]]:
        """Return each seat's name and strategy."""
        return list(zip(self.names, self._words, strict=True))

    def _rows(self, rows: Sequence[Sequence[object]]) -> str:
        """Format rows as a table: with single spaces in the classic style, otherwise aligned."""
        if self._classic:
            return "".join(" ".join(map(str, row)) + "\n" for row in rows)
        return columns(rows)

    def _average(self, throws: int, count: int) -> str:
        """Format the A figure `throws / count`. The classic style rounds down to a whole number."""
        if self._classic:
            return str(throws // count) if count else "0"
        return f"{throws / count:.4f}" if count else "n/a"

    def _figures(self, counts: Statistics, seats: Sequence[int]) -> str:
        """Return the lines of P and A figures, with the players in the order of `seats`."""
        throws = sum(counts.faces)
        shares = (f"{n / throws:.4f}" if throws else "n/a" for n in counts.faces)
        lines = [f"P({face}): {share}\n" for face, share in enumerate(shares, 1)]
        for seat in seats:
            average = self._average(counts.throws[seat], counts.reached[seat])
            lines.append(f"{self.names[seat]} {self._dash} A({self._words[seat]}) = {average}\n")
        to_win = self._average(counts.winner_throws, counts.games_with_faces)
        return f"{''.join(lines)}A({self.table.goal}) = {to_win}\n"

    def _wins(self, wins: Sequence[int], seats: Sequence[int]) -> str:
        """Return the table of wins, with the players in the order of `seats`."""
        heading = "Times Won"
        width = 0 if self._classic else max(len(heading), len(str(max(wins)))) + 1
        rows = [f"{self._wins_rows[seat + 1]} {wins[seat]:{width}}\n" for seat in seats]
        return f"Final Table\n{self._wins_rows[0]} {heading.rjust(width)}\n{''.join(rows)}"

    def turn(self) -> str:
        """Return the line for the latest finished turn."""
        turn = self.game.turns[-1]
        if turn.faces:
            return self.turn_line(turn)
        start = self._turn_starts[turn.seat]
        return f"{start} no faces ={turn.points}. Accumulated total={turn.total}.\n"

    def turn_line(self, turn: Turn) -> str:
        """Return a line such as `AMY's turn: 6 5 =11. Accumulated total=11. Throws=2`."""
        seat, faces, points, total = turn
        return (
            f"{self._turn_starts[seat]} {_spaced(faces)} ={points}. "
            f"Accumulated total={total}. Throws={len(faces)}\n"
        )

    def round(self) -> str:
        """Return the table of scores if the latest turn ended a round, and otherwise ""."""
        return self.round_table(self.game.turns[-len(self.names) :])

    def round_table(self, recent: Sequence[Turn]) -> str:
        """Return the table of scores if the last turn in `recent` ended a round, and otherwise "".

        `recent` holds the latest turn of each player who has had one, oldest first. A winning turn
        ends the round early, and the players who missed their turn are shown with `-`.
        """
        last = recent[-1]
        won = last.total >= self.table.goal
        if not won and last.seat != self._seats[-1]:
            return ""
        totals = {turn.seat: turn.total for turn in recent}
        points = {turn.seat: turn.points for turn in recent if turn.seat <= last.seat}
        rows = [
            (*player, points.get(seat, "-"), totals.get(seat, 0))
            for seat, player in enumerate(self._players())
        ]
        table = self._rows([("Player", "Risk Factor", "Turn Points", "Total"), *rows])
        return f"{self.gap}{table}{'' if won else self.gap}"

    def ending(self) -> str:
        """Return the result of the game that has just ended."""
        return self.result(summarise(self.table, self.game.turns).statistics, self._pooled)

    def result(self, game: Statistics, pooled: Statistics) -> str:
        """Return a game's winner and statistics, followed by the wins so far from `pooled`."""
        return (
            f"{self.gap}***** Winner: {self.names[game.wins.index(1)]} *****\n"
            f"Game {pooled.games} {self._dash} Statistics\n{self._figures(game, self._seats)}"
            f"{self.gap}{self._wins(pooled.wins, self._seats)}"
        )

    def final(self) -> str:
        """Return the final table and the final statistics, with players in alphabetical order."""
        pooled = self._pooled
        seats = alphabetical_seats(self.table.names)
        return (
            f"{self._wins(pooled.wins, seats)}{self.gap}"
            f"Final Statistics for {pooled.games} Games\n{self._figures(pooled, seats)}"
        )

    def choice(self) -> str:
        """Return the line that shows a human their turn so far and asks "Throw or hold?"."""
        game = self.game
        return (
            f"{self.names[game.seat]} throws {game.faces[-1]}. "
            f"Turn so far: {_spaced(tuple(game.faces))} ={game.points}. Throw or hold?\n"
        )


def statistics_json(table: Table, counts: Statistics) -> dict[str, object]:
    """Return the counts as a JSON document, with the players in seat order."""
    seats = zip(table.players, counts.wins, counts.throws, counts.reached, strict=True)
    uncounted = counts.games_without_faces
    return {
        "game": "gutsy",
        "goal": table.goal,
        "games": counts.games,
        "throws": sum(counts.faces),
        "faces": counts.faces,
        "winner_throws": counts.winner_throws,
        **({"games_without_faces": uncounted} if uncounted else {}),
        "players": [
            {"name": name, "strategy": str(word), "wins": wins, "throws": throws, "reached": banked}
            for (name, word), wins, throws, banked in seats
        ],
    }
