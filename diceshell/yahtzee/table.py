"""Who plays the scorecard game, and under which joker rule."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from diceshell.common.errors import DiceError, check_type, choose
from diceshell.common.names import check_seating, name_pairs
from diceshell.yahtzee.card import JOKER_RULES

STRATEGIES = {
    "human": "you decide, with reroll and score",
    "optimal": "the highest mean score",
    "greedy": "the most points in the current turn",
    "beginner": "the commonest face, and then the box that pays most",
}


def parse_strategy(word: str) -> str:
    """Read a strategy's word."""
    return choose("scorecard strategy", word, STRATEGIES)


@dataclass(frozen=True, init=False)
class Table:
    """The players of a scorecard game in seat order, and the joker rule.

    Args:
        players: Names with their strategies, as a dict or as pairs. The automatic strategies are
            "optimal", "greedy" and "beginner".
        joker: "forced" or "free".

    Raises:
        DiceError: If a name, a strategy or the joker rule is not allowed.

    Example:
        >>> Table({"Amy": "optimal"}, joker="free").names
        ('Amy',)
    """

    names: tuple[str, ...]
    strategies: tuple[str, ...]
    joker: str

    def __init__(
        self, players: Mapping[str, str] | Iterable[tuple[str, str]] = (), joker: str = "forced"
    ) -> None:
        pairs = name_pairs(players)
        # A frozen dataclass refuses plain assignment, even here.
        object.__setattr__(self, "names", tuple(name for name, _ in pairs))
        object.__setattr__(self, "strategies", tuple(parse_strategy(word) for _, word in pairs))
        object.__setattr__(self, "joker", choose("joker rule", joker, JOKER_RULES))
        check_seating(self.names)


def check_automatic(table: Table) -> None:
    """Refuse a table that cannot play by itself."""
    check_type(table, Table, "the table")
    if not table.names or "human" in table.strategies:
        raise DiceError("seat at least one player, and only optimal, greedy or beginner ones")
