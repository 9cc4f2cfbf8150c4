"""Everything that the shell remembers. It is immutable, so a failed command changes nothing."""

import os
from typing import TYPE_CHECKING, NamedTuple

from diceshell.common.errors import DiceError
from diceshell.common.limits import MAX_SEED
from diceshell.common.numbers import parse_count
from diceshell.render.layout import STYLES

# The games are not imported until a command needs them, which keeps the start quick.
if TYPE_CHECKING:
    from diceshell.shell.tables.sitting import AnySitting
    from diceshell.yahtzee.rolls import Rolls

SETTINGS = {
    "style": STYLES,
    "dice": {"auto": "the shell throws the dice", "manual": "you type what real dice show"},
}


class Settings(NamedTuple):
    """What `set` changes."""

    style: str = "standard"
    dice: str = "auto"


class DicePosition(NamedTuple):
    """The seed, how many table games and hands have drawn on it, and the rigged faces."""

    seed: int
    games: int = 0
    hands: int = 0
    rigged: bytes = b""


class OneHand(NamedTuple):
    """The latest one-hand game, with the rigged faces that each reroll used, for undo."""

    rolls: "Rolls"
    rigged: tuple[bytes, ...] = ()


class State(NamedTuple):
    """The whole state. `hands` counts the final hands of one-hand games by rank."""

    dice: DicePosition
    settings: Settings = Settings()
    sitting: "AnySitting | None" = None
    hand: OneHand | None = None
    hands: tuple[int, ...] = (0,) * 7

    @property
    def open_hand(self) -> OneHand | None:
        """The one-hand game, if it still has a roll to make."""
        return self.hand if self.hand and self.hand.rolls.left else None

    @property
    def table(self) -> "AnySitting":
        """The current table, which must exist."""
        if self.sitting is None:
            raise DiceError("there is no table yet; type new gutsy or new scorecard")
        return self.sitting


def parse_seed(text: str) -> int:
    """Read a typed seed."""
    return parse_count(text, "the seed", 0, MAX_SEED)


def fresh_state(seed: int | None = None) -> State:
    """Return the state at the start, with a random seed that is short enough to type."""
    return State(DicePosition(int.from_bytes(os.urandom(4)) if seed is None else seed))
