"""The commands `strategy` and `compare`, followed by the functions that format their output.

A strategy is *unbeaten* if no other strategy in the comparison beats it head to head. The *ranking*
is by mean chance against all the others, so its leader is not always unbeaten.
"""

import re
from collections.abc import Mapping, Sequence

from diceshell import gutsy
from diceshell.common.errors import DiceError, join_words, quoted
from diceshell.common.limits import MAX_COMPARED, MAX_SOLVED_GOAL
from diceshell.gutsy import Comparison
from diceshell.gutsy.strategies.kinds import HUMAN, Strategy, check_solvable, rule_strategy
from diceshell.gutsy.table import GOAL
from diceshell.render.fitting import rows_that_fit
from diceshell.render.layout import (
    Screen,
    chart,
    columns,
    decimals,
    display_width,
    shorten,
    wrap_paragraphs,
)
from diceshell.render.plots import HeatMap, Plot
from diceshell.shell.core.answers import CSV, JSON_AND_PLOT, Answer, Sheet, prints_answer
from diceshell.shell.core.arguments import (
    ALL,
    Arguments,
    Choices,
    screen_for,
)
from diceshell.shell.core.command import command
from diceshell.shell.core.context import Context
from diceshell.shell.games.gutsy.advice import chosen_goal
from diceshell.shell.games.gutsy.commands import GOAL_OPTION
from diceshell.shell.games.gutsy.session import GutsySession, find_strategy
from diceshell.shell.tables import seating

# The table printed by `strategy NAME` has roughly this many rows and columns.
_MAP_STEPS = 10
# Sensible play holds below this sum, except when it goes for the win.
_HIGHEST_USUAL_SUM = 40


def _all_strategies(context: Context, words: Sequence[str]) -> Choices:
    """Return the Tab completions: every automatic strategy that has not been typed yet."""
    known = GutsySession.open().strategy_choices(context.state.strategies)
    return {word: meaning for word, meaning in known.items() if word not in (*words, str(HUMAN))}


def _stem(word: str) -> str:
    """Return a strategy's name without its number, so "hold20" gives "hold"."""
    return re.sub(r"\d.*", "", word)


def _define(context: Context, word: str, rule: str, goal: int) -> Strategy:
    """Define or redefine one of the user's own strategies, and return it.

    If a seated player uses the strategy and its rule changes, the table is seated again with the
    new rule, which resets the statistics.

    Args:
        context: The running shell.
        word: The strategy's name, in any letter case.
        rule: The expression that says when to hold, such as `turn >= 20`.
        goal: The goal at which to test the rule. The default goal is used if this is too high.
    """
    name = word.lower()
    state = context.state
    if any(_stem(name) == _stem(built_in) for built_in in GutsySession.strategies):
        raise DiceError(f"{quoted(word)} is taken by a built-in strategy; choose another name")
    if name not in state.strategies and len(state.strategies) == MAX_COMPARED:
        raise DiceError(f"a shell keeps at most {MAX_COMPARED} strategies of your own")
    strategy = rule_strategy(name, rule)
    # Trying it in every position finds a division by zero now, and not in the middle of a run.
    with context.progress() as progress:
        strategy.stop_table(goal if goal <= MAX_SOLVED_GOAL else GOAL, progress)
    defined = {**state.strategies, name: strategy.kind.summary}
    session = state.session_of(GutsySession)
    is_changed = name in state.strategies and defined != state.strategies
    if session and is_changed and name in dict(session.players).values():
        reseated = session.with_players(session.players, defined)
        seating.replace_session(context, reseated, f"Defined {name}.")
    else:
        context.out.note(f"Defined {name}.")
    # `replace_session` may ask whether to discard the game. The new rule is stored only after
    # that, so that a game which is autosaved during the question keeps its old rule.
    context.state = context.state._replace(strategies=defined)
    return strategy


