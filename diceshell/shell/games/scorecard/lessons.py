"""Explains a scorecard mistake: where it was made, and why it cost what it did.

A mistake's cost is the mean number of points lost compared with the best move. It has two parts,
either of which can be negative: the points of this turn, and the points of the later turns.
"""

from diceshell.common.numbers import pluralize
from diceshell.render.advice import percent, typed_move
from diceshell.render.layout import digits
from diceshell.shell.core.lessons import Lesson
from diceshell.yahtzee.exact import reasons
from diceshell.yahtzee.exact.review import Mistake

# A smaller amount would be printed as 0.0, so it is not mentioned.
_NOTICEABLE = 0.05


def _this_turn(mistake: Mistake, lost: float) -> str:
    """Return the start of the explanation, such as "3.0 points more now".

    `lost` is how many fewer points the played move scores in this turn than the best move.
    """
    when = "now" if mistake.kind == "box" else "this turn on average"
    if abs(lost) < _NOTICEABLE:
        return f"The same points {when}"
    return f"{abs(lost):.1f} points {'less' if lost > 0 else 'more'} {when}"


def _later(mistake: Mistake, parts: reasons.Parts) -> str:
    """Return a clause about the move's effect on later turns, or "" if that is negligible.

    An example is ", but it uses up chance, which costs 17.5 later".
    """
    if abs(parts.later) < _NOTICEABLE:
        return ""
    if parts.later < 0:
        return f", and wins back only {-parts.later:.1f} later"
    joint = "and" if parts.this_turn >= _NOTICEABLE else "but"
    box = mistake.played.box
    if box:
        return f", {joint} it uses up {box}, which costs {parts.later:.1f} later"
    return f", {joint} it leaves a card that is worth {parts.later:.1f} less"


def _to_win(mistake: Mistake) -> str:
    """Return a sentence naming the best move for winning, or "" if it is also best for the mean."""
    ranked = reasons.moves_to_win(mistake.game)
    if not ranked:
        return ""
    best = typed_move(ranked[0].action, mistake.game.rolls.dice)
    return f" To win, though, {best} is best, with a chance of {percent(ranked[0].value)}."


def _why(mistake: Mistake) -> str:
    """Explain a mistake's cost, by comparing the move that was played with the best one."""
    parts = reasons.cost_in_parts(mistake)
    why = _this_turn(mistake, parts.this_turn) + _later(mistake, parts)
    if parts.upper_bonus >= max(_NOTICEABLE, mistake.cost / 3):
        why += f"; the upper bonus accounts for {parts.upper_bonus:.1f}"
    return f"{why}.{_to_win(mistake)}"


def lesson_from(mistake: Mistake) -> Lesson:
    """Convert a mistake found by the engine into a `Lesson`, the wording that the user sees."""
    game = mistake.game
    dice = game.rolls.dice
    played = typed_move(str(mistake.played), dice)
    best = typed_move(str(mistake.best), dice)
    aim = "" if mistake.best.box else reasons.box_aimed_at(game, mistake.best)
    rerolls = pluralize(game.rolls.left, "reroll") if game.rolls.left else "no reroll"
    return Lesson(
        position=game,
        place=f"Round {game.round}, {digits(dice)}, {rerolls}",
        played=played,
        best=best,
        cost=mistake.cost,
        kind=mistake.kind,
        why=_why(mistake),
        aim=aim and f"aiming at {aim}",
        is_best_to_win=reasons.is_best_to_win(mistake),
    )


def mistake_json(mistake: Mistake) -> dict[str, object]:
    """Return a mistake as a JSON object."""
    parts = reasons.cost_in_parts(mistake)
    return {
        "round": mistake.game.round,
        "dice": mistake.game.rolls.dice,
        "rerolls": mistake.game.rolls.left,
        "played": str(mistake.played),
        "best": str(mistake.best),
        "cost": mistake.cost,
        "this_turn": parts.this_turn,
        "later": parts.later,
        "kind": mistake.kind,
        "best_to_win": reasons.is_best_to_win(mistake),
    }
