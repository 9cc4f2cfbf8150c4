"""Looks back over a game of Gutsy: what each human's choices cost."""

from typing import NamedTuple

from diceshell.common.slow_work import Progress
from diceshell.gutsy.exact.answers import hint
from diceshell.gutsy.game import HOLD, GameInProgress
from diceshell.gutsy.strategies.kinds import HUMAN

_NEGLIGIBLE = 1e-9


class Mistake(NamedTuple):
    """A choice that lost winning chances."""

    round: int
    own: int
    rival: int
    turn: int
    played: str
    best: str
    cost: float


class Review(NamedTuple):
    """One human's game."""

    name: str
    mistakes: tuple[Mistake, ...]

    @property
    def choices(self) -> float:
        """The winning chances that the choices gained: never above 0."""
        return 0.0 - sum(mistake.cost for mistake in self.mistakes)


def review_game(game: GameInProgress, progress: Progress) -> list[Review]:
    """Review every human of a game, finished or not."""
    table = game.table
    mistakes: dict[int, list[Mistake]] = {
        seat: [] for seat, strategy in enumerate(table.strategies) if strategy == HUMAN
    }
    position = GameInProgress.start(table)
    for move in game.moves:
        if position.awaits_human:
            facts = (*position.own_and_rival, position.points)
            best, other = hint(
                *facts[:2], min(facts[2], table.goal), goal=table.goal, progress=progress
            )
            cost = best.value - other.value
            if (move == HOLD) != (best.action == HOLD) and cost > _NEGLIGIBLE:
                number = len(position.turns) // len(table.players) + 1
                mistakes[position.seat].append(
                    Mistake(number, *facts, other.action, best.action, cost)
                )
        position = position.after(move)
    return [Review(table.names[seat], tuple(made)) for seat, made in mistakes.items()]