@command(
    name="strategy",
    group="Exact answers",
    syntax='[NAME ["RULE"]]',
    summary="Gutsy: define a strategy of your own, show one, or list them",
    details="A rule says when to hold. It is a Python-style expression over turn, own, rival and "
    "goal, with numbers, + - * / // %, comparisons, and, or, not, x if c else y, min, max and abs. "
    "A sum that wins is always banked. The name then works wherever pace does.",
    example='strategy chase "turn >= 20 + (rival - own) / 4"',
    max_words=None,
    options=[GOAL_OPTION, *JSON_AND_PLOT],
    completer=lambda context, words: {} if words else _all_strategies(context, words),
)
@prints_answer
def strategy(context: Context, arguments: Arguments) -> Answer:
    """List the strategies, show where one holds, or define one."""
    defined = context.state.strategies
    screen = context.out.screen
    if not arguments.words:
        known = GutsySession.open().strategy_choices(defined)
        listed = [{"name": word, "meaning": meaning} for word, meaning in known.items()]
        return Answer(_list_text(known, screen), {"strategies": listed})
    word, *rule = arguments.words
    goal = chosen_goal(context, arguments)
    chosen = _define(context, word, " ".join(rule), goal) if rule else find_strategy(word, defined)
    if rule and not arguments.has("--json") and not arguments.has("--plot"):
        return Answer("", None)
    if chosen.kind.stop_table:
        check_solvable(goal, chosen)
    with context.progress() as progress:
        chosen.stop_table(goal, progress)
    sums = [[chosen.target(own, rival, goal) for rival in range(goal)] for own in range(goal)]
    document = {"name": str(chosen), "meaning": chosen.kind.summary, "goal": goal, "holds_at": sums}
    return Answer(_map_text(chosen, sums, screen), document, _map_plot(chosen, sums))


@command(
    name="compare",
    group="Exact answers",
    syntax="[STRATEGY...]",
    summary="Gutsy: rank strategies by their exact chance over both seats",
    details="10..40 is a range of risk factors, and hold10..hold40 likewise. With no words, it "
    "compares the players at the table.",
    example="compare 20 25 hold25 pace optimal",
    max_words=None,
    options=[GOAL_OPTION, CSV, *JSON_AND_PLOT, ALL],
    completer=_all_strategies,
)
@prints_answer
def compare(context: Context, arguments: Arguments) -> Answer:
    """Compare the strategies named, or those at the table."""
    words = [word.strip(",") for word in arguments.words]
    defined = context.state.strategies
    entrants: Sequence[Strategy | str] = [
        word if ".." in word else find_strategy(word, defined) for word in words
    ]
    session = context.state.session_of(GutsySession)
    if session and not entrants:
        entrants = session.table.strategies
    if not entrants:
        raise DiceError("name the strategies to compare, as in compare 20 25 pace")
    with context.progress() as progress:
        result = gutsy.compare(entrants, goal=chosen_goal(context, arguments), progress=progress)
    document = result._asdict() | {
        "ranking": [ranked._asdict() for ranked in result.ranking],
        "unbeaten": result.unbeaten,
    }
    return Answer(
        _comparison_text(result, screen_for(context, arguments)),
        document,
        _comparison_plot(result),
        sheet=_comparison_sheet(result),
        tip=_comparison_tip(result),
    )


def _list_text(meanings: Mapping[str, str], screen: Screen) -> str:
    """Return the list of strategies with their meanings, and a tip on defining one."""
    advice = (
        'Define your own with strategy NAME "RULE", and see where one holds with strategy NAME.'
    )
    return f"{columns(list(meanings.items()), left=2)}\n{wrap_paragraphs(advice, screen)}"


def _map_text(strategy: Strategy, sums: Sequence[Sequence[int]], screen: Screen) -> str:
    """Return a table of the lowest sum at which a strategy holds, for a sample of totals.

    `sums[own][rival]` is that sum when the player has `own` points and the rival has `rival`.
    """
    goal = len(sums)
    totals = range(0, goal, max(1, round(goal / _MAP_STEPS)))
    rivals = totals if screen.width >= 5 * len(totals) + 12 else totals[::2]
    rows: list[Sequence[object]] = [("Own \\ rival", *rivals)]
    rows += [(own, *(sums[own][rival] for rival in rivals)) for own in totals]
    heading = (
        f"{strategy}: {strategy.kind.summary}\n\nIn a game to {goal}, it first holds at these sums:"
    )
    return wrap_paragraphs(heading, screen) + columns(rows, left=0)


