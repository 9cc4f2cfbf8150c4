"""Strategies that users write, as a rule or as a Python function.

Either is asked once about every position. The answers become a table of stops, like that of
optimal play, so every engine plays them at the same speed.
"""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np

from diceshell.common.errors import DiceError, quoted
from diceshell.common.slow_work import Progress
from diceshell.gutsy.strategies.expression import Expression, Mask
from diceshell.gutsy.strategies.optimal import StopTable


class _AskedEverywhere(ABC):
    """Builds a table of stops for each goal, and keeps it."""

    def __init__(self, source: Any) -> None:
        self.source = source
        self._tables: dict[int, StopTable] = {}

    @abstractmethod
    def _holds(self, own: int, goal: int) -> Mask:
        """Say where it holds, by the rival's total and each sum from 2 up that does not win."""

    def __call__(self, goal: int, progress: Progress) -> StopTable:
        if goal not in self._tables:
            sums = np.arange(goal + 6, dtype=np.uint8)
            stops = np.empty((goal, goal, len(sums)), np.uint8)
            for own in range(goal):
                holds = np.tile(sums >= goal - own, (goal, 1))
                if goal - own > 2:
                    holds[:, 2 : goal - own] = self._holds(own, goal)
                stops[own] = np.minimum.accumulate(np.where(holds, sums, 255)[:, ::-1], axis=1)[
                    :, ::-1
                ]
                progress(own + 1, goal)
            self._tables[goal] = stops
        return self._tables[goal]


class Rule(_AskedEverywhere):
    """A rule over `turn`, `own`, `rival` and `goal`."""

    def __init__(self, text: str) -> None:
        self._expression = Expression(text)
        super().__init__(" ".join(text.split()))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rule) and bool(self.source == other.source)

    def __hash__(self) -> int:
        return hash(self.source)

    def _holds(self, own: int, goal: int) -> Mask:
        rivals, turns = np.ogrid[0.0:goal, 2.0 : goal - own]
        variables = {
            "turn": turns,
            "rival": rivals,
            "own": np.array(own, float),
            "goal": np.array(goal, float),
        }
        return self._expression.holds(variables, np.ones((goal, goal - own - 2), bool))


class Function(_AskedEverywhere):
    """A Python function of `own`, `rival` and `turn`. It may change, so each table asks afresh."""

    def __init__(self, function: Callable[[int, int, int], bool]) -> None:
        try:
            inspect.signature(function).bind(0, 0, 2)
        except (TypeError, ValueError):
            raise DiceError(
                "a strategy's function takes three numbers: own, rival and turn"
            ) from None
        super().__init__(function)

    def _holds(self, own: int, goal: int) -> Mask:
        turns = range(2, goal - own)
        answers = [self.source(own, rival, turn) for rival in range(goal) for turn in turns]
        if not set(map(type, answers)) <= {bool, np.bool_}:
            odd = next(answer for answer in answers if type(answer) not in (bool, np.bool_))
            raise DiceError(
                f"a strategy's function must return True or False, not {quoted(repr(odd))}"
            )
        return np.array(answers).reshape(goal, -1)
