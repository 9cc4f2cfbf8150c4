"""Best play in the one-hand game, for the highest mean rank or for a given hand or better."""

import numpy as np

from diceshell.yahtzee.hands import Dice, Hand, best_hand
from diceshell.yahtzee.solver import keeps
from diceshell.yahtzee.solver.keeps import ROLLS, ROW, Values


def _final_hands() -> Values:
    """Return a 1 for each roll (rows) under the hand that it makes (columns)."""
    return np.eye(len(Hand))[[best_hand(roll) for roll in ROLLS]]


def _final_values(aim: Hand | None) -> Values:
    """Return what each final roll is worth: its rank, or 1 if it reaches `aim`."""
    ranks = np.array([[best_hand(roll)] for roll in ROLLS], float)
    return ranks if aim is None else (ranks >= aim).astype(float)


def _ranked_keeps(dice: Dice, values: Values) -> list[tuple[int, float]]:
    """Rank the rows of the keeps that these dice allow."""
    return keeps.ranked([(row, values[row, 0]) for row in keeps.rerolls(dice)])


def rank_rerolls(
    dice: Dice, rerolls: int, aim: Hand | None
) -> tuple[list[tuple[str, float]], list[float]]:
    """Return the rerolls best first, and each final hand's chance after the best one."""
    values = keeps.keep_values(_final_values(aim))
    chances = keeps.average_rolls(_final_hands())
    if rerolls == 2:
        last_keeps = [_ranked_keeps(roll, values[0])[0][0] for roll in ROLLS]
        chances = keeps.average_rolls(chances[last_keeps])
    options = _ranked_keeps(dice, values[rerolls - 1])
    letters = keeps.rerolls(dice)
    return [(letters[row], value) for row, value in options], chances[options[0][0]].tolist()


def first_roll_chances() -> list[float]:
    """Return each hand's chance on the first roll."""
    return list(map(float, keeps.average_rolls(_final_hands())[ROW[()]]))


def best_value(aim: Hand | None) -> float:
    """Return the best chance of `aim` or better in three rolls, or the best mean rank."""
    return float(keeps.opening_value(_final_values(aim))[0])
