"""Gutsy's strategies, and comparisons of them, as text and plots."""

from collections.abc import Mapping, Sequence

from diceshell.gutsy import Comparison
from diceshell.gutsy.strategies import Strategy
from diceshell.render.fitting import rows_that_fit
from diceshell.render.layout import Screen, chart, columns, decimals, display_width, wrap_paragraphs
from diceshell.render.plots import HeatMap, Plot

_MAP_STEPS = 10


def list_text(meanings: Mapping[str, str], screen: Screen) -> str:
    """List the strategies."""
    advice = (
        'Define your own with strategy NAME "RULE", and see where one holds with strategy NAME.'
    )
    return f"{columns(list(meanings.items()), left=2)}\n{wrap_paragraphs(advice, screen)}"


def map_text(strategy: Strategy, sums: Sequence[Sequence[int]], screen: Screen) -> str:
    """Write the lowest sum at which a strategy holds, for a sample of totals."""
    goal = len(sums)
    totals = range(0, goal, max(1, round(goal / _MAP_STEPS)))
    rivals = totals if screen.width >= 5 * len(totals) + 12 else totals[::2]
    rows: list[Sequence[object]] = [("Own \\ rival", *rivals)]
    rows += [(own, *(sums[own][rival] for rival in rivals)) for own in totals]
    heading = (
        f"{strategy}: {strategy.kind.summary}\n\nIn a game to {goal}, it first holds at these sums:"
    )
    return wrap_paragraphs(heading, screen) + columns(rows, left=0)


def map_plot(strategy: Strategy, sums: Sequence[Sequence[int]]) -> HeatMap:
    """Picture the lowest sum at which a strategy holds, for every pair of totals."""
    title = f"Where {strategy} holds in a game to {len(sums)}"
    return HeatMap(title, "Rival's total", "Own total", "Lowest sum that it banks", sums)


def _pairs_text(result: Comparison, screen: Screen) -> str:
    """Write the table of pairs, in as many parts as the width needs."""
    words, parts = result.strategies, []
    label_width, cell_width = (
        max(map(display_width, ("Beats", *words))),
        max(6, *map(len, words)) + 2,
    )
    at_once = max(1, (screen.width - 1 - label_width) // cell_width)
    for start in range(0, len(words), at_once):
        shown = range(start, min(start + at_once, len(words)))
        rows = [["Beats", *(words[column] for column in shown)]]
        for row, word in enumerate(words):
            rows.append(
                [word, *("-" if row == at else decimals(result.wins[row][at]) for at in shown)]
            )
        parts.append(columns(rows))
    return "\n".join(parts)


def comparison_text(result: Comparison, screen: Screen) -> str:
    """Write the table of pairs and the ranking. A window shows the best rows that fit."""
    best = result.ranking[0]
    verdict = f"Best over both seats: {best.strategy}, which wins {decimals(best.win)} of games.\n"
    pairs = f"{_pairs_text(result, screen)}\n"
    shown, more = len(result.ranking), ""
    if screen.height is not None and pairs.count("\n") + shown + 2 > screen.height:
        shown, more = rows_that_fit(shown, screen, other_lines=3)
        pairs, more = "", f"{more}--all shows the table of pairs.\n"
    top = result.ranking[:shown]
    rows = [("Strategy", "Wins"), *((word, decimals(win)) for word, win in top)]
    return pairs + chart(rows, [win for _, win in top], screen) + more + verdict


def comparison_plot(result: Comparison) -> Plot:
    """Picture each strategy's mean chance, in the order given."""
    means = dict(result.ranking)
    return Plot(
        f"Gutsy to {result.goal}: exact chance against the others, over both seats",
        "Strategy",
        "Chance to win",
        result.strategies,
        {"": [means[word] for word in result.strategies]},
        marked=result.strategies.index(result.ranking[0].strategy),
    )
