"""Describes a human's mistakes in a table game, in the same form for every game.

A lesson is a move that was worse than the best one, together with the explanation. Its cost is how
much worse it was: the chance to win that was lost in Gutsy, or the mean points lost in the
scorecard game. The coach, `review`, `retry` and `records` all use lessons.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from diceshell.render.advice import one_decimal
from diceshell.shell.core.engine import GameInProgress

MOST_LESSONS = 3


class CostUnit(NamedTuple):
    """The unit in which a game's mistakes are measured, and how to format it.

    With `CostUnit("Chance to win", scale=100, sign="%")`, a cost of 0.031 is shown as "3.1%". With
    `CostUnit("Points", noun="points")`, a cost of 2.5 is "2.5" in a table and "2.5 points" in a
    sentence.

    Attributes:
        name: What is lost, for a heading.
        scale: What a cost is multiplied by before it is shown.
        sign: A symbol that always follows the number.
        noun: A word that follows the number in sentences only.
    """

    name: str
    scale: int = 1
    sign: str = ""
    noun: str = ""

    def figure(self, cost: float) -> str:
        """Format a cost for a table."""
        return f"{one_decimal(cost * self.scale)}{self.sign}"

    def text(self, cost: float) -> str:
        """Format a cost for a sentence."""
        return f"{self.figure(cost)} {self.noun}".strip()


class Lesson(NamedTuple):
    """A move that was worse than the best one, with the explanation.

    Attributes:
        position: The game just before the move.
        place: That position, described in a few words.
        played: The move that was made, as it would be typed.
        best: The best move, as it would be typed.
        cost: How much worse the move was than the best. The game's `CostUnit` formats it.
        kind: The kind of mistake, which is a key of `Session.habits`.
        why: A sentence that explains why the move was worse.
        aim: What the best move is trying to get, or "" if that is obvious.
        is_best_to_win: Whether the move gave up points to get the best chance of winning. If so, it
            does not count as a mistake.
    """

    position: GameInProgress
    place: str
    played: str
    best: str
    cost: float
    kind: str
    why: str
    aim: str = ""
    is_best_to_win: bool = False

    @property
    def advice(self) -> str:
        """The best move, followed by its aim in brackets if it has one."""
        return f"{self.best} ({self.aim})" if self.aim else self.best


def mistakes_among(lessons: Iterable[Lesson]) -> list[Lesson]:
    """Return the lessons that are real mistakes, the costliest first."""
    mistakes = (lesson for lesson in lessons if not lesson.is_best_to_win)
    return sorted(mistakes, key=lambda lesson: -lesson.cost)


def costs_by_kind(lessons: Sequence[Lesson]) -> dict[str, float]:
    """Return the total cost of each kind of mistake."""
    costs: defaultdict[str, float] = defaultdict(float)
    for mistake in mistakes_among(lessons):
        costs[mistake.kind] += mistake.cost
    return dict(costs)
