"""Formats Gutsy games as text, in the standard or the classic style.

People compare their own programs' output with this text, so every character matters. docs/gutsy.md
describes the two styles, and the P figures (the share of throws that showed each face) and A
figures (average numbers of throws).

What a bulk run prints too is described as pieces, which `render/pieces.py` explains. For such a
run, `bulk_text.py` gives those methods an array in place of each number.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache

from diceshell.common.names import alphabetical_seats
from diceshell.dice import FACES
from diceshell.gutsy.game import GameInProgress
from diceshell.gutsy.rules import Turn
from diceshell.gutsy.statistics import Statistics, summarise
from diceshell.gutsy.table import Table
from diceshell.render.layout import columns
from diceshell.render.pieces import Piece, piece, text_of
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
NO_TURN = -1
"""Stands for the points of a player who missed the last round, since another had already won."""
_POINTS, _TOTAL, _WON = "Turn Points", "Total", "Times Won"


@lru_cache(maxsize=2**14)
def spaced(faces: tuple[int, ...]) -> str:
    """Write faces with a space before each. It is cached, as a few thousand turns recur."""
    return "".join([f" {face}" for face in faces])


@lru_cache(maxsize=2**15)
def _share_line(face: int, count: int, throws: int) -> str:
    """Return a line such as `P(1): 0.1519`."""
    share = f"{count / throws:.4f}" if throws else "n/a"
    return f"P({face}): {share}\n"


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
    def _row_starts(self) -> list[str]:
        """The first two columns of each table: its heading, and then each seat's row."""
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

    def _cell(self, value: object, width: int) -> str:
        """Format a cell that follows `_row_starts`, to go under a heading so many letters long."""
        return f" {value}" if self._classic else "  " + str(value).rjust(width)

    def _player_line(self, seat: int, throws: int, reached: int) -> str:
        """Return a line such as `AMY - A(20) = 17.0000`."""
        average = self._average(throws, reached)
        return f"{self.names[seat]} {self._dash} A({self._words[seat]}) = {average}\n"

    def _goal_line(self, throws: int, games: int) -> str:
        """Return a line such as `A(101) = 45.0000`."""
        return f"A({self.table.goal}) = {self._average(throws, games)}\n"

    def _figures(self, counts: Statistics, seats: Sequence[int]) -> list[Piece]:
        """Describe the lines of P and A figures, with the players in the order of `seats`."""
        throws = sum(counts.faces)
        return [
            *(piece(_share_line, face, counts.faces[face - 1], throws) for face in FACES),
            *(piece(self._player_line, at, counts.throws[at], counts.reached[at]) for at in seats),
            piece(self._goal_line, counts.winner_throws, counts.games_with_faces),
        ]

    def _wins_heading(self, digits: int) -> str:
        """Return the top of the table of wins, whose highest number has so many digits."""
        return f"Final Table\n{self._row_starts[0]}{self._cell(_WON, digits)}\n"

    def _wins_row(self, seat: int, wins: int, digits: int) -> str:
        return f"{self._row_starts[seat + 1]}{self._cell(wins, max(len(_WON), digits))}\n"

    def _wins(self, wins: Sequence[int], digits: object, seats: Sequence[int]) -> list[Piece]:
        """Describe the table of wins, with the players in the order of `seats`."""
        rows = [piece(self._wins_row, seat, wins[seat], digits) for seat in seats]
        return [piece(self._wins_heading, digits), *rows]

    def turn(self) -> str:
        """Return the line for the latest finished turn."""
        turn = self.game.turns[-1]
        if turn.faces:
            return self.turn_line(turn)
        start = self.turn_start(turn.seat)
        return f"{start} no faces ={turn.points}. Accumulated total={turn.total}.\n"

    def turn_start(self, seat: int) -> str:
        """Return the part of a turn's line that comes before its faces."""
        return self._turn_starts[seat]

    def turn_end(self, points: int, total: int, throws: int) -> str:
        """Return the part of a turn's line that comes after its faces."""
        return f" ={points}. Accumulated total={total}. Throws={throws}\n"

    def turn_line(self, turn: Turn) -> str:
        """Return a line such as `AMY's turn: 6 5 =11. Accumulated total=11. Throws=2`."""
        seat, faces, points, total = turn
        return self.turn_start(seat) + spaced(faces) + self.turn_end(points, total, len(faces))

    def round(self) -> str:
        """Return the table of scores if the latest turn ended a round, and otherwise ""."""
        return self.round_table(self.game.turns[-len(self.names) :])

    def _round_row(self, seat: int, points: int, total: int) -> str:
        """Return a row of the table of scores. The first seat's comes with the heading."""
        shown = "-" if points == NO_TURN else points
        cells = self._cell(shown, len(_POINTS)) + self._cell(total, len(_TOTAL))
        row = f"{self._row_starts[seat + 1]}{cells}\n"
        if seat > 0:
            return row
        headings = self._cell(_POINTS, 0) + self._cell(_TOTAL, 0)
        return f"{self.gap}{self._row_starts[0]}{headings}\n{row}"

    def _gap_unless(self, is_left_out: bool) -> str:
        return "" if is_left_out else self.gap

    def round_pieces(
        self, points: Sequence[object], totals: Sequence[object], is_won: object
    ) -> list[Piece]:
        """Describe the table of scores after a round, from each seat's points and total."""
        rows = [piece(self._round_row, seat, points[seat], totals[seat]) for seat in self._seats]
        return [*rows, piece(self._gap_unless, is_won)]

    def round_table(self, recent: Sequence[Turn]) -> str:
        """Return the table of scores if the last turn in `recent` ended a round, and otherwise "".

        `recent` holds the latest turn of each player who has had one, oldest first. A winning turn
        ends the round early, and the players who missed their turn are shown with `-`.
        """
        last = recent[-1]
        is_won = last.total >= self.table.goal
        if not is_won and last.seat != self._seats[-1]:
            return ""
        points = [NO_TURN for _ in self._seats]
        totals = [0 for _ in self._seats]
        for turn in recent:
            totals[turn.seat] = turn.total
            if turn.seat <= last.seat:
                points[turn.seat] = turn.points
        return text_of(self.round_pieces(points, totals, is_won))

    def ending(self) -> str:
        """Return the result of the game that has just ended."""
        return self.result(summarise(self.table, self.game.turns).statistics, self._pooled)

    def _winner_lines(self, seat: int, number: int) -> str:
        """Return the lines that name a game's winner, and head its statistics."""
        return (
            f"{self.gap}***** Winner: {self.names[seat]} *****\n"
            f"Game {number} {self._dash} Statistics\n"
        )

    def result_pieces(self, game: Statistics, pooled: Statistics, digits: object) -> list[Piece]:
        """Describe a game's winner and statistics, followed by the wins so far from `pooled`.

        The highest of those wins has so many `digits`.
        """
        winner = sum(seat * won for seat, won in enumerate(game.wins))
        return [
            piece(self._winner_lines, winner, pooled.games),
            *self._figures(game, self._seats),
            piece(self._gap_unless, False),
            *self._wins(pooled.wins, digits, self._seats),
        ]

    def result(self, game: Statistics, pooled: Statistics) -> str:
        """Return the text of `result_pieces`."""
        return text_of(self.result_pieces(game, pooled, len(str(max(pooled.wins)))))

    def final(self) -> str:
        """Return the final table and the final statistics, with players in alphabetical order."""
        pooled = self._pooled
        seats = alphabetical_seats(self.table.names)
        wins = self._wins(pooled.wins, len(str(max(pooled.wins))), seats)
        return (
            f"{text_of(wins)}{self.gap}"
            f"Final Statistics for {pooled.games} Games\n{text_of(self._figures(pooled, seats))}"
        )

    def choice(self) -> str:
        """Return the line that shows a human their turn so far and asks "Throw or hold?"."""
        game = self.game
        return (
            f"{self.names[game.seat]} throws {game.faces[-1]}. "
            f"Turn so far:{spaced(tuple(game.faces))} ={game.points}. Throw or hold?\n"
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
