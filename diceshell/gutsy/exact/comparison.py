"""Compares strategies fairly: each pair plays both seats, since the first has an edge."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from diceshell.common.errors import DiceError, check_iterable, check_type, quoted
from diceshell.common.limits import MAX_COMPARED, MAX_GOAL, MAX_RISK
from diceshell.common.numbers import check_count, parse_count
from diceshell.common.slow_work import Progress, check_progress, no_progress
from diceshell.gutsy.strategies.kinds import (
    HUMAN,
    AnyStrategy,
    Strategy,
    check_solvable,
    parse_strategy,
)
from diceshell.gutsy.table import GOAL

# A chance this close to one half is even, whatever the rounding did.
_TIE = 1e-9
# The word need not be repeated: hold10..40 is hold10..hold40.
_RANGE = re.compile(r"(?P<word>[a-z]*)(?P<first>\d+)\.\.(?P=word)?(?P<last>\d+)")


class Ranked(NamedTuple):
    """A strategy, and its mean chance against the others."""

    strategy: str
    win: float


class Comparison(NamedTuple):
    """`wins[i][j]` is the chance that strategy i beats j, over both seats."""

    goal: int
    strategies: tuple[str, ...]
    wins: tuple[tuple[float, ...], ...]
    ranking: tuple[Ranked, ...]

    @property
    def unbeaten(self) -> tuple[str, ...]:
        """The strategies that win at least half their games against each of the others.

        The ranking's leader need not be one: it may owe its mean to routing the weakest.
        """
        rows = zip(self.strategies, self.wins, strict=True)
        words = [word for word, row in rows if min(row) > 0.5 - _TIE]
        # A strategy that was entered twice is named once.
        return tuple(dict.fromkeys(words))


class _Entrant(NamedTuple):
    """A strategy, and what the results call it."""

    label: str
    strategy: Strategy


def _expand_range(text: str) -> list[str]:
    """Write out a range such as `10..40` or `hold40..hold10`."""
    match = _RANGE.fullmatch(text.lower())
    if not match:
        raise DiceError(f"{quoted(text)} is not a range; write 10..40 or hold10..hold40")
    first = parse_count(match["first"], "a range's end", 1, MAX_RISK)
    last = parse_count(match["last"], "a range's end", 1, MAX_RISK)
    step = 1 if first <= last else -1
    return [f"{match['word']}{level}" for level in range(first, last + step, step)]


def _read_list(strategies: Iterable[AnyStrategy]) -> list[_Entrant]:
    """Return the strategies with their ranges written out, each labelled with its own word."""
    entrants: list[Strategy] = []
    for given in check_iterable(strategies, "the strategies"):
        if isinstance(given, str) and ".." in given:
            entrants += map(parse_strategy, _expand_range(given))
        else:
            entrants.append(parse_strategy(given))
    return [_Entrant(str(strategy), strategy) for strategy in entrants]


def _read_labelled(label: str, given: AnyStrategy) -> _Entrant:
    """Return one entry of a dictionary of strategies."""
    check_type(label, str, "a label")
    if not label.strip():
        raise DiceError("a label cannot be empty; write one as in {'bold': 30}")
    if isinstance(given, str) and ".." in given:
        raise DiceError(
            f"the label {quoted(label)} names one strategy, not the range {quoted(given)}; "
            "give each its own label, or put the range in a list"
        )
    return _Entrant(label, parse_strategy(given))


def _check_comparable(entrants: list[Strategy], goal: int) -> None:
    """Refuse too few or too many strategies, and any whose chances cannot be computed."""
    if not 2 <= len(entrants) <= MAX_COMPARED:
        raise DiceError(f"compare takes from 2 to {MAX_COMPARED} strategies, not {len(entrants):,}")
    if HUMAN in entrants:
        raise DiceError(
            "a human's choices cannot be computed; name strategies, as in compare 20 pace"
        )
    for strategy in entrants:
        if strategy.kind.stop_table:
            check_solvable(goal, strategy)


def _pair_chances(
    strategies: list[Strategy], goal: int, progress: Progress
) -> dict[tuple[Strategy, Strategy], float]:
    """Return a dict: chances[one, other] is the chance that `one` wins. Each pair appears once."""
    # NumPy would slow the start.
    from diceshell.gutsy.exact import independent_players, two_players

    independent = [strategy for strategy in strategies if strategy.ignores_rivals]
    watchers = [strategy for strategy in strategies if not strategy.ignores_rivals]
    chances = {}
    if len(independent) > 1:
        chances = independent_players.pair_chances(independent, goal, progress)
    for done, watcher in enumerate(watchers, 1):
        rivals = [*independent, *watchers[done:]]
        for matchup in two_players.against_each(watcher, rivals, goal, no_progress):
            chances[watcher, matchup.rival] = (matchup.opening + matchup.second) / 2
        progress(done, len(watchers))
    return chances


def compare(
    strategies: Iterable[AnyStrategy] | Mapping[str, AnyStrategy],
    *,
    goal: int = GOAL,
    progress: Progress = no_progress,
) -> Comparison:
    """Rank strategies by their exact chance against each other, over both seats.

    Args:
        strategies: From 2 to 100, as for `Table`. A range such as "10..40" stands for several.
            A dictionary gives each one a label, which stands for it in the results.
        goal: The total that wins.
        progress: Called now and then with the steps done and the steps in all.

    Returns:
        The chance for each pair, and the strategies by their mean chance, best first.

    Raises:
        DiceError: If a strategy is unknown or human, a label is empty, is not text or has a
            range, or the answer would take too long.

    Example:
        >>> round(compare([20, 25]).wins[0][1], 4)
        0.4882
        >>> compare({"careful": 20, "bold": 25}).unbeaten
        ('bold',)
    """
    check_progress(progress)
    goal = check_count(goal, "the goal", 1, MAX_GOAL)
    if isinstance(strategies, Mapping):
        labelled = [_read_labelled(label, given) for label, given in strategies.items()]
    else:
        labelled = _read_list(strategies)
    labels = tuple(entrant.label for entrant in labelled)
    entrants = [entrant.strategy for entrant in labelled]
    _check_comparable(entrants, goal)
    without_repeats = list(dict.fromkeys(entrants))
    known = _pair_chances(without_repeats, goal, progress)

    def chance(one: Strategy, other: Strategy) -> float:
        if one == other:
            return 0.5
        return known[one, other] if (one, other) in known else 1 - known[other, one]

    wins = tuple(tuple(chance(one, other) for other in entrants) for one in entrants)
    # A strategy's even game against itself is left out of its mean.
    means = [(sum(row) - 0.5) / (len(row) - 1) for row in wins]
    # Rounding keeps equally good strategies in the order in which they were given.
    ranking = sorted(map(Ranked, labels, means), key=lambda ranked: -round(ranked.win, 12))
    return Comparison(goal, labels, wins, tuple(ranking))
