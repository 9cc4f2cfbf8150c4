"""Dice that land a game on its limits, where `>` in place of `>=` makes a difference.

Each limit, the goal and the risk factor, must be met exactly, and missed by one.
"""

from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from diceshell.checker.gutsy.evidence import Evidence

_HIGHEST_RISK = 20
# A turn can end up to 5 over the risk factor: one short of it, and then a 6.
_MOST_OVER = 5
# A draw that is wasted before the first turn takes one of these, and the others lose a turn each.
_LOST_TURNS = [1] * 12


class Landings(NamedTuple):
    """Which limits some games have put to the test."""

    on_goal: bool
    short_of_goal: bool
    on_risk: bool
    short_of_risk: bool


def landings_in(evidence: Iterable[Evidence], goal: int) -> Landings:
    """Return which limits were met or just missed. A total of 1 cannot be, so it is not needed."""
    turns = [turn for piece in evidence for turn in piece.turns]
    totals = {total for turn in turns for total in turn.totals_after}
    with_risk = [(turn.printed.faces, turn.risk) for turn in turns if turn.risk]
    # How far each sum was from the risk factor, for as long as the turn had not been lost.
    gaps = {
        risk - points
        for faces, risk in with_risk
        for points in accumulate(face for face in faces if face != 1)
    }
    return Landings(
        on_goal=goal in totals or goal == 1,
        short_of_goal=goal - 1 in totals or goal <= 2,
        on_risk=0 in gaps,
        short_of_risk=1 in gaps,
    )


def _faces_adding_to(points: int) -> list[int]:
    """Return faces from 2 to 6 that add up to `points`, and that end on the highest of them."""
    sixes, rest = divmod(points, 6)
    if rest == 1:
        return [3, 4] + [6] * (sixes - 1)
    return [rest] * bool(rest) + [6] * sixes


def _turn_scores(total: int, risk: int) -> list[int]:
    """Return what to bank, turn by turn, to get exactly this total; nothing if that cannot be."""
    turns, spare = divmod(total, risk)
    if spare > _MOST_OVER * turns:
        return []
    # The spare points are shared out as evenly as they can be.
    each, larger = divmod(spare, turns or 1)
    return [risk + each + (turn < larger) for turn in range(turns)]


def _race_to(total: int, risk: int, players: int) -> list[int]:
    """Return the dice with which one player gets exactly this total, while the others throw 1s."""
    faces = list(_LOST_TURNS)
    for score in _turn_scores(total, risk):
        faces += _faces_adding_to(score) + [1] * (players - 1)
    return faces


def chosen_games(goal: int, players: int) -> tuple[int, list[list[int]]] | None:
    """Return a risk factor for every player, and the dice of games that land on each limit."""
    # Below 8, a turn might not end on a 6, and so might reach the risk factor a throw too early.
    for risk in range(_HIGHEST_RISK, 7, -1):
        if _turn_scores(goal, risk) and _turn_scores(goal - 1, risk):
            on_risk = [*_LOST_TURNS, *_faces_adding_to(risk - 1), 1, *_faces_adding_to(risk)]
            return risk, [_race_to(goal, risk, players), _race_to(goal - 1, risk, players), on_risk]
    return None
