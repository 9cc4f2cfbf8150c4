"""Scorecard Yahtzee's exact answers as text and JSON."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from diceshell.common.numbers import pluralize
from diceshell.render.fitting import costliest, ranking, rows_that_fit
from diceshell.render.games import kept_faces
from diceshell.render.layout import Screen, columns, decimals, digits, shown_names
from diceshell.yahtzee.exact.answers import Option
from diceshell.yahtzee.hands import Dice

if TYPE_CHECKING:
    from diceshell.yahtzee.exact.review import Review


def hint_text(options: Sequence[Option], dice: Dice, banked: int | None, screen: Screen) -> str:
    """Write the ranked moves; with the points `banked` so far, the final score too."""
    rows = [("Move", "Keeps", "Points to come", "Final score")]
    for action, value in options:
        kept = kept_faces(action, dice) if action.startswith("reroll") else ""
        rows.append((action, kept, decimals(value), decimals(value + (banked or 0))))
    table = ranking(
        [row[:3] if banked is None else row for row in rows], screen, left=2, spare_columns=[3, 1]
    )
    return f"{table}Best: {options[0].action}\n"


def review_text(review: "Review", over: bool, style: str, screen: Screen) -> str:
    """Write one human's costly choices, and the split into luck and choices."""
    (name,) = shown_names([review.name], style)
    text = f"Review of {name}: {pluralize(len(review.mistakes), 'choice')} lost expected points\n"
    if review.mistakes:
        shown, more = rows_that_fit(len(review.mistakes), screen, other_lines=7)
        rows = [("Round", "Dice", "Rerolls", "Played", "Best", "Cost")]
        rows += [
            (str(m.round), digits(m.dice), str(m.rerolls), m.played, m.best, decimals(m.cost))
            for m in costliest(review.mistakes, shown)
        ]
        text += columns(rows, left=5) + more
    split = [
        ("Optimal mean", decimals(review.optimal_mean)),
        ("Luck", f"{review.luck:+.4f}"),
        ("Choices", f"{review.choices:+.4f}"),
        ("Final score" if over else "Expected final score", decimals(review.expected)),
    ]
    return f"{text}\n{columns(split)}"


def review_json(review: "Review") -> dict[str, object]:
    """Return one human's review as a JSON document."""
    mistakes = [mistake._asdict() for mistake in review.mistakes]
    return review._asdict() | {"mistakes": mistakes, "luck": review.luck, "choices": review.choices}
