"""When a Gutsy player stops throwing."""

import re
from collections.abc import Callable
from typing import Literal, NamedTuple

from diceshell.common.errors import DiceError, unknown
from diceshell.common.limits import MAX_RISK, MAX_SOLVED_GOAL
from diceshell.common.numbers import check_count, parse_count

STRATEGIES = {
    "20": "a risk factor: stop when the turn reaches it",
    "hold20": "like a risk factor, but stop as soon as banking would win",
    "pace": "take more risk when behind, less when ahead",
    "optimal": "the best chance to win a two-player game",
    "human": "you decide, with throw and hold",
}

Stops = Callable[[int], bool]
"""Says whether to bank a turn of so many points."""


class Strategy(NamedTuple):
    """A way to play. `level` is the N of a risk factor or of holdN."""

    kind: Literal["risk", "hold", "pace", "optimal", "human"]
    level: int = 0

    def __str__(self) -> str:
        """Return the word that users type."""
        if self.kind == "risk":
            return str(self.level)
        return f"hold{self.level}" if self.kind == "hold" else self.kind

    @property
    def ignores_rivals(self) -> bool:
        """Whether the other players' totals never change a choice."""
        return self.kind in ("risk", "hold")


PACE, OPTIMAL, HUMAN = Strategy("pace"), Strategy("optimal"), Strategy("human")


def parse_risk(text: str) -> int:
    """Read a typed risk factor."""
    return parse_count(text, "the risk factor", 1, MAX_RISK)


def parse_strategy(word: str | int) -> Strategy:
    """Read a risk factor or a strategy's word."""
    if not isinstance(word, str):
        return Strategy("risk", check_count(word, "the risk factor", 1, MAX_RISK))
    word = word.strip()
    for strategy in (PACE, OPTIMAL, HUMAN):
        if word.lower() == strategy.kind:
            return strategy
    if match := re.fullmatch(r"hold ?([-+]?\d.*)", word, re.IGNORECASE):
        return Strategy("hold", parse_count(match[1], "the N of holdN", 1, MAX_RISK))
    if not word[:1].isalpha():
        return Strategy("risk", parse_risk(word))
    advice = "use a risk factor such as 20, or hold20, pace, optimal or human"
    raise unknown("Gutsy strategy", word, STRATEGIES, advice)


def check_solvable(goal: int) -> None:
    """Refuse a goal for which optimal play is not solved."""
    if goal > MAX_SOLVED_GOAL:
        raise DiceError(f"optimal play is solved for goals up to {MAX_SOLVED_GOAL}, not {goal:,}")


def target(strategy: Strategy, own: int, rival: int, goal: int) -> int:
    """Return the turn's sum at which a risk factor, holdN or pace stops."""
    if strategy.kind == "risk":
        return strategy.level
    needed = goal - own
    if strategy.kind == "hold":
        return min(strategy.level, needed)
    if max(own, rival) >= goal - 29:
        return needed
    return max(1, min(21 + (rival - own + 4) // 8, needed))


def stopping_rule(strategy: Strategy, own: int, rival: int, goal: int) -> Stops:
    """Return how an automatic player decides in a turn that starts from these totals."""
    if strategy.kind == "optimal":
        from diceshell.gutsy.optimal import solution

        next_stop = solution(goal).next_stop[own, rival].tobytes()
        return lambda points: next_stop[points] == points
    enough = target(strategy, own, rival, goal)
    return lambda points: points >= enough
