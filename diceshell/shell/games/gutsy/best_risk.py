"""Answers `best` without a player's name: which risk factor is best in general?

There are two answers, and they can differ: the risk factor that scores the most points in an
average turn, and the one that does best in whole games against other risk factors.
"""

from collections.abc import Mapping, Sequence

from diceshell import gutsy
from diceshell.common.errors import join_words
from diceshell.common.limits import MAX_COMPARED
from diceshell.render.advice import percent
from diceshell.render.layout import wrap_paragraphs
from diceshell.render.plots import Plot
from diceshell.shell.core.answers import Answer, sheet_of
from diceshell.shell.core.context import Context
from diceshell.shell.games.gutsy.advice_text import best_risks

_RISKS = range(1, MAX_COMPARED + 1)


def good_turns_to_goal(risk: int, goal: int) -> float:
    """Return how many banked turns a risk factor needs to reach the goal, on average."""
    chances = {points: p for points, p in gutsy.turn_odds(risk).points.items() if points}
    chance_to_bank = sum(chances.values())
    # turns[needed] is the answer for a player who still needs that many points.
    turns = [0.0]
    for needed in range(1, goal + 1):
        later = sum(p * turns[max(0, needed - points)] for points, p in chances.items())
        turns.append(1 + later / chance_to_bank)
    return turns[goal]


def _listed(risks: Sequence[int]) -> str:
    """Join risk factors for a sentence, as in "20 and 21"."""
    return join_words(map(str, risks), "and")


def _reason(winner: int, richest: int, chance: float, goal: int) -> str:
    """Explain why the risk factor that wins games is not the one with the most points a turn.

    Args:
        winner: The risk factor that does best head to head.
        richest: The risk factor with the highest mean turn.
        chance: The chance that `winner` beats `richest`, averaged over both seat orders.
        goal: The total that wins.
    """
    return (
        f"They differ because points past {goal} are wasted. To get there, {winner} needs "
        f"{good_turns_to_goal(winner, goal):.1f} good turns on average, and {richest} needs "
        f"{good_turns_to_goal(richest, goal):.1f}. Over both seats, {winner} beats {richest} in "
        f"{percent(chance)} of games."
    )


def _plot(winner: int, chances: Mapping[int, float], goal: int) -> Plot:
    """Return a plot of each risk factor's chance against `winner`, the best head to head."""
    title = f"Gutsy to {goal}: chance against {winner}, over both seats"
    series = {"": list(chances.values())}
    return Plot(title, "Risk factor", "Chance to win", list(chances), series, as_lines=True)


def best_in_general(context: Context, goal: int) -> Answer:
    """Find the risk factors with the most points a turn, and those that no other beats."""
    means = {risk: gutsy.turn_odds(risk).mean for risk in _RISKS}
    richest = best_risks(means)
    with context.progress() as progress:
        comparison = gutsy.compare(_RISKS, goal=goal, progress=progress)
    unbeaten = [int(word) for word in comparison.unbeaten]
    # There may be no unbeaten risk factor, so pick the one whose worst pairing is the least bad.
    winner = max(_RISKS, key=lambda risk: round(min(comparison.wins[risk - 1]), 9))
    chances = {risk: comparison.wins[risk - 1][winner - 1] for risk in _RISKS}
    lines = [f"Most points a turn: {_listed(richest)}, with {means[richest[0]]:.2f} on average."]
    among = f"risk factor from 1 to {_RISKS[-1]}"
    if unbeaten:
        lines.append(f"Best in a game to {goal}: {_listed(unbeaten)}, which no {among} beats.")
    else:
        lines.append(f"In a game to {goal}, every {among} loses to another; {winner} by the least.")
    if winner not in richest:
        lines.append(_reason(winner, richest[0], 1 - chances[richest[0]], goal))
    risks = [{"risk": risk, "mean": means[risk], "win": chances[risk]} for risk in _RISKS]
    return Answer(
        "".join(wrap_paragraphs(line, context.out.screen) for line in lines),
        {"goal": goal, "best": winner, "unbeaten": unbeaten, "best_mean": richest, "risks": risks},
        _plot(winner, chances, goal),
        sheet=sheet_of(risks),
        tip="compare ranks by the mean against whoever is entered, so its leader can differ.",
    )
