"""Advice in a player's words: moves as they are typed, short figures, hints and coaching."""

from collections.abc import Callable, Mapping, Sequence

from diceshell.common.errors import join_words
from diceshell.common.numbers import pluralize
from diceshell.render.layout import digits
from diceshell.yahtzee.hands import LETTERS, Dice, kept_dice

_MOST_OTHER_MOVES = 4
_MOST_ENDINGS = 3
# A smaller difference is only rounding.
_TIE = 1e-9


def typed_move(action: str, dice: Dice) -> str:
    """Write a move such as `reroll bce` by the faces that it keeps: `keep 33`."""
    if not action.startswith("reroll"):
        return action
    kept = kept_dice(dice, action.removeprefix("reroll"))
    if len(kept) == len(LETTERS):
        return "keep all"
    return f"keep {digits(kept) or 'none'}"


def one_decimal(value: float) -> str:
    """Write a figure to one decimal place. A tiny positive one is "under 0.1", never "0.0"."""
    return "under 0.1" if 0 < value < 0.05 else f"{value:.1f}"


def percent(chance: float) -> str:
    """Write a chance as a percentage. Only a certainty is 100%."""
    if 0.9995 <= chance < 1 - _TIE:
        return "over 99.9%"
    return f"{one_decimal(100 * chance)}%"


def in_points(cost: float) -> str:
    """Write a loss of mean score."""
    return f"{one_decimal(cost)} points"


def in_ranks(cost: float) -> str:
    """Write a loss in the mean rank of a hand."""
    return f"{one_decimal(cost)} in mean rank"


def likeliest_endings(chances: Mapping[str, float]) -> str:
    """Name the few likeliest ways for a turn to end, each with its chance."""
    possible = [ending for ending, chance in chances.items() if chance > 0]
    likeliest = sorted(possible, key=lambda ending: -chances[ending])[:_MOST_ENDINGS]
    return join_words(f"{ending} {percent(chances[ending])}" for ending in likeliest)


def short_hint(
    moves: Sequence[tuple[str, float]], worth: str, cost_text: Callable[[float], str], why: str
) -> str:
    """Write a hint: the best move, what the next few would cost, and a closing sentence.

    Args:
        moves: Each move as it is typed, with its value, best first. A value may be a chance, mean
            points or a mean rank. There must be at least one move.
        worth: Words on the best move's value, to follow its name and a comma. "which wins 60.0%"
            gives the line "Best: throw, which wins 60.0%".
        cost_text: Writes how far a move's value falls short of the best, with its unit. With
            `percent`, a move worth 0.55 against a best of 0.6 "costs 5.0%".
        why: The closing sentence, which explains the best move.
    """
    best, best_value = moves[0]
    others = moves[1 : 1 + _MOST_OTHER_MOVES]
    width = max((len(move) for move, _ in others), default=0)
    lines = [f"Best: {best}, {worth}"]
    for move, value in others:
        cost = best_value - value
        verdict = f"costs {cost_text(cost)}" if cost > _TIE * best_value else "is as good"
        lines.append(f"  {move:{width}}  {verdict}")
    return "\n".join([*lines, why, ""])


def coach_line(cost: str, better: str) -> str:
    """Write the coach's comment on a move."""
    return f"Coach: that cost {cost}; {better} was better."


def unjudged_turns(count: int) -> str:
    """Say why a review is incomplete."""
    return f"{pluralize(count, 'turn')} had no faces, and cannot be judged."
