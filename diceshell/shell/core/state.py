"""Defines `State`, which holds the dice, the settings and the games.

A state is immutable, so a failed command can be undone just by restoring the previous one.

There are two kinds of game. A table game (Gutsy or scorecard Yahtzee) has seated players, and lives
in a `Session`. A side game (one hand of Yahtzee) needs no table, and can be played while a table
game waits.
"""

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
    """The settings that `set` changes and `save` stores."""

    style: str = "standard"
    dice: str = "auto"


class DicePosition(NamedTuple):
    """Everything that determines which dice come next.

    Attributes:
        seed: The seed of the shell's own dice.
        games: How many table games have been started with this seed. Each has its own dice.
        side_games: The same count for side games.
        rigged: The faces that `rig` has queued, one in each byte. They are thrown first.
    """

    seed: int
    games: int = 0
    side_games: int = 0
    rigged: bytes = b""


class SideGame(Protocol):
    """A game that needs no table and has its own dice, such as one hand of Yahtzee."""

    @property
    def name(self) -> str:
        """The game's name."""

    @property
    def over(self) -> bool:
        """Whether it has ended."""


class State(NamedTuple):
    """Everything that `save` stores and `load` restores.

    Attributes:
        session: The current table, if any.
        side_games: The latest play of each side game, by its name. The one played last comes last.
            A move at the table ends them all.
        side_results: For each side game, how often it has ended with each possible result.
        strategies: The rules of the user's own strategies, by name.
    """

    dice: DicePosition
    settings: Settings = Settings()
    session: "Session | None" = None
    side_games: Mapping[str, SideGame] = {}
    side_results: Mapping[str, tuple[int, ...]] = {}
    strategies: Mapping[str, str] = {}

    @property
    def side_game(self) -> SideGame | None:
        """The side game that was played last, if any."""
        return next(reversed(list(self.side_games.values())), None)

    def with_side_game(self, game: SideGame) -> "State":
        """Return the state after a move in a side game. The other side games stay as they are."""
        others = {name: each for name, each in self.side_games.items() if name != game.name}
        return self._replace(side_games={**others, game.name: game})

    def with_side_results(self, name: str, counts: tuple[int, ...]) -> "State":
        """Return the state with other results for one side game. All zeros are left out."""
        results = {**self.side_results, name: counts}
        kept = {game: each for game, each in results.items() if any(each)}
        return self._replace(side_results=kept)

    @property
    def games_in_play(self) -> list[str]:
        """The names of the unfinished games. The first is the one that receives moves."""
        names = [name for name, game in self.side_games.items() if not game.over][::-1]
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
        """Return the current table, typed as `kind`, or None if it is not of that class."""
        return self.session if isinstance(self.session, kind) else None


def parse_seed(text: str) -> int:
    """Read a typed seed."""
    return parse_count(text, "the seed", 0, MAX_SEED)


def fresh_state(seed: int | None = None) -> State:
    """Return a starting state. The default seed is random, and short enough to type."""
    return State(DicePosition(int.from_bytes(os.urandom(4)) if seed is None else seed))
