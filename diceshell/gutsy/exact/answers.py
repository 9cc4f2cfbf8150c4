"""Exact answers about Gutsy: who wins, which risk factor is best, and what to do now.

NumPy is imported only when one is asked for.
"""

from typing import Literal, NamedTuple

from diceshell.common.errors import DiceError, check_type
from diceshell.common.limits import MAX_GOAL, MAX_RISK, MAX_SOLVED_GOAL
from diceshell.common.numbers import check_count
from diceshell.common.slow_work import Progress, check_progress, no_progress
from diceshell.gutsy.strategies.kinds import KINDS, AnyStrategy, check_solvable, parse_strategy
from diceshell.gutsy.table import GOAL, Table, check_automatic


class PlayerOdds(NamedTuple):
    """One seat's chance to win, and its long-run A figure where that is known."""

    name: str
    win: float
    throws_to_risk: float | None


class Odds(NamedTuple):
    """The seats' odds, and the long-run A(goal) where that is known."""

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


def _is_race(table: Table) -> bool:
    """Whether no player watches the others. If one does, there must be exactly two."""
    check_automatic(table)
    watchers = [strategy for strategy in table.strategies if not strategy.ignores_rivals]
    if not watchers:
        return True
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
    return False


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
    if _is_race(table):
        wins, to_risk, to_win = independent_players.figures(
            independent_players.table_curves(table, progress)
        )
        return Odds(tuple(map(PlayerOdds, table.names, wins, to_risk)), to_win)
    prepare(table, progress)
    first, second = table.strategies
    ((_, win, _),) = two_players.against_each(first, [second], table.goal, progress)
    return Odds(tuple(map(PlayerOdds, table.names, (win, 1 - win), (None, None))), None)


def _with_risk(table: Table, seat: int, risk: int) -> Table:
    """Return the table with a risk factor in `seat`."""
    seated: list[AnyStrategy] = [
        risk if at == seat else each for at, each in enumerate(table.strategies)
    ]
    return Table(zip(table.names, seated, strict=True), table.goal)


def _race_chances(table: Table, seat: int, progress: Progress) -> list[float]:
    """Try every risk factor against players who ignore it."""
    from diceshell.gutsy.exact import independent_players

    goal = table.goal
    # The highest risk makes the longest games, so its rounds are enough for all the others.
    plays = independent_players.gets_turn(
        independent_players.table_curves(_with_risk(table, seat, goal), no_progress)
    )[seat]
    risks = (parse_strategy(risk) for risk in range(1, goal + 1))
    plans = [
        (risk, min(len(plays), independent_players.rounds_alone(risk, goal))) for risk in risks
    ]
    independent_players.check_affordable(plans, goal)
    chances = []
    for strategy, rounds in plans:
        chances.append(
            independent_players.win_chance(
                independent_players.solo_curves(strategy, goal, rounds), plays
            )
        )
        progress(len(chances), goal)
    return chances


def _duel_chances(table: Table, seat: int, progress: Progress) -> list[float]:
    """Try every risk factor against one player who watches it."""
    from diceshell.gutsy.exact.two_players import against_each

    goal = table.goal
    rival = table.strategies[1 - seat]
    if goal > MAX_SOLVED_GOAL:
        raise DiceError(f"against {rival}, best handles goals up to {MAX_SOLVED_GOAL}; try odds")
    prepare(table, progress)
    risks = [parse_strategy(risk) for risk in range(1, goal + 1)]
    duels = against_each(rival, risks, goal, progress)
    return [1 - (second if seat == 0 else opening) for _, opening, second in duels]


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
    if len(check_type(table, Table, "the table").players) < 2:
        raise DiceError("a lone player wins with any risk factor; add a rival first")
    seat = check_count(seat, "the seat", 0, len(table.players) - 1)
    table = _with_risk(table, seat, 1)
    method = _race_chances if _is_race(table) else _duel_chances
    risks = dict(enumerate(method(table, seat, progress), 1))
    # Rounding lets the lowest of equally good risk factors win.
    return BestRisk(max(risks, key=lambda risk: round(risks[risk], 12)), risks)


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
    throw, hold = action_chances(solution(goal, progress), own, rival, turn)
    options = Option("hold", hold), Option("throw", throw)
    return options if hold >= throw else options[::-1]
