"""Scorecard Yahtzee's exact answers as text, JSON and plots."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from diceshell.common.numbers import pluralize
from diceshell.render.advice import in_points, percent, short_hint, typed_move, unjudged_turns
from diceshell.render.fitting import fitted_columns
from diceshell.render.games import kept_faces
from diceshell.render.layout import (
    Screen,
    chart,
    columns,
    decimals,
    digits,
    display_width,
    estimate_caveat,
    shown_names,
    wrap_paragraphs,
)
from diceshell.render.plots import Plot
from diceshell.yahtzee import ScoreOdds, WinOdds
from diceshell.yahtzee.boxes import SHORT_NAMES
from diceshell.yahtzee.exact.answers import Option
from diceshell.yahtzee.hands import Dice
from diceshell.yahtzee.rolls import Choice

if TYPE_CHECKING:
    from diceshell.yahtzee.exact.review import Review

_MOST_BANDS = 12
# Scores rarer than this share the histogram's end bands.
_TAIL = 0.005
_MEANS_LABEL = "Points to come assume later play for the mean, which can lower the chance."
_BAND_WIDTHS = (1, 2, 5, 10, 20, 25, 50, 100, 200, 1000)


def hint_table(options: Sequence[Option], dice: Dice, banked: int | None, screen: Screen) -> str:
    """Write all the ranked moves; with the points `banked` so far, the final score too."""
    rows = [("Move", "Keeps", "Points to come", "Final score")]
    for action, value in options:
        kept = kept_faces(action, dice) if action.startswith("reroll") else ""
        rows.append((action, kept, decimals(value), decimals(value + (banked or 0))))
    shown = [row[:3] if banked is None else row for row in rows]
    table = fitted_columns(shown, screen, left=2, spare_columns=[3, 1])
    return f"{table}Best: {options[0].action}\n"


def _typed_moves(options: Sequence[Option], dice: Dice) -> list[tuple[str, float]]:
    """Return the moves as a person types them. Keeping all five only puts the choice off."""
    return [(typed_move(action, dice), value) for action, value in options if action != "reroll"]


def hint_text(options: Sequence[Option], dice: Dice, banked: int | None, why: str) -> str:
    """Write the best move, what a few others cost, and why."""
    moves = _typed_moves(options, dice)
    to_come = options[0].value
    if banked is None:
        worth = f"for {to_come:.1f} more points on average"
    else:
        worth = f"for a final score of {banked + to_come:.1f} on average"
    return short_hint(moves, worth, in_points, why)


def _short_move(choice: Choice) -> str:
    """Write a move for a narrow window: `3k` for `score three-of-a-kind`."""
    return SHORT_NAMES.get(choice.box, choice.box) if choice.box else str(choice)


def _mistakes_table(review: "Review", write_move: Callable[[Choice], str]) -> str:
    """Write a row for each costly choice."""
    rows = [("Round", "Dice", "Rerolls", "Played", "Best", "Cost")]
    for game, played, best, cost in review.mistakes:
        position = str(game.round), digits(game.rolls.dice), str(game.rolls.left)
        rows.append((*position, write_move(played), write_move(best), decimals(cost)))
    return columns(rows, left=5)


def review_table(review: "Review", over: bool, style: str, screen: Screen) -> str:
    """Write all of one human's costly choices, and the split into luck and choices."""
    (name,) = shown_names([review.name], style)
    text = f"Review of {name}: {pluralize(len(review.mistakes), 'choice')} lost expected points\n"
    if review.mistakes:
        table = _mistakes_table(review, str)
        fits = max(map(display_width, table.splitlines())) <= screen.width
        text += table if fits else _mistakes_table(review, _short_move)
    if review.turns_without_faces:
        text += f"{unjudged_turns(review.turns_without_faces)}\n"
    split = [
        ("Optimal mean", decimals(review.optimal_mean)),
        ("Luck", "n/a" if review.luck is None else f"{review.luck:+.4f}"),
        ("Choices", f"{review.choices:+.4f}"),
        ("Final score" if over else "Expected final score", decimals(review.expected)),
    ]
    return f"{text}\n{columns(split)}"


def review_heading(review: "Review", over: bool, style: str) -> str:
    """Write one human's luck against their choices."""
    (name,) = shown_names([review.name], style)
    score = f"scored {review.expected:.0f}" if over else f"heads for {review.expected:.1f}"
    if review.luck is None:
        return f"{name} {score}. {unjudged_turns(review.turns_without_faces)}"
    return (
        f"{name} {score}: best play averages {review.optimal_mean:.1f}, "
        f"luck {review.luck:+.1f}, choices {review.choices:+.1f}."
    )


def review_json(review: "Review") -> dict[str, object]:
    """Return one human's review as a JSON document."""
    from diceshell.shell.games.scorecard.lessons import mistake_json  # It needs NumPy.

    mistakes = list(map(mistake_json, review.mistakes))
    return review._asdict() | {"mistakes": mistakes, "luck": review.luck, "choices": review.choices}


