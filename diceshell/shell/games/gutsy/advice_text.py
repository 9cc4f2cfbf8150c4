"""Formats Gutsy's exact answers as text, JSON and plots.

Two kinds of *A figure* (average) appear here. A(risk) is all of a player's throws divided by the
turns that they banked. A(goal), such as A(101), is the winner's mean number of throws in a game. A
*P figure*, such as P(1), is the share of throws that showed a face.
"""

from collections.abc import Mapping, Sequence

from diceshell.common.errors import join_words
from diceshell.common.intervals import fairness, share_interval
from diceshell.common.numbers import pluralize
from diceshell.gutsy import BestRisk, Odds, Option, Statistics, Table, TurnOdds
from diceshell.gutsy.exact.review import Account, Mistake, Review
from diceshell.render.advice import percent, short_hint
from diceshell.render.fitting import curve, rows_that_fit
from diceshell.render.layout import Screen, chart, columns, decimals, shown_names, wrap_paragraphs
from diceshell.render.plots import Plot
from diceshell.shell.games.gutsy.lessons import where_to_hold

# The die is called suspicious if the chi-square test's p-value is below this.
_SUSPICIOUS = 0.01


def odds_text(table: Table, odds: Odds, style: str, screen: Screen) -> str:
    """Return a chart of each seat's chance to win, with the A figures if they are known.

    Args:
        table: The players and the goal.
        odds: The computed odds for that table.
        style: The output style, which decides how names are shown.
        screen: The space available for the chart.
    """
    known = odds.throws_to_win is not None
    rows: list[Sequence[object]] = [("Player", "Risk Factor", "Wins", "A(risk)")]
    rows += [
        (name, strategy, decimals(player.win), _average(player.throws_to_risk))
        for name, strategy, player in zip(
            shown_names(table.names, style), table.strategies, odds.players, strict=True
        )
    ]
    wins = [player.win for player in odds.players]
    text = chart([row if known else row[:3] for row in rows], wins, screen)
    return text + (f"A({table.goal}) = {decimals(odds.throws_to_win)}\n" if known else "")


def averages_tip(table: Table) -> str:
    """Return a tip that explains the A figures."""
    return (
        "A(risk) is a player's throws for each turn that they bank, lost turns included. "
        f"A({table.goal}) is the winner's own throws in a game, on average."
    )


def _average(value: float | None) -> str:
    """Format an exact A figure, in scientific notation if a very high risk factor makes it huge."""
    return f"{value:.4e}" if value is not None and value >= 1e10 else decimals(value)


def turn_text(odds: TurnOdds, screen: Screen) -> str:
    """Return a chart of the chance of each score in one turn, followed by the mean."""
    rows = [("Points", "Chance"), *((str(n), decimals(p)) for n, p in odds.points.items())]
    return f"{chart(rows, list(odds.points.values()), screen)}Mean: {decimals(odds.mean)}\n"


def best_risks(means: Mapping[int, float]) -> list[int]:
    """Return the risk factors whose mean turn is highest.

    20 and 21 tie exactly, so the comparison allows for floating-point error.
    """
    highest = max(means.values())
    return [risk for risk, mean in means.items() if mean > highest * (1 - 1e-12)]


def mean_turns_text(means: Mapping[int, float], screen: Screen) -> str:
    """Return a chart of each risk factor's mean turn. A short window shows those near the best."""
    best = best_risks(means)
    shown, more = rows_that_fit(len(means), screen, other_lines=2)
    risks = sorted(sorted(means, key=lambda risk: abs(risk - best[0]))[:shown])
    rows = [("Risk Factor", "Mean"), *((str(risk), decimals(means[risk])) for risk in risks)]
    verdict = (
        f"Best mean turn: {decimals(means[best[0]])}, at {join_words(map(str, best), 'and')}.\n"
    )
    return chart(rows, [means[risk] for risk in risks], screen) + more + verdict


def mean_turns_plot(means: Mapping[int, float]) -> Plot:
    """Return a plot of each risk factor's mean turn."""
    series = {"": list(means.values())}
    title = "What one turn scores on average"
    return Plot(title, "Risk factor", "Mean points", list(means), series, as_lines=True)


