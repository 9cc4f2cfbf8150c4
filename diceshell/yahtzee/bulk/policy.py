"""An automatic player's choices, for many positions and rolls at once.

This is `solver.coach` and `beginner` in NumPy.
"""

from functools import cache

import numpy as np

from diceshell.yahtzee import beginner
from diceshell.yahtzee.hands import kept_dice
from diceshell.yahtzee.solver import keeps, turn_values
from diceshell.yahtzee.solver.coach import future_values
from diceshell.yahtzee.solver.keeps import ALL_ROLLS, NOTHING_KEPT, Indices

# Each of five different dice is either kept or not.
_MOST_KEEPS = 2**5


@cache
def _keeps_of_rolls() -> Indices:
    """Return a table: table[:, roll] is the roll's keeps, in the order that breaks ties.

    Keeping all five comes first, and stands for scoring now. A roll with fewer than 32 different
    keeps repeats its last, which keeps nothing.
    """
    table = np.full((_MOST_KEEPS, len(ALL_ROLLS)), NOTHING_KEPT)
    for column, roll in enumerate(ALL_ROLLS):
        rows = list(keeps.reroll_letters(roll))
        table[: len(rows), column] = rows
    return table


@cache
def _beginners_keeps() -> Indices:
    """Return the keep that a beginner makes of each roll."""
    kept = (kept_dice(roll, beginner.letters_to_roll(roll)) for roll in ALL_ROLLS)
    return np.array([keeps.row_of(dice) for dice in kept])


class Policy:
    """Values one turn from each of `states`.

    Its methods answer many questions at once: the i-th is about `rolls[i]` in `states[columns[i]]`.
    """

    def __init__(self, states: Indices, strategy: str, joker: str) -> None:
        self._is_beginner = strategy == beginner.BEGINNER
        future = future_values(strategy, joker)
        self._by_outcome = turn_values.outcome_values(states, future)
        self._five_alike = turn_values.five_alike_values(self._by_outcome, states, joker)
        self._final = turn_values.best_box_values(self._by_outcome, self._five_alike)
        self._keep_values = keeps.keep_values(self._final)

    def choose_keeps(self, rolls: Indices, columns: Indices, rerolls: int) -> Indices:
        """Return the row of the dice to keep. A whole roll means that it is scored now."""
        if self._is_beginner:
            is_enough = self._final[rolls, columns] >= beginner.ENOUGH
            return np.where(is_enough, rolls, _beginners_keeps()[rolls])
        width = self._final.shape[1]
        choices = _keeps_of_rolls().take(rolls, axis=1)
        # `take` reads the table as one long row, where [keep, column] is keep * width + column.
        values = self._keep_values[rerolls - 1].take(choices * width + columns)
        # The first choice keeps all five, and so is worth what scoring now is.
        values[0] = self._final[rolls, columns]
        return choices[keeps.first_best(values), np.arange(len(rolls))]

    def choose_boxes(self, rolls: Indices, columns: Indices) -> Indices:
        """Return the box in which to score."""
        values = self._by_outcome[turn_values.OUTCOME.take(rolls, axis=1), columns]
        # Five of a kind may be a joker, so it has values of its own.
        faces = turn_values.ALIKE_FACE[rolls]
        alike = (faces >= 0).nonzero()[0]
        values[:, alike] = self._five_alike[:, faces[alike], columns[alike]]
        return keeps.first_best(values)
