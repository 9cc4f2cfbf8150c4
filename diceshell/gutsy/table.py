"""Who plays Gutsy, and to what goal."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from diceshell.common.errors import DiceError, check_type
from diceshell.common.limits import MAX_GOAL
from diceshell.common.names import check_seating, name_pairs
from diceshell.common.numbers import check_count
from diceshell.gutsy.strategies.kinds import (
    HUMAN,
    AnyStrategy,
    Strategy,
    check_solvable,
    parse_strategy,
)

GOAL = 101


class Player(NamedTuple):
    """One seat at the table."""

    name: str
    strategy: Strategy


@dataclass(frozen=True, init=False)
class Table:
    """The players of a Gutsy game in seat order, and the goal.

    Args:
        players: Names with their strategies, as a dict or as pairs. A strategy is a risk factor
            such as 20, or a word such as "hold25", "pace" or "optimal". It may also be a
            function of `(own, rival, turn)` that returns True to hold; that is asked once about
            every position, and needs a goal of at most 250.
        goal: The total that wins, up to 1,000.

    Raises:
        DiceError: If a name, a strategy or the goal is not allowed.

    Example:
        >>> Table({"Amy": 20, "Ben": "hold25"}, goal=100).names
        ['Amy', 'Ben']
    """

    players: tuple[Player, ...]
    goal: int

    def __init__(
        self,
        players: Mapping[str, AnyStrategy] | Iterable[tuple[str, AnyStrategy]] = (),
        goal: int = GOAL,
    ) -> None:
        seated = tuple(Player(name, parse_strategy(word)) for name, word in name_pairs(players))
        # A frozen dataclass refuses plain assignment, even here.
        object.__setattr__(self, "players", seated)
        object.__setattr__(self, "goal", check_count(goal, "the goal", 1, MAX_GOAL))
        check_seating(self.names)
        for strategy in self.strategies:
            if strategy.kind.stop_table:
                check_solvable(self.goal, strategy)

    @property
    def names(self) -> list[str]:
        """The names in seat order."""
        return [player.name for player in self.players]

    @property
    def strategies(self) -> list[Strategy]:
        """The strategies in seat order."""
        return [player.strategy for player in self.players]


def check_automatic(table: Table) -> None:
    """Refuse a table that cannot play by itself."""
    check_type(table, Table, "the table")
    if not table.players:
        raise DiceError("the table has no players; seat one first")
    if HUMAN in table.strategies:
        raise DiceError(
            "a human's choices cannot be computed; seat automatic players only, or use run"
        )
