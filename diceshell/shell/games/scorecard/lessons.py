"""Puts a scorecard mistake into words: where it was made, and why it cost what it did."""

from diceshell.common.numbers import pluralize
from diceshell.render.advice import percent, typed_move
from diceshell.render.layout import digits
from diceshell.shell.core.lessons import Lesson
from diceshell.yahtzee.exact import reasons
from diceshell.yahtzee.exact.review import Mistake

# Less than this is 0.0 to one decimal.
_NOTICEABLE = 0.05


def _this_turn(mistake: Mistake, lost: float) -> str:
    """Say how the move played compares in the turn in hand."""
    when = "now" if mistake.kind == "box" else "this turn on average"
    if abs(lost) < _NOTICEABLE:
        return f"The same points {when}"
    return f"{abs(lost):.1f} points {'less' if lost > 0 else 'more'} {when}"


def _later(mistake: Mistake, parts: reasons.Parts) -> str:
    """Say what the move played does to the rest of the card, as the end of a sentence."""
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
    """Name the best move for winning, if that is not the best for the mean."""
    ranked = reasons.moves_to_win(mistake.game)
    if not ranked:
        return ""
    best = typed_move(ranked[0].action, mistake.game.rolls.dice)
    return f" To win, though, {best} is best, with a chance of {percent(ranked[0].value)}."


def _why(mistake: Mistake) -> str:
    """Explain a mistake's cost in one sentence, from the side of the move that was played."""
    parts = reasons.cost_in_parts(mistake)
    why = _this_turn(mistake, parts.this_turn) + _later(mistake, parts)
    if parts.upper_bonus >= max(_NOTICEABLE, mistake.cost / 3):
        why += f"; the upper bonus accounts for {parts.upper_bonus:.1f}"
    return f"{why}.{_to_win(mistake)}"


def lesson_from(mistake: Mistake) -> Lesson:
    """Return a mistake as a person reads it."""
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
