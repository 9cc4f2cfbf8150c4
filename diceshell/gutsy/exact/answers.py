"""Exact answers about Gutsy: who wins, which risk factor is best, and what to do now.

The modules that do the work are imported inside the functions, since NumPy would slow the start.
"""

from typing import Literal, NamedTuple

from diceshell.common.errors import DiceError, check_type
from diceshell.common.limits import MAX_GOAL, MAX_RISK, MAX_SOLVED_GOAL
from diceshell.common.numbers import check_count
from diceshell.common.slow_work import Progress, check_progress, no_progress
from diceshell.gutsy.strategies.kinds import KINDS, Strategy, check_solvable, parse_strategy
from diceshell.gutsy.table import GOAL, Table, check_automatic


class PlayerOdds(NamedTuple):
    """One seat's chance to win and, if known, its A figure: its throws for each banked turn."""

    name: str
    win: float
    throws_to_risk: float | None


class Odds(NamedTuple):
    """The seats' odds and, if known, A(goal): the mean throws of a game's winner."""

    players: tuple[PlayerOdds, ...]
    throws_to_win: float | None


class BestRisk(NamedTuple):
    """The best risk factor for a seat, and the chance to win with each."""

    best: int
    risks: dict[int, float]


class Option(NamedTuple):
    """A move, and the chance to win after it under best play."""

    action: Literal["throw", "hold"]
    value: float


def prepare(table: Table, progress: Progress = no_progress) -> None:
    """Work out the players' tables of stops now, while progress can be shown."""
    for strategy in table.strategies:
        strategy.stop_table(table.goal, progress)


def _all_ignore_rivals(table: Table) -> bool:
    """Whether no player watches the others' totals."""
    return all(strategy.ignores_rivals for strategy in table.strategies)


def _check_has_exact_answer(table: Table) -> None:
    """Refuse a table with a human, or one where somebody watches and there are not just two."""
    check_automatic(table)
    watchers = [strategy for strategy in table.strategies if not strategy.ignores_rivals]
    if not watchers:
        return
    if len(table.players) == 1:
        raise DiceError(
            f"a lone player always wins, and exact answers for {watchers[0]} need a rival; "
            "add one, or run 1e6 to estimate the throws"
        )
    if len(table.players) > 2:
        built_in = watchers[0].word in KINDS
        cause = "pace or optimal" if built_in else f"a strategy of your own such as {watchers[0]}"
        raise DiceError(
            f"with {cause}, exact answers need exactly two players; run 1e6 gives a close estimate"
        )


def odds(table: Table, *, progress: Progress = no_progress) -> Odds:
    """Compute each seat's exact chance to win.

    Args:
        table: Any number of risk factors and holdN, or any two automatic players.
        progress: Called now and then with the steps done and the steps in all.

    Returns:
        Each seat's odds. The A figures are None if a player watches the rival's total.

    Raises:
        DiceError: If the table has no exact answer, or finding it would take too long.
    """
    from diceshell.gutsy.exact import independent_players, two_players

    check_progress(progress)
    _check_has_exact_answer(table)
    if _all_ignore_rivals(table):
        curves = independent_players.table_curves(table, progress)
        figures = independent_players.figures(curves)
        players = map(PlayerOdds, table.names, figures.wins, figures.throws_to_risk)
        return Odds(tuple(players), figures.throws_to_win)
    prepare(table, progress)
    first, second = table.players
    (matchup,) = two_players.against_each(first.strategy, [second.strategy], table.goal, progress)
    first_odds = PlayerOdds(first.name, matchup.opening, throws_to_risk=None)
    second_odds = PlayerOdds(second.name, 1 - matchup.opening, throws_to_risk=None)
    return Odds((first_odds, second_odds), throws_to_win=None)


def _with_risk(table: Table, seat: int, risk: int) -> Table:
    """Return the table with a risk factor in `seat`."""
    strategies = table.strategies
    strategies[seat] = parse_strategy(risk)
    return Table(zip(table.names, strategies, strict=True), table.goal)


def _risk_factors(goal: int) -> list[Strategy]:
    """Return the risk factors from 1 to the goal."""
    return [parse_strategy(risk) for risk in range(1, goal + 1)]


