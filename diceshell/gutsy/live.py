"""A Gutsy game that can rest between throws: for humans, real dice, undo and saves."""

from typing import NamedTuple

from diceshell.common.errors import DiceError, quoted
from diceshell.gutsy.rules import Turn, rival_total
from diceshell.gutsy.strategies import HUMAN, stopping_rule
from diceshell.gutsy.table import Table


class LiveGame(NamedTuple):
    """The finished turns, the totals they give, and the faces of the turn being played."""

    table: Table
    totals: tuple[int, ...]
    turns: tuple[Turn, ...] = ()
    faces: tuple[int, ...] = ()

    @classmethod
    def start(cls, table: Table) -> "LiveGame":
        """Return a game before its first throw."""
        return cls(table, (0,) * len(table.players))

    @property
    def seat(self) -> int:
        """Whose turn it is."""
        return len(self.turns) % len(self.totals)

    @property
    def over(self) -> bool:
        """Whether someone has won."""
        return bool(self.turns) and self.turns[-1].total >= self.table.goal

    @property
    def awaits_human(self) -> bool:
        """Whether a human must now throw or hold."""
        return bool(self.faces) and self.table.players[self.seat].strategy == HUMAN

    @property
    def standing(self) -> tuple[int, int]:
        """The totals of the player whose turn it is and of their rival."""
        return self.totals[self.seat], rival_total(self.totals, self.seat)

    @property
    def would_hold(self) -> bool:
        """Whether the automatic player whose turn it is stops here."""
        strategy = self.table.players[self.seat].strategy
        stops = stopping_rule(strategy, *self.standing, self.table.goal)
        return stops(sum(self.faces))

    def throw(self, face: int) -> "LiveGame":
        """Return the game after a throw that shows `face`."""
        thrown = self._replace(faces=(*self.faces, face))
        return thrown._end_turn(0) if face == 1 else thrown

    def hold(self) -> "LiveGame":
        """Return the game after the turn is banked."""
        return self._end_turn(sum(self.faces))

    def _end_turn(self, points: int) -> "LiveGame":
        """Score `points` and pass the die on."""
        totals = list(self.totals)
        totals[self.seat] += points
        turn = Turn(self.seat, self.faces, points, totals[self.seat])
        return LiveGame(self.table, tuple(totals), (*self.turns, turn))

    def moves(self) -> list[str]:
        """Write the game down: a digit for each throw, and `hold`."""
        moves = []
        for turn in self.turns:
            moves += [*map(str, turn.faces), *(["hold"] if turn.points else [])]
        return [*moves, *map(str, self.faces)]

    def after(self, move: str) -> "LiveGame":
        """Return the game after a move written by `moves`."""
        if move == "hold" and self.faces:
            return self.hold()
        if move in ("1", "2", "3", "4", "5", "6") and not self.over:
            return self.throw(int(move))
        raise DiceError(f"{quoted(move)} is not a legal move at its place in the game")
