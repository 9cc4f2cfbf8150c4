"""Best play in the one-hand game, for the highest mean rank or for a given hand or better."""

from functools import cache

import numpy as np

from diceshell.yahtzee.hands import Dice, Hand, best_hand
from diceshell.yahtzee.solver import keeps
from diceshell.yahtzee.solver.keeps import ALL_ROLLS, NOTHING_KEPT, Values


@cache
def _final_hands() -> Values:
    """Return a table: table[roll, hand] is 1 if the roll makes that hand, and otherwise 0."""
    return np.eye(len(Hand))[[best_hand(roll) for roll in ALL_ROLLS]]


def _final_values(aim: Hand | None) -> Values:
    """Return what each final roll is worth: its rank, or 1 if it reaches `aim`."""
    ranks: Values = _final_hands().argmax(axis=1, keepdims=True).astype(float)
    return ranks if aim is None else (ranks >= aim).astype(float)


def _ranked_keeps(dice: Dice, values: Values) -> list[tuple[int, float]]:
    """Rank the rows of the keeps that these dice allow."""
    return keeps.ranked([(row, values[row, 0]) for row in keeps.reroll_letters(dice)])


def _best_keep(dice: Dice, values: Values) -> int:
    """Return the row of the best keep that these dice allow."""
    row, _ = _ranked_keeps(dice, values)[0]
    return row


@cache
def _outlook(rerolls: int, aim: Hand | None) -> tuple[Values, Values]:
    """Return each keep's value, and a table of the chance that each keep ends in each hand."""
    one_left, two_left = keeps.keep_values(_final_values(aim))
    chances = keeps.average_rolls(_final_hands())
    if rerolls == 1:
        return one_left, chances
    # After the first reroll, each roll has the chances of the keep that is then best.
    last_keeps = [_best_keep(roll, one_left) for roll in ALL_ROLLS]
    return two_left, keeps.average_rolls(chances[last_keeps])


def rank_rerolls(
    dice: Dice, rerolls: int, aim: Hand | None
) -> tuple[list[tuple[str, float]], list[float]]:
    """Return the rerolls best first, and each final hand's chance after the best one."""
    values, chances = _outlook(rerolls, aim)
    ranked = _ranked_keeps(dice, values)
    letters = keeps.reroll_letters(dice)
    best_row, _ = ranked[0]
    return [(letters[row], value) for row, value in ranked], chances[best_row].tolist()


def first_roll_chances() -> list[float]:
    """Return each hand's chance on the first roll."""
    return list(map(float, keeps.average_rolls(_final_hands())[NOTHING_KEPT]))


def best_value(aim: Hand | None) -> float:
    """Return the best chance of `aim` or better in three rolls, or the best mean rank."""
    return float(keeps.opening_value(_final_values(aim))[0])
