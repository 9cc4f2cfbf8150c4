"""Exact answers about both Yahtzee games. NumPy is imported only when one is asked for."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from diceshell.common.errors import choose
from diceshell.common.numbers import check_count
from diceshell.common.work import Progress, unwatched
from diceshell.yahtzee.boxes import BOXES
from diceshell.yahtzee.card import JOKER_RULES, Position, checked_position
from diceshell.yahtzee.hands import Hand, check_dice


class Option(NamedTuple):
    """A move, as the command to type, and its value."""

    action: str
    value: float


class HandHint(NamedTuple):
    """The rerolls, best first, and each final hand's chance after the best one."""

    options: tuple[Option, ...]
    chances: dict[Hand, float]


class HandOdds(NamedTuple):
    """Each hand's chance on the first roll, and the best chance of it or better in three."""

    first_roll: dict[Hand, float]
    or_better: dict[Hand, float]
    mean_rank: float


def hand_hint(dice: Sequence[int], *, rerolls: int = 2, aim: Hand | None = None) -> HandHint:
    """Rank the rerolls by the mean final rank, or by the chance of `aim` or better."""
    from diceshell.yahtzee.hand_solver import rank_rerolls

    rerolls = check_count(rerolls, "the number of rerolls", 1, 2)
    ranked, chances = rank_rerolls(check_dice(dice), rerolls, aim)
    options = (Option(f"reroll {letters}".strip(), value) for letters, value in ranked)
    return HandHint(tuple(options), dict(zip(Hand, chances, strict=True)))


def hand_odds() -> HandOdds:
    """Return the chances of the one-hand game."""
    from diceshell.yahtzee.hand_solver import best_value, first_roll_chances

    first_roll = dict(zip(Hand, first_roll_chances(), strict=True))
    return HandOdds(first_roll, {hand: best_value(hand) for hand in Hand}, best_value(None))


def optimal_mean(*, joker: str = "forced", progress: Progress = unwatched) -> float:
    """Return the mean score of perfect play, solving the game if it is not cached."""
    from diceshell.yahtzee.coach import points_to_come
    from diceshell.yahtzee.solver import solution

    joker = choose("joker rule", joker, JOKER_RULES)
    solution(joker, progress)
    return points_to_come(joker, Position())


def scorecard_hint(
    dice: Sequence[int],
    *,
    rerolls: int = 2,
    open_boxes: Iterable[str] = BOXES,
    upper: int = 0,
    bonus: bool = False,
    joker: str = "forced",
    progress: Progress = unwatched,
) -> tuple[Option, ...]:
    """Rank every legal move by the mean points still to come, this turn's included."""
    from diceshell.yahtzee.coach import rank_moves

    dice, position = check_dice(dice), checked_position(open_boxes, upper, bonus)
    rerolls = check_count(rerolls, "the number of rerolls", 0, 2)
    optimal_mean(joker=joker, progress=progress)
    moves = rank_moves("optimal", joker.lower(), position, dice, rerolls)
    return tuple(Option(str(move), value) for move, value in moves)
