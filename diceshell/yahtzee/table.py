"""Who plays the scorecard game, and under which joker rule."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from diceshell.common.errors import choose
from diceshell.common.names import check_seating, clean_name
from diceshell.yahtzee.card import JOKER_RULES

STRATEGIES = {
    "human": "you decide, with reroll and score",
    "optimal": "the highest mean score",
    "greedy": "the most points in the current turn",
}


def parse_strategy(word: str) -> str:
    """Read a strategy's word."""
    return choose("scorecard strategy", word, STRATEGIES)


@dataclass(frozen=True, init=False)
class Table:
    """Players in seat order, as in `Table({"Amy": "optimal"}, joker="free")`."""

    names: tuple[str, ...]
    strategies: tuple[str, ...]
    joker: str

    def __init__(
        self, players: Mapping[str, str] | Iterable[tuple[str, str]] = (), joker: str = "forced"
    ) -> None:
        """Check and seat the players."""
        pairs = list(players.items() if isinstance(players, Mapping) else players)
        object.__setattr__(self, "names", tuple(clean_name(name) for name, _ in pairs))
        object.__setattr__(self, "strategies", tuple(parse_strategy(word) for _, word in pairs))
        object.__setattr__(self, "joker", choose("joker rule", joker, JOKER_RULES))
        check_seating(self.names)
