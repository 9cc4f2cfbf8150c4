"""The rules of Gutsy, one throw at a time. Every faster method is tested against this."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle
from typing import NamedTuple

from diceshell.common.errors import DiceError
from diceshell.dice import GameDice, checked_game_dice
from diceshell.gutsy.strategies.kinds import StoppingRule
from diceshell.gutsy.table import Table, check_automatic


class Turn(NamedTuple):
    """A finished turn: `points` is 0 if a 1 fell, and `total` includes them."""

    seat: int
    faces: tuple[int, ...]
    points: int
    total: int


def throw_turn(faces: Iterable[int], stops: StoppingRule) -> tuple[tuple[int, ...], int]:
    """Throw until a 1 falls or the player stops; return the throws and their points."""
    thrown = []
    points = 0
    for face in faces:
        thrown.append(face)
        if face == 1:
            return tuple(thrown), 0
        points += face
        if stops(points):
            return tuple(thrown), points
    raise DiceError("the dice ran out before the turn ended")


def rival_total(totals: Sequence[int], seat: int) -> int:
    """Return the total of the leading other player, or 0 when alone."""
    return max((*totals[:seat], *totals[seat + 1 :]), default=0)


def play_turn(table: Table, totals: Sequence[int], seat: int, faces: Iterable[int]) -> Turn:
    """Play the turn of an automatic player.

    A player on 30 with a risk factor of 10, given the faces 4, 6 and 5, throws the first two and
    banks, for a total of 40.

    Args:
        table: The players and the goal.
        totals: Each seat's banked total before the turn. It is not changed.
        seat: Whose turn it is, counted from 0.
        faces: The faces that the die will show, in order. Only those needed are used.
    """
    strategy = table.players[seat].strategy
    rival = 0 if strategy.ignores_rivals else rival_total(totals, seat)
    thrown, points = throw_turn(faces, strategy.stopping_rule(totals[seat], rival, table.goal))
    return Turn(seat, thrown, points, totals[seat] + points)


def play_game(table: Table, dice: Iterable[int] | GameDice) -> Iterator[Turn]:
    """Play one game of Gutsy, turn by turn.

    Args:
        table: The players, who must all be automatic.
        dice: From `dice.seeded_game`, or a list of the faces to throw.

    Returns:
        An iterator of the turns. The last one is the winner's.

    Raises:
        DiceError: If a human is seated, or the dice run out.
    """
    check_automatic(table)
    return play_turns(table, checked_game_dice(dice))


def play_turns(table: Table, dice: GameDice) -> Iterator[Turn]:
    """Yield the turns of a game as they are played. The last one is the winner's."""
    totals = [0] * len(table.players)
    for seat, faces in zip(cycle(range(len(totals))), dice):
        turn = play_turn(table, totals, seat, faces)
        yield turn
        if turn.total >= table.goal:
            return
        totals[seat] = turn.total
