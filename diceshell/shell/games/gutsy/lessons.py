"""Puts a Gutsy mistake into words: what was at stake, and where best play holds."""

from diceshell.gutsy.exact.review import Mistake
from diceshell.gutsy.strategies.kinds import OPTIMAL
from diceshell.shell.core.lessons import Lesson


def where_to_hold(best: str, own: int, rival: int, turn: int, goal: int) -> str:
    """Say, as the end of a sentence, at which sum best play holds. `best` is its move now."""
    needed = goal - own
    if turn >= needed:
        return "holding wins the game"
    stops = OPTIMAL.stop_table(goal)
    assert stops is not None
    if best == "hold":
        return f"best play first holds at {stops[own, rival, 0]}"
    stop = stops[own, rival, turn + 1]
    if stop >= needed:
        return f"best play throws on for the win, which takes {needed}"
    return f"best play throws on, and holds at {stop}"


def lesson_from(mistake: Mistake) -> Lesson:
    """Return a mistake as a person reads it."""
    game = mistake.game
    own, rival = game.own_and_rival
    rule = where_to_hold(mistake.best, own, rival, game.points, game.table.goal)
    return Lesson(
        position=game,
        place=f"Round {game.round}, {own} to {rival}, {game.points} at stake",
        played=mistake.played,
        best=mistake.best,
        cost=mistake.cost,
        kind=mistake.kind,
        why=f"With {game.points} at stake at {own} to {rival}, {rule}.",
    )