def best_text(name: str, best: BestRisk, screen: Screen) -> str:
    """Return a chart of one player's chance to win with each risk factor.

    If the window is too short for every row, a curve and the top five are shown instead.
    """
    chances = list(best.risks.values())
    wins = decimals(best.risks[best.best])
    verdict = f"Best risk factor for {name}: {best.best}, which wins {wins} of games.\n"
    if screen.height is None or len(chances) + 2 <= screen.height:
        rows = [("Risk Factor", "Wins"), *((str(n), decimals(p)) for n, p in best.risks.items())]
        return chart(rows, chances, screen) + verdict
    top = sorted(best.risks, key=lambda risk: -round(best.risks[risk], 12))[:5]
    table = columns(
        [("Risk Factor", "Wins"), *((risk, decimals(best.risks[risk])) for risk in top)]
    )
    picture = curve(chances, screen, height=max(2, min(8, screen.height - 12)))
    return f"{picture}{table}{len(chances) - len(top)} more; --all shows them.\n{verdict}"


def hint_table(options: Sequence[Option]) -> str:
    """Return the table for `hint --all`: the chance to win after throwing and after holding."""
    rows = [("Move", "Chance to win"), *((move, decimals(value)) for move, value in options)]
    return f"{columns(rows)}Best: {options[0].action}\n"


def hint_text(options: Sequence[Option], own: int, rival: int, turn: int, goal: int) -> str:
    """Return the short hint: the better move, what the other costs, and the sum to hold at.

    Args:
        options: Throwing and holding, each with its chance to win, the better one first.
        own: The player's banked total.
        rival: The leading rival's total.
        turn: The sum of the turn so far.
        goal: The total that wins.
    """
    best = options[0]
    rule = where_to_hold(best.action, own, rival, turn, goal)
    why = f"{rule.capitalize()}." if own + turn >= goal else f"At {own} to {rival}, {rule}."
    worth = f"which wins {percent(best.value)} of games against perfect play"
    return short_hint(options, worth, percent, why)


def _share(label: str, hits: int, trials: int, exact: float | None) -> tuple[str, ...]:
    """Return a row for `stats --detail`: an observed share, its 95% interval and its exact value.

    Args:
        label: The row's name, such as `P(1)`.
        hits: How often the event happened.
        trials: How often it could have happened.
        exact: The true probability, or None to leave that column empty.
    """
    low, high = share_interval(hits, trials)
    interval = f"{decimals(low)} to {decimals(high)}"
    return (
        label,
        decimals(hits / trials if trials else None),
        interval,
        "" if exact is None else decimals(exact),
    )


def _verdict(faces: Sequence[int]) -> str:
    """Return the result of a chi-square test of the die, given how often each face came up."""
    test = fairness(faces)
    if test is None:
        return "The chi-square test of the die needs at least 30 throws."
    meaning = "is suspicious" if test.p < _SUSPICIOUS else "gives no reason to doubt it"
    return (
        f"Die: chi-square = {decimals(test.chi_square)} on 5 degrees of freedom, "
        f"p = {decimals(test.p)}. That is the chance that a fair die strays at least this far "
        f"from even counts, so the result {meaning}."
    )


def detail_text(
    table: Table, counts: Statistics, odds: Odds | None, style: str, screen: Screen
) -> str:
    """Return the text of `stats --detail`: the observed figures, intervals and exact values.

    Args:
        table: The players and the goal.
        counts: The statistics of the games played so far.
        odds: The exact values for this table, or None if they cannot be computed.
        style: The output style, which decides how names are shown.
        screen: The space available, for wrapping the explanation.
    """
    names = shown_names(table.names, style)
    throws = sum(counts.faces)
    rows: list[Sequence[str]] = [("Figure", "Observed", "95% interval", "Exact")]
    for seat, name in enumerate(names):
        exact = odds.players[seat].win if odds else None
        rows.append(_share(f"{name} wins", counts.wins[seat], counts.games, exact))
    rows += [_share(f"P({face})", n, throws, 1 / 6) for face, n in enumerate(counts.faces, 1)]
    averages = [
        (f"{name} - A({strategy})", counts.throws[seat], counts.reached[seat])
        for seat, (name, strategy) in enumerate(zip(names, table.strategies, strict=True))
    ]
    averages.append((f"A({table.goal})", counts.winner_throws, counts.games_with_faces))
    exacts = [*(p.throws_to_risk for p in odds.players), odds.throws_to_win] if odds else []
    for at, (label, total, count) in enumerate(averages):
        exact = exacts[at] if exacts else None
        observed = decimals(total / count if count else None)
        rows.append((label, observed, "", "" if exact is None else _average(exact)))
    explanation = (
        "About 19 in 20 such intervals hold the true value; four times the games makes them "
        f"half as wide.\n\n{_verdict(counts.faces)}"
    )
    heading = f"Statistics for {pluralize(counts.games, 'game')} and {pluralize(throws, 'throw')}"
    return f"{heading}\n{columns(rows)}\n{wrap_paragraphs(explanation, screen)}"


