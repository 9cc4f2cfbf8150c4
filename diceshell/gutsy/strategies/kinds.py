"""When a Gutsy player stops throwing.

To add a strategy, write one function and give it one entry in `KINDS`. The function returns the
turn's sum at which to hold. As its parameters, it names whichever of these facts it needs:

    own     the player's banked total
    rival   the leading other player's total
    goal    the total that wins
    level   the N in a word such as holdN

The engines see from those names which of their methods suit the strategy.
"""

import inspect
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import repeat
from typing import TYPE_CHECKING, NamedTuple

from diceshell.common.errors import DiceError, join_words, quoted, unknown_word_error
from diceshell.common.limits import MAX_COMPARED, MAX_RISK, MAX_SOLVED_GOAL
from diceshell.common.numbers import check_count, parse_count
from diceshell.common.slow_work import Progress, no_progress

if TYPE_CHECKING:
    from diceshell.gutsy.strategies.optimal import StopTable

StoppingRule = Callable[[int], bool]
"""Says whether to bank a turn of so many points."""


def risk_factor(level: int) -> int:
    """Hold at a fixed sum, even when less would win."""
    return level


def hold_at(level: int, own: int, goal: int) -> int:
    """Hold at a fixed sum, or as soon as banking would win."""
    return min(level, goal - own)


def keep_pace(own: int, rival: int, goal: int) -> int:
    """Aim higher when behind, and go for the win once either player is near the goal."""
    needed = goal - own
    if max(own, rival) >= goal - 29:
        return needed
    # One point more for every eight behind. Adding 4 rounds to the nearest.
    target = 21 + (rival - own + 4) // 8
    return max(1, min(target, needed))


def optimal(goal: int, progress: Progress) -> "StopTable":
    """Hold wherever that gives the best chance against a perfect rival."""
    from diceshell.gutsy.strategies.optimal import solution  # NumPy would slow the start.

    return solution(goal, progress).next_stop


class Kind(NamedTuple):
    """An entry in the table of strategies. With neither function, a person decides."""

    summary: str
    target: Callable[..., int] | None = None
    stop_table: "Callable[[int, Progress], StopTable] | None" = None
    """For a strategy that may hold at one sum and throw at a higher one."""


KINDS = {
    "N": Kind("a risk factor: stop when the turn reaches it", target=risk_factor),
    "holdN": Kind("like a risk factor, but stop as soon as banking would win", target=hold_at),
    "pace": Kind("take more risk when behind, less when ahead", target=keep_pace),
    "optimal": Kind("the best chance to win a two-player game", stop_table=optimal),
    "human": Kind("you decide, with throw and hold"),
}
STRATEGIES = {pattern.replace("N", "20"): kind.summary for pattern, kind in KINDS.items()}
"""An example of each strategy's word with its meaning, for help and completion."""


@dataclass(frozen=True)
class Strategy:
    """One player's way to play: the word that users type, its kind, and the N in the word."""

    word: str
    kind: Kind
    level: int = 0

    def __str__(self) -> str:
        return self.word

    @cached_property
    def facts(self) -> tuple[str, ...]:
        """The names of the facts that this strategy's choices depend on."""
        if self.kind.target is None:
            return ("own", "rival", "goal")
        return tuple(inspect.signature(self.kind.target).parameters)

    @cached_property
    def ignores_rivals(self) -> bool:
        """Whether the other players' totals never change a choice."""
        return "rival" not in self.facts

    @cached_property
    def ignores_totals(self) -> bool:
        """Whether every turn stops at the same sum."""
        return self.ignores_rivals and "own" not in self.facts

    def stop_table(self, goal: int, progress: Progress = no_progress) -> "StopTable | None":
        """Return the strategy's table of stops, if it plays by one."""
        return self.kind.stop_table(goal, progress) if self.kind.stop_table else None

    def target(self, own: int, rival: int, goal: int) -> int:
        """Return the lowest sum at which a turn that starts from these totals is banked."""
        if self.kind.target is not None:
            known = {"own": own, "rival": rival, "goal": goal, "level": self.level}
            return self.kind.target(*[known[fact] for fact in self.facts])
        next_stop = self.stop_table(goal)
        if next_stop is None:
            raise DiceError("a human's choices cannot be computed")
        return int(next_stop[own, rival, 0])

    def targets(self, own: int, goal: int) -> list[int]:
        """Return `target` for each total of the rival, or just one if that does not matter."""
        if self.kind.target is None or self.ignores_rivals:
            return [self.target(own, 0, goal)]
        # A table of targets may have a million entries, so `map` calls the function directly.
        known: dict[str, Iterable[int]] = {
            "own": repeat(own),
            "rival": range(goal),
            "goal": repeat(goal),
            "level": repeat(self.level),
        }
        return list(map(self.kind.target, *(known[fact] for fact in self.facts)))

    def stopping_rule(self, own: int, rival: int, goal: int) -> StoppingRule:
        """Return how an automatic player decides in a turn that starts from these totals."""
        stop_table = self.stop_table(goal)
        if stop_table is not None:
            # Bytes are quicker to index than an array.
            next_stop = stop_table[own, rival].tobytes()
            return lambda points: next_stop[points] == points
        target = self.target(own, rival, goal)
        return lambda points: points >= target


