"""A Gutsy game, a move at a time: for humans, real dice, undo and saves."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from diceshell.common.errors import DiceError, quoted
from diceshell.common.history import History
from diceshell.gutsy.rules import Turn, rival_total
from diceshell.gutsy.strategies.kinds import HUMAN
from diceshell.gutsy.table import Table

HOLD = "hold"
BANK = "bank:"
"""Starts the move of a human who gives only a turn's total, such as `bank:23`. No turn banks 1."""
_BANKED = re.compile(rf"{BANK}(?!1$)(0|[1-9][0-9]{{0,3}})")


class GameInProgress(NamedTuple):
    """The moves so far, the turns and totals that they make, and the turn being played.

    Attributes:
        table: The players and the goal.
        totals: The points banked, by seat.
        moves: Every move of the game, as `after` takes them.
        turns: The finished turns.
        faces: The throws of the turn being played.
        points: Their sum, which is not yet banked.
    """

    table: Table
    totals: tuple[int, ...]
    moves: History[str] = History()
    turns: History[Turn] = History()
    faces: History[int] = History()
    points: int = 0

    @classmethod
    def start(cls, table: Table) -> "GameInProgress":
        """Return a game before its first throw."""
        return cls(table, (0,) * len(table.players))

    @property
    def seat(self) -> int:
        """Whose turn it is."""
        return len(self.turns) % len(self.totals)

    @property
    def round(self) -> int:
        """The round being played, counted from 1."""
        return len(self.turns) // len(self.totals) + 1

    @property
    def thrown(self) -> int:
        """How many dice this turn has thrown."""
        return len(self.faces)

    @property
    def over(self) -> bool:
        """Whether someone has won."""
        return bool(self.turns) and self.turns[-1].total >= self.table.goal

    @property
    def awaits_human(self) -> bool:
        """Whether a human must now throw or hold."""
        return bool(self.faces) and self.table.players[self.seat].strategy == HUMAN

    @property
    def lacks_faces(self) -> bool:
        """Whether any turn was given by its total alone."""
        return any(not turn.faces for turn in self.turns)

    @property
    def may_bank_total(self) -> bool:
        """Whether a human's turn is about to start, and so may be given by its total alone."""
        is_human = self.table.players[self.seat].strategy == HUMAN
        return is_human and not self.faces and not self.over

    @property
    def own_and_rival(self) -> tuple[int, int]:
        """The totals of the player whose turn it is and of their rival."""
        return self.totals[self.seat], rival_total(self.totals, self.seat)

    @property
    def would_hold(self) -> bool:
        """Whether the automatic player whose turn it is stops here."""
        strategy = self.table.players[self.seat].strategy
        own, rival = self.own_and_rival
        stops = strategy.stopping_rule(own, rival, self.table.goal)
        return bool(self.faces) and stops(self.points)

    def after(self, move: str) -> "GameInProgress":
        """Return the game after a move, which is a face, `hold`, or `bank:` and a total."""
        if move.startswith(BANK) and self.may_bank_total and (banked := _BANKED.fullmatch(move)):
            return self._replace(moves=self.moves.plus(move))._end_turn(int(banked[1]))
        if move == HOLD and self.faces:
            held = self._replace(moves=self.moves.plus(move))
            return held._end_turn(self.points)
        if move not in ("1", "2", "3", "4", "5", "6") or self.over:
            raise DiceError(f"{quoted(move)} is not a legal move at its place in the game")
        face = int(move)
        thrown = self._replace(
            moves=self.moves.plus(move), faces=self.faces.plus(face), points=self.points + face
        )
        return thrown._end_turn(0) if face == 1 else thrown

    def _end_turn(self, points: int) -> "GameInProgress":
        """Score `points` and pass the die on."""
        totals = list(self.totals)
        totals[self.seat] += points
        turn = Turn(self.seat, tuple(self.faces), points, totals[self.seat])
        return GameInProgress(self.table, tuple(totals), self.moves, self.turns.plus(turn))


def game_of_turns(table: Table, turns: Iterable[Turn]) -> GameInProgress:
    """Return the game that these turns make."""
    game = GameInProgress.start(table)
    for turn in turns:
        for face in turn.faces:
            game = game.after(str(face))
        if turn.points:
            game = game.after(HOLD)
    return game
