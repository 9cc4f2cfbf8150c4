"""A session is a table with its players, its statistics so far, and any game in progress.

Each table game subclasses `Session` to say how it is played. How it is printed is in
`narrator`, and how it is saved is in `game`.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, NamedTuple, Protocol, Self, TypeVar

from diceshell.common.errors import DiceError
from diceshell.common.slow_work import Progress

HUMAN = "human"


class Table(Protocol):
    """What the shell needs of an engine's table."""

    @property
    def names(self) -> Sequence[str]:
        """The players in seat order."""

    @property
    def strategies(self) -> Sequence[object]:
        """Their strategies, which `str` turns into the words that users type."""


class Statistics(Protocol):
    """What the shell needs of an engine's statistics."""

    @property
    def games(self) -> int:
        """How many games they cover."""


class GameInProgress(Protocol):
    """What the shell needs of an engine's game. It is immutable, and is played by `after`."""

    @property
    def moves(self) -> Sequence[str]:
        """The moves so far, each one word, as a save file holds them."""

    @property
    def turns(self) -> Sequence[object]:
        """The finished turns."""

    @property
    def totals(self) -> Sequence[int]:
        """Each seat's points."""

    @property
    def seat(self) -> int:
        """Whose turn it is."""

    @property
    def thrown(self) -> int:
        """How many dice this turn has thrown."""

    @property
    def over(self) -> bool:
        """Whether the game has ended."""

    @property
    def awaits_human(self) -> bool:
        """Whether a human must now choose."""

    def after(self, move: str) -> Self:
        """Return the game after a move, or raise DiceError if it is not legal."""


class Move(NamedTuple):
    """A move before its dice are thrown. Its text and their faces together go to `after`."""

    text: str
    dice: int = 0
    question: str = ""
    """What the shell asks if the dice are real."""


class UndoPoint(NamedTuple):
    """A game just before a human's move, the rigged faces used since, and the point before."""

    game: GameInProgress
    rigged: bytes
    earlier: "UndoPoint | None"


class Undo(NamedTuple):
    """The session before the latest human move, that game's number, and its latest point."""

    before: "AnySession"
    number: int
    point: UndoPoint


class TypedFaces(NamedTuple):
    """What `fix` needs to throw the latest real dice again.

    Attributes:
        before: The whole state before they were typed.
        closing: The human's move that then ended the turn, if any.
    """

    before: Any
    move: Move
    closing: Move | None = None


TableT = TypeVar("TableT", bound=Table)
StatisticsT = TypeVar("StatisticsT", bound=Statistics)
GameT = TypeVar("GameT", bound=GameInProgress)


@dataclass(frozen=True)
class Session(ABC, Generic[TableT, StatisticsT, GameT]):
    """A table in use. It is immutable: every move makes a new one.

    Attributes:
        name: The game's name, as typed after `new`.
        strategies: An example of each strategy's word, with its meaning.
        strategy_question: What `addplayer` asks if given no strategy. If empty, it seats a human.
        game: The game in progress.
        finished: The last game to end.
        pending: How many games of the current run follow `game`.
        show: The `--show` level of the current run.
        on_one_line: By the number of a human's turn in the latest game, whether its first dice and
            its ending were typed on one line. A save does not hold this, so its turns are missing.
    """

    name: ClassVar[str]
    strategies: ClassVar[Mapping[str, str]]
    strategy_heading: ClassVar[str] = "Strategy"
    strategy_question: ClassVar[str] = ""

    table: TableT
    statistics: StatisticsT
    game: GameT | None = None
    finished: GameT | None = None
    pending: int = 0
    show: str = "turns"
    undo: Undo | None = None
    typed: TypedFaces | None = field(default=None, compare=False)
    on_one_line: Mapping[int, bool] = field(default_factory=dict, compare=False)

    @property
    @abstractmethod
    def title(self) -> str:
        """The game and its rules in a few words, such as `Gutsy to 101`."""

    @property
    @abstractmethod
    def wins(self) -> Sequence[float]:
        """The games that each seat has won. A tie splits one win."""

    @abstractmethod
    def with_players(self, players: Iterable[tuple[str, str]], defined: Mapping[str, str]) -> Self:
        """Return a fresh session with the same rules. A strategy may be one of those `defined`."""

    @abstractmethod
    def new_game(self) -> GameT:
        """Return a game before its first throw."""

    @abstractmethod
    def automatic_move(self, game: GameT) -> Move:
        """Return the next move, in a position where no human has to choose."""

    @abstractmethod
    def count_game(self, statistics: StatisticsT, game: GameT) -> StatisticsT:
        """Return `statistics` with a finished game added."""

    def strategy_choices(self, defined: Mapping[str, str]) -> Mapping[str, str]:
        """Return the strategies that can be seated, with their meanings."""
        return self.strategies

    def follow_ups(self, game: GameT, faces: Sequence[int], words: str) -> list[Move]:
        """Return the moves that more faces or words, typed after real dice, stand for.

        `game` already has those dice. Raise DiceError unless all the moves are legal.
        """
        return []

    def prepare(self, progress: Progress) -> None:
        """Refuse a table that cannot be run, and solve whatever its players need."""

    @property
    def seating_note(self) -> str:
        """What to tell someone who has just seated the last of these players, if anything."""
        return ""

    @property
    def players(self) -> list[tuple[str, str]]:
        """Each seat's name and strategy."""
        return list(zip(self.table.names, map(str, self.table.strategies), strict=True))

    @property
    def has_human(self) -> bool:
        """Whether a human is seated."""
        return any(strategy == HUMAN for _, strategy in self.players)

    def check_seated(self) -> None:
        """Refuse an empty table."""
        if not self.players:
            raise DiceError("the table has no players; seat one with addplayer")

    def game_to_review(self, quick_start: str) -> GameT:
        """Return the current game, or else the last. `quick_start` is what seats a human."""
        if not self.has_human:
            raise DiceError(
                f"review judges a human's choices, and no human is seated; {quick_start} seats you"
            )
        game = self.game or self.finished
        if game is None:
            raise DiceError("no human has played at this table; run starts a game")
        return game

    def awaited_game(self) -> GameT:
        """Return the game in progress, in which a human must be to move."""
        if self.game is None and self.has_human:
            raise DiceError("no human is to move; type run to start a game")
        if self.game is None:
            raise DiceError("no human is to move; addplayer NAME human, then run")
        if not self.game.awaits_human:
            raise DiceError("the game is waiting for dice; type run to carry on")
        return self.game


AnySession = Session[Any, Any, Any]