def _risks_against_independent_players(table: Table, seat: int, progress: Progress) -> list[float]:
    """Return the seat's chance with each risk factor, against players who ignore it."""
    from diceshell.gutsy.exact.independent_players import (
        CurvesWanted,
        check_affordable,
        gets_turn,
        rounds_alone,
        solo_curves,
        table_curves,
        win_chance,
    )

    goal = table.goal
    # The highest risk makes the longest games, so its rounds are enough for all the others.
    slowest_table = _with_risk(table, seat, goal)
    plays = gets_turn(table_curves(slowest_table, no_progress))[seat]
    plans = [
        CurvesWanted(risk, min(len(plays), rounds_alone(risk, goal)))
        for risk in _risk_factors(goal)
    ]
    check_affordable(plans, goal)
    chances = []
    for plan in plans:
        curves = solo_curves(plan.strategy, goal, plan.rounds)
        chances.append(win_chance(curves, plays))
        progress(len(chances), goal)
    return chances


def _risks_against_watcher(table: Table, seat: int, progress: Progress) -> list[float]:
    """Return the seat's chance with each risk factor, against one player who watches it."""
    from diceshell.gutsy.exact.two_players import against_each

    goal = table.goal
    rival = table.strategies[1 - seat]
    if goal > MAX_SOLVED_GOAL:
        raise DiceError(f"against {rival}, best handles goals up to {MAX_SOLVED_GOAL}; try odds")
    prepare(table, progress)
    # Seen from the rival's side, this is one strategy against many, which can be solved at once.
    matchups = against_each(rival, _risk_factors(goal), goal, progress)
    rival_wins = [matchup.second if seat == 0 else matchup.opening for matchup in matchups]
    return [1 - chance for chance in rival_wins]


def best_risk(table: Table, seat: int, *, progress: Progress = no_progress) -> BestRisk:
    """Try every risk factor up to the goal in one seat, with the other players unchanged.

    Args:
        table: Two or more players, as for `odds`.
        seat: The seat to change, counted from 0.
        progress: Called now and then with the steps done and the steps in all.

    Returns:
        The best risk factor, and the chance to win with each.

    Raises:
        DiceError: If there is no such seat, or the table has no exact answer.
    """
    check_progress(progress)
    check_type(table, Table, "the table")
    if len(table.players) < 2:
        raise DiceError("a lone player wins with any risk factor; add a rival first")
    seat = check_count(seat, "the seat", 0, len(table.players) - 1)
    # Whoever sits there now, even a human, has no bearing on the answer.
    table = _with_risk(table, seat, 1)
    _check_has_exact_answer(table)
    if _all_ignore_rivals(table):
        chances = _risks_against_independent_players(table, seat, progress)
    else:
        chances = _risks_against_watcher(table, seat, progress)
    risks = dict(enumerate(chances, 1))
    # Rounding lets the lowest of equally good risk factors win.
    best = max(risks, key=lambda risk: round(risks[risk], 12))
    return BestRisk(best, risks)


def hint(
    own: int, rival: int, turn: int, *, goal: int = GOAL, progress: Progress = no_progress
) -> tuple[Option, ...]:
    """Say whether to throw or to hold in a two-player game.

    Args:
        own: The player's banked total.
        rival: The other player's total.
        turn: The points thrown in this turn and not yet banked.
        goal: The total that wins, up to 250.
        progress: Called now and then with the steps done and the steps in all.

    Returns:
        Both moves, the better first, each with its chance to win if both then play best.

    Raises:
        DiceError: If a number is out of range.
    """
    from diceshell.gutsy.strategies.optimal import action_chances, solution

    check_progress(progress)
    goal = check_count(goal, "the goal", 1, MAX_GOAL)
    check_solvable(goal)
    own = check_count(own, "your total", 0, goal - 1)
    rival = check_count(rival, "the rival's total", 0, goal - 1)
    turn = check_count(turn, "the turn's sum", 0, MAX_RISK + 5)
    after_throw, after_hold = action_chances(solution(goal, progress), own, rival, turn)
    throw = Option("throw", after_throw)
    hold = Option("hold", after_hold)
    return (hold, throw) if hold.value >= throw.value else (throw, hold)