def _map_plot(strategy: Strategy, sums: Sequence[Sequence[int]]) -> HeatMap:
    """Return a heat map of the lowest sum at which a strategy holds, for every pair of totals."""
    title = f"Where {strategy} holds in a game to {len(sums)}"
    return HeatMap(
        title, "Rival's total", "Own total", "Lowest sum that it banks", sums, _HIGHEST_USUAL_SUM
    )


def _pairs_text(result: Comparison, screen: Screen) -> str:
    """Return the table of head-to-head chances, split into several if it is too wide to fit."""
    words = result.strategies
    parts = []
    label_width = max(map(display_width, ("Beats", *words)))
    cell_width = max(len("0.5000"), *map(len, words)) + 2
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
    """Name the best strategy. If the ranking and the head-to-head results disagree, give both."""
    leader, mean = result.ranking[0]
    if _has_clear_best(result):
        return f"Best over both seats: {leader}, which wins {decimals(mean)} of games.\n"
    ranking = f"The ranking is by mean chance against the others: {leader} has {decimals(mean)}."
    if result.unbeaten:
        pairs = f"Best head to head: {join_words(result.unbeaten, 'and')}, which nobody here beats."
    else:
        pairs = "Head to head there is no best: each of these loses to another."
    return wrap_paragraphs(ranking, screen) + wrap_paragraphs(pairs, screen)


def _comparison_tip(result: Comparison) -> str:
    """Return a tip that explains the one-line verdict, or "" if the verdict is the longer kind."""
    if not _has_clear_best(result):
        return ""
    return f"That is its mean against the others. Nobody here beats {result.unbeaten[0]}."


def _comparison_text(result: Comparison, screen: Screen) -> str:
    """Return the head-to-head table, the ranking and the verdict.

    If the window is too short, the table is left out and the ranking is cut to its top rows.
    """
    verdict = _verdict(result, screen)
    # Leave room for the ranking's heading, and for the verdict with its tip.
    other_lines = 1 + max(2, verdict.count("\n"))
    pairs = f"{_pairs_text(result, screen)}\n"
    shown = len(result.ranking)
    more = ""
    if screen.height is not None and pairs.count("\n") + shown + other_lines > screen.height:
        shown, more = rows_that_fit(shown, screen, other_lines + 1)
        more += "--all shows the table of pairs.\n"
        pairs = ""
    top = result.ranking[:shown]
    rows = [("Strategy", "Wins"), *((word, decimals(win)) for word, win in top)]
    return pairs + chart(rows, [win for _, win in top], screen) + more + verdict


def _comparison_sheet(result: Comparison) -> Sheet:
    """Return each strategy's mean chance and its chance against each rival, in the order given."""
    means = dict(result.ranking)
    heading = ["strategy", "win", *(f"vs_{word}" for word in result.strategies)]
    pairs = zip(result.strategies, result.wins, strict=True)
    rows = [[word, means[word], *wins] for word, wins in pairs]
    return Sheet(heading, rows, f"{len(rows)} strategies")


def _comparison_marks(result: Comparison) -> dict[str, list[int]]:
    """Return the bars to highlight in the plot, as a map from a label to the bars' indices."""
    leader = result.ranking[0].strategy
    places = {word: place for place, word in enumerate(result.strategies)}
    if _has_clear_best(result):
        return {f"Best mean, and unbeaten head to head: {leader}": [places[leader]]}
    marks = {f"Best mean: {leader}": [places[leader]]}
    if result.unbeaten:
        label = f"Unbeaten head to head: {shorten(join_words(result.unbeaten, 'and'), 40)}"
        marks[label] = [places[word] for word in result.unbeaten]
    return marks


def _comparison_plot(result: Comparison) -> Plot:
    """Return a plot of each strategy's mean chance, in the order that they were typed."""
    means = dict(result.ranking)
    return Plot(
        f"Gutsy to {result.goal}: mean chance against the others, over both seats",
        "Strategy",
        "Chance to win",
        result.strategies,
        {"": [means[word] for word in result.strategies]},
        marks=_comparison_marks(result),
        baseline=0.5,
    )
