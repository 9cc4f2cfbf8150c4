"""Everything that the shell remembers. It is immutable, so a failed command changes nothing."""

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeVar

from diceshell.common.limits import MAX_SEED
from diceshell.common.numbers import parse_count
from diceshell.render.layout import STYLES

# Only an annotation needs this, and importing it would delay the first prompt.
if TYPE_CHECKING:
    from diceshell.shell.core.session import Session

SomeSession = TypeVar("SomeSession", bound="Session")

SETTINGS = {
    "style": STYLES,
    "dice": {"auto": "the shell throws the dice", "manual": "you type what real dice show"},
}


class Settings(NamedTuple):
    """What `set` changes."""

    style: str = "standard"
    dice: str = "auto"


class DicePosition(NamedTuple):
    """The seed, how many games of each sort have drawn on it, and the rigged faces."""

    seed: int
    games: int = 0
    side_games: int = 0
    rigged: bytes = b""


class SideGame(Protocol):
    """A game that is played beside the table, with dice of its own."""

    @property
    def name(self) -> str:
        """The game's name."""

    @property
    def over(self) -> bool:
        """Whether it has ended."""


class State(NamedTuple):
    """The whole state.

    Attributes:
        session: The current table.
        side_game: The latest game played beside the table. A move at the table ends it.
        side_results: How often the side games have had each result.
        strategies: The rules of the user's own strategies, by name.
    """

    dice: DicePosition
    settings: Settings = Settings()
    session: "Session | None" = None
    side_game: SideGame | None = None
    side_results: tuple[int, ...] = ()
    strategies: Mapping[str, str] = {}

    @property
    def games_in_play(self) -> list[str]:
        """The names of the unfinished games. Moves go to the first."""
        names = [self.side_game.name] if self.side_game and not self.side_game.over else []
        if self.session and self.session.game is not None:
            names.append(self.session.name)
        return names

    def is_playing(self, name: str) -> bool:
        """Whether moves now go to the game with this name."""
        return self.games_in_play[:1] == [name]

    def awaits_human(self, name: str) -> bool:
        """Whether moves go to the table game with this name, and a human must now choose."""
        game = self.session.game if self.session and self.is_playing(name) else None
        return game is not None and game.awaits_human

    def table_plays(self, name: str) -> bool:
        """Whether there is a table for the game with this name."""
        return self.session is not None and self.session.name == name

    def session_of(self, kind: type[SomeSession]) -> SomeSession | None:
        """Return the current table with its own type, if it is of this kind."""
        return self.session if isinstance(self.session, kind) else None


def parse_seed(text: str) -> int:
    """Read a typed seed."""
    return parse_count(text, "the seed", 0, MAX_SEED)


def fresh_state(seed: int | None = None) -> State:
    """Return the state at the start, with a random seed that is short enough to type."""
    return State(DicePosition(int.from_bytes(os.urandom(4)) if seed is None else seed))