def parse_risk(text: str) -> int:
    """Read a typed risk factor."""
    return parse_count(text, "the risk factor", 1, MAX_RISK)


AnyStrategy = Strategy | str | int | Callable[[int, int, int], bool]
"""What a user may give as a strategy: a risk factor, a word, or a function that says to hold."""


@lru_cache(maxsize=MAX_COMPARED + 1)
def rule_strategy(name: str, rule: str) -> Strategy:
    """Return the strategy that holds when a rule such as `turn >= 20` is true.

    It is cached, so that its tables of stops are worked out only once.
    """
    from diceshell.gutsy.strategies.own import Rule  # NumPy would slow the start.

    if not re.fullmatch(r"[a-z][a-z0-9_-]{0,19}", name):
        raise DiceError(
            f"{quoted(name)} cannot name a strategy; start with a letter from a to z, and go on "
            "with up to 19 letters, digits or hyphens"
        )
    checked = Rule(rule)
    return Strategy(name, Kind(checked.text, stop_table=checked))


def _function_strategy(function: Callable[[int, int, int], bool]) -> Strategy:
    """Return the strategy that holds when a Python function says so."""
    from diceshell.gutsy.strategies.own import Function  # NumPy would slow the start.

    # A lambda's name is "<lambda>".
    name = getattr(function, "__name__", "function").strip("<>")
    return Strategy(name, Kind("a Python function", stop_table=Function(function)))


def _named_strategy(word: str) -> Strategy:
    """Return the strategy for a word such as `pace` or `hold25`."""
    for pattern, kind in KINDS.items():
        # N matches whatever starts like a number, so that `hold-5` gets an error about its N.
        match = re.fullmatch(pattern.replace("N", r" ?([-+]?\d.*)"), word, re.IGNORECASE)
        if not match:
            continue
        if "N" not in pattern:
            return Strategy(pattern, kind)
        level = parse_count(match[1], f"the N of {pattern}", 1, MAX_RISK)
        return Strategy(pattern.replace("N", str(level)), kind, level)
    risk, *others = STRATEGIES
    advice = f"use a risk factor such as {risk}, or {join_words(others)}"
    raise unknown_word_error("Gutsy strategy", word, STRATEGIES, advice)


def parse_strategy(word: AnyStrategy) -> Strategy:
    """Read a risk factor, a word that fits an entry of `KINDS`, or a function."""
    if isinstance(word, Strategy):
        return word
    if callable(word):
        return _function_strategy(word)
    if not isinstance(word, str):
        word = str(check_count(word, "the risk factor", 1, MAX_RISK))
    word = word.strip()
    if word[:1].isalpha():
        return _named_strategy(word)
    risk = parse_risk(word)
    return Strategy(str(risk), KINDS["N"], risk)


HUMAN = parse_strategy("human")
OPTIMAL = parse_strategy("optimal")


def check_solvable(goal: int, strategy: Strategy = OPTIMAL) -> None:
    """Refuse a goal that is too high for a table of stops."""
    if goal > MAX_SOLVED_GOAL:
        subject = "optimal play is solved" if strategy == OPTIMAL else f"{strategy} can be played"
        raise DiceError(f"{subject} for goals up to {MAX_SOLVED_GOAL}, not {goal:,}")
