"""Exact answers about both Yahtzee games.

NumPy would slow the start, so the solver is imported only when an answer is asked for.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from diceshell.common.errors import DiceError, choose
from diceshell.common.limits import MAX_EXACT_BOXES, MAX_TARGET
from diceshell.common.numbers import check_count
from diceshell.common.slow_work import Progress, check_progress, no_progress
from diceshell.yahtzee.boxes import BOXES
from diceshell.yahtzee.card import HIGHEST_SCORE, JOKER_RULES, Position, checked_position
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
    from diceshell.yahtzee.solver.one_hand import rank_rerolls

    rerolls = check_count(rerolls, "the number of rerolls", 1, 2)
    dice = check_dice(dice)
    hand = None if aim is None else check_hand(aim)
    ranked, chances = rank_rerolls(dice, rerolls, hand)
    options = (Option(f"reroll {letters}".strip(), value) for letters, value in ranked)
    return HandHint(tuple(options), dict(zip(Hand, chances, strict=True)))


def hand_odds() -> HandOdds:
    """Compute the chances of the one-hand game.

    Returns:
        Each hand's chance on the first roll and under best play, and the best mean rank.
    """
    from diceshell.yahtzee.solver.one_hand import best_value, first_roll_chances

    first_roll = dict(zip(Hand, first_roll_chances(), strict=True))
    or_better = {hand: best_value(hand) for hand in Hand}
    return HandOdds(first_roll, or_better, mean_rank=best_value(None))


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
    from diceshell.yahtzee.solver.coach import points_to_come
    from diceshell.yahtzee.solver.for_mean import solution

    check_progress(progress)
    joker = choose("joker rule", joker, JOKER_RULES)
    solution(joker, progress)
    return points_to_come(joker, Position())


def check_exact(open_boxes: int) -> None:
    """Refuse to play for a goal while too many boxes are open."""
    if open_boxes > MAX_EXACT_BOXES:
        raise DiceError(
            f"that needs at most {MAX_EXACT_BOXES} open boxes, and {open_boxes} are open; "
            "until then, use plain hint"
        )


def scorecard_hint(
    dice: Sequence[int],
    *,
    rerolls: int = 2,
    open_boxes: Iterable[str] = BOXES,
    upper: int = 0,
    bonus: bool = False,
    joker: str = "forced",
    need: int | None = None,
    progress: Progress = no_progress,
) -> tuple[Option, ...]:
    """Rank every legal move in a position of the scorecard game.

    Args:
        dice: Five faces from 1 to 6.
        rerolls: How many rerolls are left, from 0 to 2.
        open_boxes: The names of the boxes that are still empty.
        upper: The points in the upper boxes.
        bonus: Whether the yahtzee box has 50.
        joker: "forced" or "free".
        need: The points still wanted, this turn's and any bonuses included. It allows at most
            seven open boxes.
        progress: Called now and then with the steps done and the steps in all.

    Returns:
        The moves, best first, each with the mean points still to come, this turn's included.
        With `need`, each has instead the best chance of making those points.

    Raises:
        DiceError: If an argument is out of range, or no game can reach the position.
    """
    from diceshell.yahtzee.solver.coach import rank_for_goal, rank_moves

    dice = check_dice(dice)
    position = checked_position(open_boxes, upper, bonus)
    rerolls = check_count(rerolls, "the number of rerolls", 0, 2)
    if need is not None:
        need = check_count(need, "the points needed", 0, MAX_TARGET)
        if need > 0:
            check_exact(len(position.open))
    # This checks the last two arguments, and shows progress if the game must first be solved.
    optimal_mean(joker=joker, progress=progress)
    if need is None:
        moves = rank_moves("optimal", joker.lower(), position, dice, rerolls)
    else:
        # A need of 3 pays 0, 0, 0, 1, so that the mean payoff is the chance of making it.
        payoff = [0.0] * min(need, HIGHEST_SCORE + 1) + [1.0]
        moves = rank_for_goal(payoff, joker.lower(), position, dice, rerolls, progress)
    return tuple(Option(str(move), value) for move, value in moves)
