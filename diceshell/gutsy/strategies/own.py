"""Strategies that users write, as a rule or as a Python function.

Either is asked once about every position. The answers become a table of stops, like that of
optimal play, so every engine plays them at the same speed.
"""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np

from diceshell.common.errors import DiceError, quoted
from diceshell.common.slow_work import Progress
from diceshell.gutsy.strategies.expression import Expression, Mask
from diceshell.gutsy.strategies.optimal import StopTable, next_stops

# The lowest sum that a turn can bank.
_LOWEST_SUM = 2


class _OwnStrategy(ABC):
    """Serves as a `Kind.stop_table`: it builds a table of stops for each goal, and keeps it."""

    def __init__(self) -> None:
        self._tables: dict[int, StopTable] = {}

    def __call__(self, goal: int, progress: Progress) -> StopTable:
        if goal not in self._tables:
            self._tables[goal] = self._build_table(goal, progress)
        return self._tables[goal]

    def _build_table(self, goal: int, progress: Progress) -> StopTable:
        """Ask about every position. A sum that wins is always banked, without asking."""
        sums = np.arange(goal + 6)
        next_stop = np.empty((goal, goal, len(sums)), np.uint8)
        for own in range(goal):
            needed = goal - own
            holds = np.tile(sums >= needed, (goal, 1))
            if needed > _LOWEST_SUM:
                holds[:, _LOWEST_SUM:needed] = self._holds(own, goal)
            next_stop[own] = next_stops(holds)
            progress(own + 1, goal)
        return next_stop

    @abstractmethod
    def _holds(self, own: int, goal: int) -> Mask:
        """Return a table: table[rival, turn - 2] says whether to hold a sum that does not win."""


class Rule(_OwnStrategy):
    """A rule over `turn`, `own`, `rival` and `goal`."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self._expression = Expression(text)
        self.text = self._expression.text

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rule) and self.text == other.text

    def __hash__(self) -> int:
        return hash(self.text)

    def _holds(self, own: int, goal: int) -> Mask:
        turns = np.arange(_LOWEST_SUM, goal - own, dtype=float)
        rivals = np.arange(goal, dtype=float)
        # NumPy combines a row of turns and a column of rivals into a whole table.
        variables = {
            "turn": turns[None, :],
            "rival": rivals[:, None],
            "own": np.array(own, float),
            "goal": np.array(goal, float),
        }
        everywhere = np.ones((len(rivals), len(turns)), bool)
        return self._expression.evaluate(variables, everywhere)


class Function(_OwnStrategy):
    """A Python function of `own`, `rival` and `turn`. It may change, so each table asks afresh."""

    def __init__(self, function: Callable[[int, int, int], bool]) -> None:
        super().__init__()
        try:
            inspect.signature(function).bind(0, 0, _LOWEST_SUM)
        except (TypeError, ValueError):
            raise DiceError(
                "a strategy's function takes three numbers: own, rival and turn"
            ) from None
        self._function = function

    def _holds(self, own: int, goal: int) -> Mask:
        turns = range(_LOWEST_SUM, goal - own)
        answers = [self._function(own, rival, turn) for rival in range(goal) for turn in turns]
        wrong_types = set(map(type, answers)) - {bool, np.bool_}
        if wrong_types:
            wrong = next(answer for answer in answers if type(answer) in wrong_types)
            raise DiceError(
                f"a strategy's function must return True or False, not {quoted(repr(wrong))}"
            )
        return np.array(answers).reshape(goal, len(turns))