def _usual_range(odds: ScoreOdds) -> tuple[int, int]:
    """Return the lowest and the highest score outside the two rare tails."""
    usual = []
    below = 0.0
    for score in sorted(odds.scores):
        if below + odds.scores[score] > _TAIL and below < 1 - _TAIL:
            usual.append(score)
        below += odds.scores[score]
    return usual[0], usual[-1]


def _bands(odds: ScoreOdds, most: int) -> dict[str, float]:
    """Return the chances of at most `most` bands of scores, by their labels."""
    low, high = _usual_range(odds)
    width = next(each for each in _BAND_WIDTHS if high // each - low // each < most)
    scores = sorted(odds.scores)
    chances: defaultdict[int, float] = defaultdict(float)
    for score in scores:
        start = min(max(score, low), high) // width * width
        chances[start] += odds.scores[score]
    starts = range(min(chances), max(chances) + 1, width)
    labels = [str(start) if width == 1 else f"{start}-{start + width - 1}" for start in starts]
    if scores[0] < starts[0]:
        labels[0] = f"under {starts[0] + width}"
    if scores[-1] >= starts[-1] + width:
        labels[-1] = f"{starts[-1]} up" if len(starts) > 1 else "any"
    return {label: chances[start] for label, start in zip(labels, starts, strict=True)}


def score_text(name: str, odds: ScoreOdds, target: int | None, screen: Screen) -> str:
    """Write the histogram, the mean and the median, and the chance of a target."""
    bands = _bands(
        odds, _MOST_BANDS if screen.height is None else max(4, min(_MOST_BANDS, screen.height - 4))
    )
    rows = [
        (f"Final score of {name}", "Chance"),
        *((band, decimals(p)) for band, p in bands.items()),
    ]
    text = chart(rows, list(bands.values()), screen)
    text += f"Mean: {decimals(odds.mean)}. Median: {odds.median}.\n"
    if target is not None:
        text += f"Chance of at least {target}: {decimals(odds.at_least(target))}\n"
    return text + estimate_caveat(odds.margin, screen)


def score_plot(name: str, odds: ScoreOdds) -> Plot:
    """Picture the chances of bands of scores."""
    bands = _bands(odds, 40)
    title = f"Final score of {name}: mean {odds.mean:.1f}{'' if odds.exact else ', estimated'}"
    return Plot(title, "Score", "Chance", list(bands), {"": list(bands.values())})


def win_text(names: Sequence[str], odds: WinOdds, totals: Sequence[int], screen: Screen) -> str:
    """Write each player's total and chance to win."""
    rows = [("Player", "Total", "Wins"), *zip(names, totals, map(decimals, odds.wins), strict=True)]
    return chart(rows, odds.wins, screen) + estimate_caveat(odds.margin, screen)


def win_plot(names: Sequence[str], odds: WinOdds) -> Plot:
    """Picture each player's chance to win."""
    title = f"{'Exact' if odds.exact else 'Estimated'} chance to win from here"
    return Plot(title, "Player, in seat order", "Chance to win", names, {"": odds.wins})


def _goal_remark(
    goal: str, options: Sequence[Option], for_mean: Sequence[Option], screen: Screen
) -> str:
    """Compare the best move for a goal with that for the mean."""
    means = dict(for_mean)
    chances = dict(options)
    best = options[0].action
    usual = for_mean[0].action
    if not chances[best]:
        return f"The chance {goal} is 0: that is out of reach, so play for the mean.\n"
    if min(chances.values()) > 1 - 1e-12:
        return f"The chance {goal} is 1: that is already made, so play for the mean.\n"
    if best == usual:
        comparison = "This is also the best move for the mean."
    else:
        comparison = (
            f"For the mean, {usual} is better by {means[usual] - means[best]:.2f} points, but its "
            f"chance is {decimals(chances[usual])} against {decimals(chances[best])}."
        )
    return wrap_paragraphs(_MEANS_LABEL, screen) + wrap_paragraphs(comparison, screen)


def goal_table(
    goal: str, options: Sequence[Option], for_mean: Sequence[Option], dice: Dice, screen: Screen
) -> str:
    """Write the moves by their chance of a goal, and compare the best with that for the mean."""
    means = dict(for_mean)
    remark = _goal_remark(goal, options, for_mean, screen)
    rows = [("Move", "Keeps", f"Chance {goal}", "Points to come")]
    for action, chance in options:
        kept = kept_faces(action, dice) if action.startswith("reroll") else ""
        rows.append((action, kept, decimals(chance), decimals(means[action])))
    table = fitted_columns(rows, screen, left=2, spare_columns=[3, 1])
    return f"{table}{remark}Best: {options[0].action}\n"


def goal_text(goal: str, options: Sequence[Option], for_mean: Sequence[Option], dice: Dice) -> str:
    """Write the best move for a goal, and compare it with that for the mean."""
    best = options[0]
    usual = for_mean[0]
    if not best.value:
        why = "That is out of reach, so this is the best move for the mean."
    elif best.action == usual.action:
        why = "It is also the best move for the mean."
    else:
        why = (
            f"For the mean, {typed_move(usual.action, dice)} is better, "
            f"but its chance is {percent(dict(options)[usual.action])}."
        )
    moves = _typed_moves(options, dice)
    return short_hint(moves, f"whose chance {goal} is {percent(best.value)}", percent, why)
