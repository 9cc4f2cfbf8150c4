"""A human's mistake in a table game, in the words in which a person reads it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from diceshell.render.advice import one_decimal
from diceshell.shell.core.engine import GameInProgress

MOST_LESSONS = 3


class CostUnit(NamedTuple):
    """What a game's mistakes cost.

    Attributes:
        name: What is lost, for a heading.
        scale: Turns a cost into the figure that is shown.
        sign: Stands after that figure everywhere.
        noun: Follows those in a sentence.
    """

    name: str
    scale: int = 1
    sign: str = ""
    noun: str = ""

    def figure(self, cost: float) -> str:
        """Write a cost for a table."""
        return f"{one_decimal(cost * self.scale)}{self.sign}"

    def text(self, cost: float) -> str:
        """Write a cost for a sentence."""
        return f"{self.figure(cost)} {self.noun}".strip()


class Lesson(NamedTuple):
    """A move that cost something.

    Attributes:
        position: The game just before it.
        place: That position in a few words.
        played: The move as it is typed. So is `best`.
        kind: One of its game's `habits`.
        why: What made it worse, in a sentence.
        aim: What the best move is for, if that needs saying.
        is_best_to_win: Whether it gave up points for the best chance to win. Then it is no mistake.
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
        """The best move, with its aim."""
        return f"{self.best} ({self.aim})" if self.aim else self.best


def mistakes_among(lessons: Iterable[Lesson]) -> list[Lesson]:
    """Return the lessons that are real mistakes, the costliest first."""
    mistakes = (lesson for lesson in lessons if not lesson.is_best_to_win)
    return sorted(mistakes, key=lambda lesson: -lesson.cost)


def costs_by_kind(lessons: Sequence[Lesson]) -> dict[str, float]:
    """Return what each kind of mistake cost in all."""
    costs: defaultdict[str, float] = defaultdict(float)
    for mistake in mistakes_among(lessons):
        costs[mistake.kind] += mistake.cost
    return dict(costs)
