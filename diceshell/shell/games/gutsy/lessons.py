"""Explains a Gutsy mistake: what was at stake, and at which sum best play holds."""

from diceshell.gutsy.exact.review import Mistake
from diceshell.gutsy.strategies.kinds import OPTIMAL
from diceshell.shell.core.lessons import Lesson


def where_to_hold(best: str, own: int, rival: int, turn: int, goal: int) -> str:
    """Return a clause that says at which sum best play holds.

    An example is "best play throws on, and holds at 21", for a turn of 10 at the start of a game.

    Args:
        best: The best move in this position: "throw" or "hold".
        own: The player's banked total.
        rival: The leading rival's total.
        turn: The sum of the turn so far.
        goal: The total that wins.
    """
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
    """Convert a mistake found by the engine into a `Lesson`, the wording that the user sees."""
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
