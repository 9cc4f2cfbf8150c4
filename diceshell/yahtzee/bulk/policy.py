"""An automatic player's choices, for many positions and rolls at once. This is `coach` in NumPy."""

from functools import cache

import numpy as np

from diceshell.yahtzee.solver import keeps, turn_values
from diceshell.yahtzee.solver.keeps import ROLLS, ROW, Indices, Values


@cache
def _keeps_of_rolls() -> Indices:
    """Return each roll's keeps (a column a roll) in the order that breaks ties.

    Keeping all five comes first, and stands for scoring now.
    """
    rows = [list(keeps.rerolls(roll)) for roll in ROLLS]
    return np.array([(kept + [ROW[()]] * 32)[:32] for kept in rows]).T.copy()


class Policy:
    """Values one turn from each of `states`. Its methods take rolls, and places in `states`."""

    def __init__(self, states: Indices, future: Values, joker: str) -> None:
        self._by_outcome = turn_values.outcome_values(states, future)
        self._five_alike = turn_values.five_alike_values(self._by_outcome, states, joker)
        self._final = turn_values.best_box_values(self._by_outcome, self._five_alike)
        self._keep_values = keeps.keep_values(self._final)

    def keeps(self, rolls: Indices, columns: Indices, rerolls: int) -> Indices:
        """Return the row of the dice to keep. A whole roll means that it is scored now."""
        width = self._final.shape[1]
        choices = _keeps_of_rolls().take(rolls, axis=1)
        values = self._keep_values[rerolls - 1].take(choices * width + columns)
        values[0] = self._final[rolls, columns]
        return choices[keeps.first_best(values), np.arange(len(rolls))]

    def boxes(self, rolls: Indices, columns: Indices) -> Indices:
        """Return the box in which to score."""
        values = self._by_outcome[turn_values.OUTCOME.take(rolls, axis=1), columns]
        faces = turn_values.ALIKE_FACE[rolls]
        alike = (faces >= 0).nonzero()[0]
        values[:, alike] = self._five_alike[:, faces[alike], columns[alike]]
        return keeps.first_best(values)
