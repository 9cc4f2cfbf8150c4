"""The scorecard game as text: turns, cards, statistics and coaching."""

from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from diceshell.common.names import alphabetical_seats
from diceshell.common.numbers import counted
from diceshell.render.layout import Screen, chart, columns, decimals, digits, shown_names
from diceshell.render.one_hand import dice_text, kept_faces
from diceshell.yahtzee.advice import Option
from diceshell.yahtzee.boxes import BOXES, LOWER, UPPER
from diceshell.yahtzee.card import Score
from diceshell.yahtzee.game import LiveGame
from diceshell.yahtzee.hands import Dice
from diceshell.yahtzee.records import Record, Statistics, winners
from diceshell.yahtzee.table import Table

if TYPE_CHECKING:
    from diceshell.yahtzee.review import Review

_BAND = 25
# Scores outside these are rare, and share the histogram's end bands.
_LOWEST_BAND, _HIGHEST_BAND = 100, 450


def score_text(score: Score) -> str:
    """Write a box's points with the bonuses that they earn."""
    bonuses = ((score.upper_bonus, "upper bonus"), (score.yahtzee_bonus, "Yahtzee bonus"))
    return str(score.points) + "".join(f" + {n} {bonus}" for n, bonus in bonuses if n)


def turn_text(game: LiveGame, style: str) -> str:
    """Write the line of a game's latest turn."""
    seat, rolls, score, total = game.turns[-1]
    path = " > ".join(digits(roll.dice) for roll in rolls.made)
    name = shown_names(game.table.names, style)[seat]
    return f"{name}: {path}, {score.box} {score_text(score)}. Total {total}\n"


def choice_text(game: LiveGame, style: str) -> str:
    """Show a human their dice and what they may do."""
    name = shown_names(game.table.names, style)[game.seat]
    heading = f"Round {game.round} of {len(BOXES)}, roll {len(game.rolls.made)} for {name}"
    joker = game.cards[game.seat].position.is_joker(game.rolls.dice)
    question = "Reroll or score?" if game.rolls.left else "Which box to score?"
    return f"{heading}\n{dice_text(game.rolls.dice)}{'A joker! ' * joker}{question}\n"


def cards_text(game: LiveGame, style: str) -> str:
    """Write the scorecards; brackets hold what each legal box would score now."""
    offers = {score.box: f"({score.points})" for score in game.scores}
    sides: list[list[object]] = [
        ["Box", *UPPER, "Upper total", "Upper bonus", *LOWER, "Yahtzee bonus", "Total"]
    ]
    for seat, name in enumerate(shown_names(game.table.names, style)):
        card = game.cards[seat]
        blanks = offers if seat == game.seat else {}
        cells = [blanks.get(box, "-") if n is None else n for box, n in card.boxes.items()]
        upper, lower = cells[: len(UPPER)], cells[len(UPPER) :]
        sides.append(
            [name, *upper, card.upper, card.upper_bonus, *lower, card.yahtzee_bonus, card.total]
        )
    return columns(list(zip(*sides, strict=True)))


def ending_text(game: LiveGame, style: str) -> str:
    """Write the final cards and who won."""
    names = shown_names(game.table.names, style)
    best = [names[seat] for seat in winners([card.total for card in game.cards])]
    result = f"Winner: {best[0]}" if len(best) == 1 else f"Tie: {' & '.join(best)}"
    result = result if len(names) > 1 else f"Final score: {game.cards[0].total}"
    return f"\n{cards_text(game, style)}***** {result} *****\n"


def plain_number(wins: Fraction) -> int | float:
    """Return wins as a whole number unless a shared tie makes them fractional."""
    return int(wins) if wins.denominator == 1 else float(wins)


def final_text(table: Table, counts: Statistics, style: str) -> str:
    """Write each player's wins, mean and spread."""
    names = shown_names(table.names, style)
    rows: list[Sequence[object]] = [
        ("Player", "Strategy", "Times Won", "Mean", "SD", "Lowest", "Highest")
    ]
    for seat in alphabetical_seats(table.names):
        record = counts.players[seat]
        wins = round(plain_number(record.wins), 4)
        spread = decimals(record.mean), decimals(record.sd), min(record.scores), max(record.scores)
        rows.append((names[seat], table.strategies[seat], wins, *spread))
    return f"Final Statistics for {counts.games} Games\n{columns(rows)}"


