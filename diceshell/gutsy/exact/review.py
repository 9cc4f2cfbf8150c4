"""Looks back over a game of Gutsy: what each human's choices cost."""

from typing import NamedTuple

from diceshell.common.slow_work import Progress
from diceshell.gutsy.exact.answers import hint
from diceshell.gutsy.game import HOLD, GameInProgress
from diceshell.gutsy.strategies.kinds import HUMAN

_NEGLIGIBLE = 1e-9


class Mistake(NamedTuple):
    """A worse choice than the best, and the game just before it. `cost` is the chance given up."""

    game: GameInProgress
    played: str
    best: str
    cost: float

    @property
    def kind(self) -> str:
        """Which sort it is: `held` too early, or `threw` once too often."""
        return "held" if self.played == HOLD else "threw"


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
    return Mistake(position, played, best.action, cost)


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


class Account(NamedTuple):
    """How one of two players' chance to win, between perfect players, got from `start` to `now`."""

    start: float
    own_choices: float
    rivals_choices: float
    now: float

    @property
    def luck(self) -> float:
        """What the dice of both players added."""
        return self.now - self.start - self.own_choices - self.rivals_choices


def _chance(game: GameInProgress, seat: int, progress: Progress) -> float:
    """Return a seat's chance to win from here, if both players play their best."""
    if game.over:
        return float(game.turns[-1].seat == seat)
    goal = game.table.goal
    options = hint(*game.own_and_rival, min(game.points, goal), goal=goal, progress=progress)
    # A turn must begin with a throw.
    of_mover = options[0].value if game.faces else dict(options)["throw"]
    return of_mover if game.seat == seat else 1 - of_mover


def account_of(game: GameInProgress, seat: int, progress: Progress) -> Account:
    """Split what has happened to a seat's chance, in a game for two, into choices and luck."""
    costs = [0.0, 0.0]
    start = position = GameInProgress.start(game.table)
    for move in game.moves:
        if position.faces and (mistake := judge(position, move, progress)):
            costs[position.seat] += mistake.cost
        position = position.after(move)
    chances = _chance(start, seat, progress), _chance(game, seat, progress)
    return Account(chances[0], -costs[seat], costs[1 - seat], chances[1])
