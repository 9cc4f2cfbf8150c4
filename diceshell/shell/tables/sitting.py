"""A sitting: a table, its statistics so far, and any game in progress.

Each table game fills in the abstract methods, and then shares `run`, `undo`, saves and the
other table commands with the rest.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, NamedTuple, Protocol, Self, TypeVar

from diceshell.common.errors import DiceError
from diceshell.common.work import Progress
from diceshell.dice import GameDice
from diceshell.render.layout import Screen
from diceshell.shell.document import Node

Write = Callable[[str], None]
Draw = Callable[[int, int, int, str], tuple[int, ...]]
"""Given the turn, the dice already thrown in it, how many more and a question, returns faces."""


class Counts(Protocol):
    """What the shell needs of a game's statistics."""

    @property
    def games(self) -> int:
        """How many games they cover."""


class Live(Protocol):
    """What the shell needs of a game in progress."""

    @property
    def over(self) -> bool:
        """Whether it has ended."""

    @property
    def awaits_human(self) -> bool:
        """Whether a human must now choose."""

    @property
    def turns(self) -> Sequence[object]:
        """The finished turns."""

    def moves(self) -> list[str]:
        """Write the game down."""

    def after(self, move: str) -> Self:
        """Return the game after a written move."""


TableT = TypeVar("TableT")
CountsT = TypeVar("CountsT", bound=Counts)
LiveT = TypeVar("LiveT", bound=Live)


class Played(NamedTuple, Generic[CountsT, LiveT]):
    """One or more finished games: all statistics so far, their CSV rows, and the last game."""

    statistics: CountsT
    rows: bytes
    game: LiveT | None = None


class Mark(NamedTuple):
    """A human's move: how many moves came before it, and the rigged faces used since."""

    moves: int
    rigged: bytes = b""


class Undo(NamedTuple):
    """The sitting just before the latest human move, its game's number, and that game's marks."""

    before: "AnySitting"
    number: int
    marks: tuple[Mark, ...]


class Narrator(ABC, Generic[CountsT, LiveT]):
    """Says what a run prints, in one style and at one `--show` level."""

    @abstractmethod
    def heading(self, number: int) -> str:
        """Open a game."""

    @abstractmethod
    def turn(self, game: LiveT) -> str:
        """Report a game's latest turn. A human's is always shown."""

    @abstractmethod
    def choice(self, game: LiveT) -> str:
        """Show a human what they must decide."""

    @abstractmethod
    def ending(self, game: LiveT, pooled: CountsT) -> str:
        """Close a game."""

    @abstractmethod
    def final(self, pooled: CountsT) -> str:
        """Close the run."""

    @abstractmethod
    def play(
        self, dice: GameDice, pooled: CountsT, write: Write, with_row: bool
    ) -> Played[CountsT, LiveT]:
        """Play one game of automatic players, writing it out as it goes."""

    @abstractmethod
    def play_bulk(
        self, seed: int, games: range, pooled: CountsT, write: Write, with_rows: bool
    ) -> Generator[Played[CountsT, LiveT], None, None]:
        """Play all of these seeded games if that is quicker in bulk, and otherwise none."""


@dataclass(frozen=True)
class Sitting(ABC, Generic[TableT, CountsT, LiveT]):
    """`pending` games of the current run follow `game`; `finished` is the last one to end."""

    name: ClassVar[str]
    strategies: ClassVar[Mapping[str, str]]
    strategy_heading: ClassVar[str]

    table: TableT
    statistics: CountsT
    game: LiveT | None = None
    finished: LiveT | None = None
    pending: int = 0
    show: str = "turns"
    undo: Undo | None = None

    @property
    def has_human(self) -> bool:
        """Whether a human is seated."""
        return any(strategy == "human" for _, strategy in self.players)

    @property
    def human_is_playing(self) -> bool:
        """Whether a human is in the middle of a game."""
        return self.game is not None and self.has_human

    @property
    def has_dice(self) -> bool:
        """Whether five lettered dice lie before a human."""
        return False

    def check_seated(self) -> None:
        """Refuse an empty table."""
        if not self.players:
            raise DiceError("the table has no players; seat one with addplayer")

    def replayed(self, moves: Iterable[str]) -> LiveT:
        """Return the game that these written moves make."""
        game = self.new_game()
        for move in moves:
            game = game.after(move)
        return game

    @property
    @abstractmethod
    def players(self) -> list[tuple[str, str]]:
        """Each seat's name and strategy."""

    @property
    @abstractmethod
    def title(self) -> str:
        """The game and its variable rule."""

    @abstractmethod
    def seated(self, players: Iterable[tuple[str, str]]) -> Self:
        """Return a fresh sitting with these players and the same rules."""

    @abstractmethod
    def prepare(self, progress: Progress) -> None:
        """Refuse a table that cannot be run, and solve whatever its players need."""

    @abstractmethod
    def narrator(self, style: str, show: str) -> Narrator[CountsT, LiveT]:
        """Return what prints this table's games."""

    @abstractmethod
    def new_game(self) -> LiveT:
        """Return a game before its first throw."""

    @abstractmethod
    def step(self, game: LiveT, draw: Draw) -> LiveT:
        """Make the next move that needs no human's choice."""

    @abstractmethod
    def counted(self, game: LiveT) -> Played[CountsT, LiveT]:
        """Add a finished game to the statistics."""

    @abstractmethod
    def csv_heading(self) -> list[str]:
        """Return the names of the CSV columns."""

    @abstractmethod
    def statistics_text(self, style: str, screen: Screen) -> str:
        """Return what `stats` prints."""

    @abstractmethod
    def statistics_json(self) -> dict[str, object]:
        """Return what `stats --json` prints."""

    @abstractmethod
    def situation(self, game: LiveT, style: str) -> tuple[str, str]:
        """Return, for the toolbar, how a game stands and what its human can type."""

    @abstractmethod
    def saved_rules(self) -> dict[str, object]:
        """Return the variable rule as a save file holds it."""

    @classmethod
    @abstractmethod
    def from_saved_rules(cls, saved: Node) -> Self:
        """Return an empty table with the rule from a save file."""

    @abstractmethod
    def saved_statistics(self) -> dict[str, object]:
        """Return the statistics as a save file holds them."""

    @abstractmethod
    def loaded_statistics(self, saved: Node) -> CountsT:
        """Read statistics from a save file, refusing counts that no games could give."""


AnySitting = Sitting[Any, Any, Any]
