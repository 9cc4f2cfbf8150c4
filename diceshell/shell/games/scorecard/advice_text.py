"""Formats scorecard Yahtzee's exact answers as text, JSON and plots.

Moves can be ranked in two ways. *For the mean* ranks them by the points still to come on average.
For a *goal*, such as winning or reaching 250, they are ranked by the chance of that goal. A *band*
is a range of scores that shares one bar of a histogram.
"""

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
# The lowest and highest scores, up to this total chance at each end, go into the end bands.
_TAIL = 0.005
_MEANS_LABEL = "Points to come assume later play for the mean, which can lower the chance."
_BAND_WIDTHS = (1, 2, 5, 10, 20, 25, 50, 100, 200, 1000)


def hint_table(options: Sequence[Option], dice: Dice, banked: int | None, screen: Screen) -> str:
    """Return the table for `hint --all`: every move, ranked by the mean points to come.

    Args:
        options: The moves with their mean points to come, best first.
        dice: The current dice, for showing which faces each reroll keeps.
        banked: The player's total so far, or None if it is unknown. If it is known, a column gives
            the mean final score.
        screen: The space available. Columns are dropped if the table is too wide.
    """
    rows = [("Move", "Keeps", "Points to come", "Final score")]
    for action, value in options:
        kept = kept_faces(action, dice) if action.startswith("reroll") else ""
        rows.append((action, kept, decimals(value), decimals(value + (banked or 0))))
    shown = [row[:3] if banked is None else row for row in rows]
    table = fitted_columns(shown, screen, left=2, spare_columns=[3, 1])
    return f"{table}Best: {options[0].action}\n"


def _typed_moves(options: Sequence[Option], dice: Dice) -> list[tuple[str, float]]:
    """Return the moves as a player would type them, each with its value.

    Keeping all five dice is left out, because it only postpones the choice.
    """
    return [(typed_move(action, dice), value) for action, value in options if action != "reroll"]


def hint_text(options: Sequence[Option], dice: Dice, banked: int | None, why: str) -> str:
    """Return the short hint: the best move, what a few others cost, and why.

    Args:
        options: The moves with their mean points to come, best first.
        dice: The current dice, for writing a reroll as `keep 666`.
        banked: The player's total so far, or None if it is unknown.
        why: The closing sentence, which says what the best move leads to.
    """
    moves = _typed_moves(options, dice)
    to_come = options[0].value
    if banked is None:
        worth = f"for {to_come:.1f} more points on average"
    else:
        worth = f"for a final score of {banked + to_come:.1f} on average"
    return short_hint(moves, worth, in_points, why)


def _short_move(choice: Choice) -> str:
    """Abbreviate a move for a narrow window, so `score three-of-a-kind` becomes `3k`."""
    return SHORT_NAMES.get(choice.box, choice.box) if choice.box else str(choice)


def _mistakes_table(review: "Review", write_move: Callable[[Choice], str]) -> str:
    """Return a table with a row for each costly choice, using `write_move` to format the moves."""
    rows = [("Round", "Dice", "Rerolls", "Played", "Best", "Cost")]
    for game, played, best, cost in review.mistakes:
        position = str(game.round), digits(game.rolls.dice), str(game.rolls.left)
        rows.append((*position, write_move(played), write_move(best), decimals(cost)))
    return columns(rows, left=5)


def review_table(review: "Review", over: bool, style: str, screen: Screen) -> str:
    """Return the text of `review --all` for one human: each costly choice, then a summary.

    The summary splits the difference from best play's mean score into luck and choices.

    Args:
        review: The human's reviewed game.
        over: Whether the game has ended, so that the score is final rather than expected.
        style: The output style, which decides how the name is shown.
        screen: The space available. Moves are abbreviated if the table is too wide.
    """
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
    """Return the first line of a human's review, which compares their luck with their choices."""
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
    """Return the lowest and highest likely scores, ignoring the rarest 0.5% at each end."""
    usual = []
    below = 0.0
    for score in sorted(odds.scores):
        if below + odds.scores[score] > _TAIL and below < 1 - _TAIL:
            usual.append(score)
        below += odds.scores[score]
    return usual[0], usual[-1]


def _bands(odds: ScoreOdds, most: int) -> dict[str, float]:
    """Group the scores into at most `most` bands, and return each band's chance by its label.

    A label is a range such as `200-224`. Rare scores are merged into the end bands, which then have
    labels such as `under 175` and `400 up`.
    """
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
    """Return the text of `odds score`: a histogram of the final score, its mean and its median.

    Args:
        name: The player's name, as it should be shown.
        odds: The chance of each final score.
        target: If not None, the chance of scoring at least this much is added.
        screen: The space available. A short window gets fewer bands.
    """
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
    """Return a histogram of a player's final score, as a plot."""
    bands = _bands(odds, 40)
    title = f"Final score of {name}: mean {odds.mean:.1f}{'' if odds.exact else ', estimated'}"
    return Plot(title, "Score", "Chance", list(bands), {"": list(bands.values())})


def win_text(names: Sequence[str], odds: WinOdds, totals: Sequence[int], screen: Screen) -> str:
    """Return a chart of each player's total and chance to win.

    Args:
        names: The players' names as they should be shown, in seat order.
        odds: Their chances to win. If those are estimates, a note gives the margin of error.
        totals: Their points so far.
        screen: The space available for the chart.
    """
    rows = [("Player", "Total", "Wins"), *zip(names, totals, map(decimals, odds.wins), strict=True)]
    return chart(rows, odds.wins, screen) + estimate_caveat(odds.margin, screen)


def win_plot(names: Sequence[str], odds: WinOdds) -> Plot:
    """Return a plot of each player's chance to win."""
    title = f"{'Exact' if odds.exact else 'Estimated'} chance to win from here"
    return Plot(title, "Player, in seat order", "Chance to win", names, {"": odds.wins})


def _goal_remark(
    goal: str, options: Sequence[Option], for_mean: Sequence[Option], screen: Screen
) -> str:
    """Return a remark that compares the best move for a goal with the best move for the mean.

    Args:
        goal: The words that follow "chance", such as "to win" or "of 250".
        options: The moves with their chances of the goal, best first.
        for_mean: The same moves with their mean points to come, best first.
        screen: The space available, for wrapping the text.
    """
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
    """Return the table for `hint --all` with a goal: every move, ranked by its chance of the goal.

    Args:
        goal: The words that follow "chance", such as "to win" or "of 250".
        options: The moves with their chances of the goal, best first.
        for_mean: The same moves with their mean points to come, best first.
        dice: The current dice, for showing which faces each reroll keeps.
        screen: The space available. Columns are dropped if the table is too wide.
    """
    means = dict(for_mean)
    remark = _goal_remark(goal, options, for_mean, screen)
    rows = [("Move", "Keeps", f"Chance {goal}", "Points to come")]
    for action, chance in options:
        kept = kept_faces(action, dice) if action.startswith("reroll") else ""
        rows.append((action, kept, decimals(chance), decimals(means[action])))
    table = fitted_columns(rows, screen, left=2, spare_columns=[3, 1])
    return f"{table}{remark}Best: {options[0].action}\n"


def goal_text(goal: str, options: Sequence[Option], for_mean: Sequence[Option], dice: Dice) -> str:
    """Return the short hint for a goal, and say whether another move is better for the mean.

    Args:
        goal: The words that follow "chance", such as "to win" or "of 250".
        options: The moves with their chances of the goal, best first.
        for_mean: The same moves with their mean points to come, best first.
        dice: The current dice, for writing a reroll as `keep 666`.
    """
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