def _histogram(name: str, record: Record, screen: Screen) -> str:
    """Draw how one player's scores are spread."""
    bands: dict[int, int] = {}
    for score, games in record.scores.items():
        band = min(max(score // _BAND * _BAND, _LOWEST_BAND - _BAND), _HIGHEST_BAND)
        bands[band] = bands.get(band, 0) + games
    shown = range(min(bands), max(bands) + 1, _BAND)
    ends = {_LOWEST_BAND - _BAND: f"under {_LOWEST_BAND}", _HIGHEST_BAND: f"{_HIGHEST_BAND} up"}
    rows = [(ends.get(low, f"{low}-{low + _BAND - 1}"), bands.get(low, 0)) for low in shown]
    return chart([(f"Scores of {name}", "Games"), *rows], [games for _, games in rows], screen)


def statistics_text(table: Table, counts: Statistics, style: str, screen: Screen) -> str:
    """Write the final results, the mean of each box, the bonus rates and the histograms."""
    names = shown_names(table.names, style)
    sides = [["Mean of", *BOXES, "Upper bonus rate", "Yahtzee bonus rate"]]
    histograms = []
    for seat in alphabetical_seats(table.names):
        record = counts.players[seat]
        sums = (*record.boxes, record.upper_bonuses, record.yahtzee_bonuses)
        sides.append([names[seat], *(decimals(total / counts.games) for total in sums)])
        histograms.append(_histogram(names[seat], record, screen))
    means = columns(list(zip(*sides, strict=True)))
    return "\n".join((final_text(table, counts, style), means, *histograms))


def hint_text(options: Sequence[Option], dice: Dice, banked: int | None) -> str:
    """Write the ranked moves; with the points `banked` so far, the final score too."""
    rows = [("Move", "Keeps", "Points to come", "Final score")]
    for action, value in options:
        kept = kept_faces(action, dice) if action.startswith("reroll") else ""
        rows.append((action, kept, decimals(value), decimals(value + (banked or 0))))
    table = columns([row[:3] if banked is None else row for row in rows], left=2)
    return f"{table}Best: {options[0].action}\n"


def review_text(review: "Review", over: bool, style: str) -> str:
    """Write one human's costly choices, and the split into luck and choices."""
    (name,) = shown_names([review.name], style)
    text = f"Review of {name}: {counted(len(review.mistakes), 'choice')} lost expected points\n"
    if review.mistakes:
        rows = [("Round", "Dice", "Rerolls", "Played", "Best", "Cost")]
        rows += [
            (str(m.round), digits(m.dice), str(m.rerolls), m.played, m.best, decimals(m.cost))
            for m in review.mistakes
        ]
        text += columns(rows, left=5)
    split = [
        ("Optimal mean", decimals(review.optimal_mean)),
        ("Luck", f"{review.luck:+.4f}"),
        ("Choices", f"{review.choices:+.4f}"),
        ("Final score" if over else "Expected final score", decimals(review.expected)),
    ]
    return f"{text}\n{columns(split)}"


def cards_json(game: LiveGame) -> dict[str, object]:
    """Return the scorecards as a JSON document."""
    players = [
        {
            "name": name,
            "boxes": card.boxes,
            "upper_bonus": card.upper_bonus,
            "yahtzee_bonus": card.yahtzee_bonus,
            "total": card.total,
        }
        for name, card in zip(game.table.names, game.cards, strict=True)
    ]
    return {"players": players}


def review_json(review: "Review") -> dict[str, object]:
    """Return one human's review as a JSON document."""
    mistakes = [mistake._asdict() for mistake in review.mistakes]
    return review._asdict() | {"mistakes": mistakes, "luck": review.luck, "choices": review.choices}
