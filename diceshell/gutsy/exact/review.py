"""Looks back over a game of Gutsy: what each human's choices cost."""

from typing import NamedTuple

from diceshell.common.slow_work import Progress
from diceshell.gutsy.exact.answers import hint
from diceshell.gutsy.game import HOLD, GameInProgress
from diceshell.gutsy.strategies.kinds import HUMAN

_NEGLIGIBLE = 1e-9


class Mistake(NamedTuple):
    """A worse choice than the best. `turn` is the sum in hand, and `cost` the chance given up."""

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
        # A plain minus sign would give the integer 0 for a game with no mistakes.
        return 0.0 - sum(mistake.cost for mistake in self.mistakes)


def judge(position: GameInProgress, move: str, progress: Progress) -> Mistake | None:
    """Return what was wrong with a human's move from this position, if anything."""
    goal = position.table.goal
    own, rival = position.own_and_rival
    # A human may throw on past any sum that `hint` accepts, but all that win are alike.
    best, other = hint(own, rival, min(position.points, goal), goal=goal, progress=progress)
    played = HOLD if move == HOLD else "throw"
    cost = best.value - other.value
    if played == best.action or cost <= _NEGLIGIBLE:
        return None
    round_number = len(position.turns) // len(position.totals) + 1
    return Mistake(round_number, own, rival, position.points, played, best.action, cost)


def review_game(game: GameInProgress, progress: Progress) -> list[Review]:
    """Review every human of a game, finished or not."""
    table = game.table
    mistakes: dict[int, list[Mistake]] = {
        seat: [] for seat, strategy in enumerate(table.strategies) if strategy == HUMAN
    }
    position = GameInProgress.start(table)
    for move in game.moves:
        if position.awaits_human:
            mistake = judge(position, move, progress)
            if mistake is not None:
                mistakes[position.seat].append(mistake)
        position = position.after(move)
    return [Review(table.names[seat], tuple(made)) for seat, made in mistakes.items()]
