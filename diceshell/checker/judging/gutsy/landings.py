"""Chooses dice that test a program at its boundaries, where `>` in place of `>=` shows up.

There are two limits: the goal and the risk factor. To test a limit, play must *land* exactly on it,
and also exactly one short of it. With a goal of 101, a total of 101 must win and a total of 100
must not.
"""

from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from diceshell.checker.judging.gutsy.evidence import Evidence

_HIGHEST_RISK = 20
# A turn can end up to 5 over the risk factor: one short of it, and then a 6.
_MOST_OVER = 5
# Chosen dice start with these 1s, in case the program draws random numbers before its first turn.
# Such a draw uses up a 1. Each 1 that is left only loses a turn, which changes no total.
_LOST_TURNS = [1] * 12


class Landings(NamedTuple):
    """Which of the four boundary cases occurred in a set of games.

    Attributes:
        on_goal: A total was exactly the goal.
        short_of_goal: A total was one less than the goal.
        on_risk: A turn's running sum was exactly the player's risk factor.
        short_of_risk: A turn's running sum was one less than the risk factor.
    """

    on_goal: bool
    short_of_goal: bool
    on_risk: bool
    short_of_risk: bool


def landings_in(evidence: Iterable[Evidence], goal: int) -> Landings:
    """Return which boundary cases occur in the evidence.

    A total of 1 is impossible, so a case that would need it counts as covered.
    """
    turns = [turn for piece in evidence for turn in piece.turns]
    totals = {total for turn in turns for total in turn.totals_after}
    with_risk = [(turn.printed.faces, turn.risk) for turn in turns if turn.risk]
    # How far each running sum was below the risk factor. A 1 adds nothing to the sum.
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
    """Return faces from 2 to 6 that add up to `points`, with the highest last.

    20 gives `[2, 6, 6, 6]`. 19 gives `[3, 4, 6, 6]`, because a 1 would end the turn.
    """
    sixes, rest = divmod(points, 6)
    if rest == 1:
        return [3, 4] + [6] * (sixes - 1)
    return [rest] * bool(rest) + [6] * sixes


def _turn_scores(total: int, risk: int) -> list[int]:
    """Return turn scores that add up to exactly `total`, or an empty list if there are none.

    Each score must be from `risk` to `risk + 5`, since a player stops on reaching the risk factor.
    A total of 101 with a risk factor of 20 gives `[21, 20, 20, 20, 20]`.
    """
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
    """Choose a risk factor and dice for three games that cover all four boundary cases.

    The first game lands on the goal, and the second lands one short of it. The third has a sum one
    short of the risk factor, and then a sum exactly on it.

    Returns:
        The risk factor to give every player, and the opening faces of each game. None if no risk
        factor from 8 to 20 can reach both totals.
    """
    # Below 8, a turn might not end on a 6, and so might reach the risk factor a throw too early.
    for risk in range(_HIGHEST_RISK, 7, -1):
        if _turn_scores(goal, risk) and _turn_scores(goal - 1, risk):
            on_risk = [*_LOST_TURNS, *_faces_adding_to(risk - 1), 1, *_faces_adding_to(risk)]
            return risk, [_race_to(goal, risk, players), _race_to(goal - 1, risk, players), on_risk]
    return None
