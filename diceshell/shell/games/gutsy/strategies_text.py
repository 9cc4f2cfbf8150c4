"""Gutsy's strategies, and comparisons of them, as text and plots."""

from collections.abc import Mapping, Sequence

from diceshell.common.errors import join_words
from diceshell.gutsy import Comparison
from diceshell.gutsy.strategies.kinds import Strategy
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


def _has_clear_best(result: Comparison) -> bool:
    """Whether the ranking's leader, and no other strategy, is unbeaten."""
    return result.unbeaten == (result.ranking[0].strategy,)


def _verdict(result: Comparison, screen: Screen) -> str:
    """Name the best strategy. If the ranking and the pairs disagree, say what each shows."""
    leader, mean = result.ranking[0]
    if _has_clear_best(result):
        return f"Best over both seats: {leader}, which wins {decimals(mean)} of games.\n"
    ranking = f"The ranking is by mean chance against the others: {leader} has {decimals(mean)}."
    if result.unbeaten:
        pairs = f"Best head to head: {join_words(result.unbeaten, 'and')}, which nobody here beats."
    else:
        pairs = "Head to head there is no best: each of these loses to another."
    return wrap_paragraphs(ranking, screen) + wrap_paragraphs(pairs, screen)


def comparison_tip(result: Comparison) -> str:
    """Tell a person what a one-line verdict leaves unsaid."""
    if not _has_clear_best(result):
        return ""
    return f"That is its mean against the others. Nobody here beats {result.unbeaten[0]}."


def comparison_text(result: Comparison, screen: Screen) -> str:
    """Write the table of pairs and the ranking. A window shows the best rows that fit."""
    verdict = _verdict(result, screen)
    # The ranking's heading, and the verdict with its tip.
    other_lines = 1 + max(2, verdict.count("\n"))
    pairs = f"{_pairs_text(result, screen)}\n"
    shown, more = len(result.ranking), ""
    if screen.height is not None and pairs.count("\n") + shown + other_lines > screen.height:
        shown, more = rows_that_fit(shown, screen, other_lines + 1)
        pairs, more = "", f"{more}--all shows the table of pairs.\n"
    top = result.ranking[:shown]
    rows = [("Strategy", "Wins"), *((word, decimals(win)) for word, win in top)]
    return pairs + chart(rows, [win for _, win in top], screen) + more + verdict


def comparison_plot(result: Comparison) -> Plot:
    """Picture each strategy's mean chance, in the order given."""
    means = dict(result.ranking)
    return Plot(
        f"Gutsy to {result.goal}: mean chance against the others, over both seats",
        "Strategy",
        "Chance to win",
        result.strategies,
        {"": [means[word] for word in result.strategies]},
        marked=result.strategies.index(result.ranking[0].strategy),
    )
