"""Formats the statistics of scorecard games as text, JSON and plots."""

from collections.abc import Sequence
from fractions import Fraction

from diceshell.common.names import alphabetical_seats
from diceshell.render.layout import Screen, chart, columns, decimals, shown_names
from diceshell.render.plots import Plot
from diceshell.yahtzee import BOXES, Record, Statistics, Table

# Each bar of a text histogram covers this many points.
_BAND = 25
# Scores outside these are rare, and share the histogram's end bands.
_LOWEST_BAND, _HIGHEST_BAND = 100, 450


def plain_number(wins: Fraction) -> int | float:
    """Convert a count of wins to an int, or to a float if ties have made it fractional."""
    return int(wins) if wins.denominator == 1 else float(wins)


def final_text(table: Table, counts: Statistics, style: str) -> str:
    """Return a table of each player's wins, mean score, standard deviation, lowest and highest."""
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
    """Return a text histogram of one player's final scores."""
    bands: dict[int, int] = {}
    for score, games in record.scores.items():
        band = min(max(score // _BAND * _BAND, _LOWEST_BAND - _BAND), _HIGHEST_BAND)
        bands[band] = bands.get(band, 0) + games
    shown = range(min(bands), max(bands) + 1, _BAND)
    ends = {_LOWEST_BAND - _BAND: f"under {_LOWEST_BAND}", _HIGHEST_BAND: f"{_HIGHEST_BAND} up"}
    rows = [(ends.get(low, f"{low}-{low + _BAND - 1}"), bands.get(low, 0)) for low in shown]
    return chart([(f"Scores of {name}", "Games"), *rows], [games for _, games in rows], screen)


def statistics_text(table: Table, counts: Statistics, style: str, screen: Screen) -> str:
    """Return the text of `stats`: final results, mean of each box, bonus rates and histograms.

    Args:
        table: The players.
        counts: The statistics, which must cover at least one game.
        style: The output style, which decides how names are shown.
        screen: The space available for the histograms.
    """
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


def statistics_json(table: Table, counts: Statistics) -> dict[str, object]:
    """Return each player's results as a JSON document, in seat order."""
    games = counts.games
    players = [
        {
            "name": name,
            "strategy": strategy,
            "wins": plain_number(record.wins),
            "mean": record.mean,
            "sd": record.sd,
            "boxes": {
                box: total / games if games else None
                for box, total in zip(BOXES, record.boxes, strict=True)
            },
            "upper_bonuses": record.upper_bonuses,
            "yahtzee_bonuses": record.yahtzee_bonuses,
        }
        for name, strategy, record in zip(
            table.names, table.strategies, counts.players, strict=True
        )
    ]
    return {"game": "scorecard", "joker": table.joker, "games": games, "players": players}


def scores_plot(names: Sequence[str], counts: Statistics) -> Plot:
    """Return a plot of the distribution of each player's scores, in bands of ten points."""
    scores = [score for record in counts.players for score in record.scores]
    bands = range(min(scores) // 10 * 10, max(scores) + 1, 10)
    shares = {
        name: [sum(record.scores[low + step] for step in range(10)) / counts.games for low in bands]
        for name, record in zip(names, counts.players, strict=True)
    }
    return Plot(
        "Final scores", "Score, in bands of ten", "Share of games", bands, shares, as_lines=True
    )