def odds_json(odds: Odds) -> dict[str, object]:
    """Return the odds as a JSON document."""
    players = [player._asdict() for player in odds.players]
    return {"players": players, "throws_to_win": odds.throws_to_win}


def detail_json(counts: Statistics, odds: Odds | None) -> dict[str, object]:
    """Return the intervals, the test of the die and the exact values as a JSON document."""
    test = fairness(counts.faces)
    return {
        "win_intervals": [share_interval(wins, counts.games) for wins in counts.wins],
        "face_intervals": [share_interval(n, sum(counts.faces)) for n in counts.faces],
        "die": test._asdict() if test else None,
        "exact": odds_json(odds) if odds else None,
    }


def odds_plot(table: Table, odds: Odds, style: str, title: str) -> Plot:
    """Return a plot of each seat's chance to win.

    Args:
        table: The players, whose names and strategies label the bars.
        odds: The computed odds for that table.
        style: The output style, which decides how names are shown.
        title: The plot's title.
    """
    players = zip(shown_names(table.names, style), table.strategies, strict=True)
    return Plot(
        title,
        "Player (strategy), in seat order",
        "Chance to win",
        [f"{name} ({strategy})" for name, strategy in players],
        {"": [player.win for player in odds.players]},
    )


def turn_plot(risk: int, odds: TurnOdds) -> Plot:
    """Return a plot of the chance of each score in one turn."""
    title = f"One turn at risk factor {risk}: mean {decimals(odds.mean)}"
    points = [str(n) for n in odds.points]
    return Plot(title, "Points", "Chance", points, {"": list(odds.points.values())})


def best_plot(name: str, best: BestRisk) -> Plot:
    """Return a plot of one player's chance to win with each risk factor."""
    title = f"Best risk factor for {name}: {best.best}, winning {decimals(best.risks[best.best])}"
    series = {"": list(best.risks.values())}
    marks = {f"Best: {best.best}": [best.best - 1]}
    return Plot(title, "Risk factor", "Chance to win", list(best.risks), series, marks)


def review_table(review: Review, style: str) -> str:
    """Return the table for `review --all`: every choice that cost one human some chance to win."""
    (name,) = shown_names([review.name], style)
    heading = (
        f"Review of {name}: {pluralize(len(review.mistakes), 'choice')} lost winning chances\n"
    )
    if not review.mistakes:
        return heading
    rows: list[Sequence[object]] = [("Round", "Own", "Rival", "Turn", "Played", "Best", "Cost")]
    for mistake in review.mistakes:
        position = mistake.game.round, *mistake.game.own_and_rival, mistake.game.points
        rows.append((*position, mistake.played, mistake.best, decimals(mistake.cost)))
    return f"{heading}{columns(rows)}In all they cost {decimals(-review.choices)} of a win.\n"


def review_heading(review: Review, account: Account | None, style: str) -> str:
    """Return the first line of a human's review, which compares their luck with their choices.

    `account` splits the change in their chance to win into luck and each player's choices. It
    exists only for a two-player game with all its faces. Without it, only the cost of the choices
    is given.
    """
    (name,) = shown_names([review.name], style)
    if account is None:
        return f"The choices of {name} cost {percent(abs(review.choices))} in chance to win."
    return (
        f"{name}'s chance went from {percent(account.start)} to {percent(account.now)}: "
        f"luck {account.luck:+.1%}, choices {review.choices:+.1%}, "
        f"the rival's {account.rivals_choices:+.1%}."
    )


def _mistake_json(mistake: Mistake) -> dict[str, object]:
    own, rival = mistake.game.own_and_rival
    return {
        "round": mistake.game.round,
        "own": own,
        "rival": rival,
        "turn": mistake.game.points,
        "played": mistake.played,
        "best": mistake.best,
        "cost": mistake.cost,
        "kind": mistake.kind,
    }


def review_json(review: Review) -> dict[str, object]:
    """Return one human's review as a JSON document."""
    mistakes = list(map(_mistake_json, review.mistakes))
    return {"name": review.name, "choices": review.choices, "mistakes": mistakes}
