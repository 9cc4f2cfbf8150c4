"""Exact answers about both Yahtzee games. NumPy is imported only when one is asked for."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from diceshell.common.errors import choose
from diceshell.common.numbers import check_count
from diceshell.common.progress import Progress, check_progress, no_progress
from diceshell.yahtzee.boxes import BOXES
from diceshell.yahtzee.card import JOKER_RULES, Position, checked_position
from diceshell.yahtzee.hands import Hand, check_dice, check_hand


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


def hand_hint(dice: Sequence[int], *, rerolls: int = 2, aim: Hand | str | None = None) -> HandHint:
    """Say which dice to roll again in the one-hand game.

    Args:
        dice: Five faces from 1 to 6.
        rerolls: How many rerolls are left, 1 or 2.
        aim: A hand to make or beat, such as "full-house". None aims for the highest mean rank.

    Returns:
        The rerolls, best first, and each final hand's chance after the best one.

    Raises:
        DiceError: If an argument is out of range.
    """
    from diceshell.yahtzee.hand_solver import rank_rerolls

    rerolls = check_count(rerolls, "the number of rerolls", 1, 2)
    ranked, chances = rank_rerolls(
        check_dice(dice), rerolls, None if aim is None else check_hand(aim)
    )
    options = (Option(f"reroll {letters}".strip(), value) for letters, value in ranked)
    return HandHint(tuple(options), dict(zip(Hand, chances, strict=True)))


def hand_odds() -> HandOdds:
    """Compute the chances of the one-hand game.

    Returns:
        Each hand's chance on the first roll and under best play, and the best mean rank.
    """
    from diceshell.yahtzee.hand_solver import best_value, first_roll_chances

    first_roll = dict(zip(Hand, first_roll_chances(), strict=True))
    return HandOdds(first_roll, {hand: best_value(hand) for hand in Hand}, best_value(None))


def optimal_mean(*, joker: str = "forced", progress: Progress = no_progress) -> float:
    """Compute the mean score of perfect play. The first call solves the game and caches it.

    Args:
        joker: "forced" or "free".
        progress: Called now and then with the steps done and the steps in all.

    Returns:
        The mean final score.

    Raises:
        DiceError: If the joker rule is unknown.
    """
    from diceshell.yahtzee.coach import points_to_come
    from diceshell.yahtzee.solver import solution

    check_progress(progress)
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
    progress: Progress = no_progress,
) -> tuple[Option, ...]:
    """Rank every legal move in a position of the scorecard game.

    Args:
        dice: Five faces from 1 to 6.
        rerolls: How many rerolls are left, from 0 to 2.
        open_boxes: The names of the boxes that are still empty.
        upper: The points in the upper boxes.
        bonus: Whether the yahtzee box holds 50.
        joker: "forced" or "free".
        progress: Called now and then with the steps done and the steps in all.

    Returns:
        The moves, best first, each with the mean points still to come, this turn's included.

    Raises:
        DiceError: If an argument is out of range, or no game can reach the position.
    """
    from diceshell.yahtzee.coach import rank_moves

    dice, position = check_dice(dice), checked_position(open_boxes, upper, bonus)
    rerolls = check_count(rerolls, "the number of rerolls", 0, 2)
    optimal_mean(joker=joker, progress=progress)
    moves = rank_moves("optimal", joker.lower(), position, dice, rerolls)
    return tuple(Option(str(move), value) for move, value in moves)
