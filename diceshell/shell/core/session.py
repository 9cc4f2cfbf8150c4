"""A session is a table with its players, its statistics so far, and any game in progress.

Each table game subclasses `Session`, and narrows the types of its fields to those of its own
engine. So the core sees only the protocols in `engine`, and a game sees its own classes.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple, Self

from diceshell.common.errors import DiceError
from diceshell.common.slow_work import Progress
from diceshell.dice import GameDice
from diceshell.render.layout import digits
from diceshell.shell.core.engine import HUMAN, GameInProgress, Statistics, Table
from diceshell.shell.core.json_fields import Field
from diceshell.shell.core.lessons import CostUnit, Lesson
from diceshell.shell.core.narrator import Narrator


class Move(NamedTuple):
    """A move before its dice are thrown.

    Attributes:
        text: The move as the engine writes it, up to its faces.
        dice: How many dice it must still throw.
        question: What the shell asks for them, if the dice are real.
        known_faces: Its faces, if they were typed ahead, as the 3 in `4 3 hold` is.
    """

    text: str
    dice: int = 0
    question: str = ""
    known_faces: tuple[int, ...] = ()

    def with_faces(self, faces: Iterable[int]) -> str:
        """Return the whole move, for the game's `after`."""
        return self.text + digits((*self.known_faces, *faces))


class Throw(NamedTuple):
    """The faces of a move, and whatever else was typed on their line.

    Attributes:
        rigged: Those among the faces that came off the rigged queue.
        typed: Whether a person typed the line.
        follow_ups: The further moves on it, as in `26345 ls`.
        instead: A whole turn without faces, such as `fours 12`, which replaces the move.
        note: Says how the line was read, if it could have meant something else.
    """

    faces: tuple[int, ...] = ()
    rigged: bytes = b""
    typed: bool = False
    follow_ups: Sequence[Move] = ()
    instead: Move | None = None
    note: str = ""


class UndoPoint(NamedTuple):
    """A place that `undo` can go back to.

    Attributes:
        game: The game just before a human's move.
        rigged: The rigged faces that have been used since.
        earlier: The point before this one.
        typed_at: The `start` of the line that `fix` could correct at that time, if any.
    """

    game: GameInProgress
    rigged: bytes
    earlier: "UndoPoint | None"
    typed_at: int | None = None


class Undo(NamedTuple):
    """The session before the latest human move, that game's number, and its latest point."""

    before: "Session"
    number: int
    point: UndoPoint

    def points(self) -> list[UndoPoint]:
        """Return all the points that can be gone back to, the earliest first."""
        points = [self.point]
        while points[-1].earlier is not None:
            points.append(points[-1].earlier)
        return points[::-1]

    def with_more_rigged(self, faces: bytes) -> "Undo":
        """Return the same, but with more rigged faces that an undo must put back."""
        point = self.point._replace(rigged=self.point.rigged + faces)
        return self._replace(point=point)


class TypedLine(NamedTuple):
    """The latest line of real dice, which `fix` can replace.

    Attributes:
        session: The table at some time during the line's game, and so before that was counted.
        number: The number of that game.
        start: How many of the game's moves came before the line.
        rigged: The faces of its throw that came off the rigged queue.
    """

    session: "Session"
    number: int
    start: int
    rigged: bytes = b""


class RunOutput(NamedTuple):
    """How an automatic run is printed, and whether it needs CSV rows."""

    style: str
    show: str
    write: Callable[[str], None]
    with_rows: bool


class FinishedGames(NamedTuple):
    """The outcome of one or more games: all statistics so far, CSV rows, and the last game."""

    statistics: Statistics
    rows: bytes = b""
    last: GameInProgress | None = None


class AutomaticGames(ABC):
    """Plays games that need nobody, prints them, and adds them to a table's statistics."""

    @abstractmethod
    def csv_heading(self) -> list[str]:
        """Return the names of the CSV columns."""

    @abstractmethod
    def play_one(self, dice: GameDice, is_last: bool) -> FinishedGames:
        """Play one game with these dice. A run's last game is kept to look at."""

    @abstractmethod
    def play_many(self, seed: int, games: range) -> Generator[FinishedGames, None, None]:
        """Play the seeded games that end a run, and yield the results as they grow."""


@dataclass(frozen=True)
class Session(ABC):
    """A table in use. It is immutable: every move makes a new one.

    Attributes:
        name: The game's name, as typed after `new`.
        strategies: An example of each strategy's word, with its meaning.
        opponents: Some automatic strategies, the weakest first, each with how strong it is.
        levels: The strategy that each of the words easy, normal, hard and computer stands for.
        turn_examples: The ways in which a human can type a whole turn of real dice.
        cost_unit: What a human's mistakes cost.
        habits: Each kind of mistake, with what a player does who makes it.
        strategy_question: What `addplayer` asks if given no strategy. If empty, it seats a human.
        game: The game in progress.
        finished: The last game to end.
        pending: How many games of the current run follow `game`.
        show: The `--show` level of the current run.
        real_dice: Whether any dice of the latest game were typed in.
        assisted: The seats of those who have had help from `hint` or `undo` in the latest game.
        was_rigged: Whether the latest game has had a rigged face. It then sets no record.
        run_id: Tells a run at a person's prompt from all others, so that the records count a game
            once, however often it is finished.
    """

    name: ClassVar[str]
    strategies: ClassVar[Mapping[str, str]]
    opponents: ClassVar[Mapping[str, str]]
    levels: ClassVar[Mapping[str, str]]
    turn_examples: ClassVar[str]
    cost_unit: ClassVar[CostUnit]
    habits: ClassVar[Mapping[str, str]]
    strategy_heading: ClassVar[str] = "Strategy"
    strategy_question: ClassVar[str] = ""

    table: Table
    statistics: Statistics
    game: GameInProgress | None = None
    finished: GameInProgress | None = None
    pending: int = 0
    show: str = "turns"
    undo: Undo | None = None
    typed: TypedLine | None = field(default=None, compare=False)
    real_dice: bool = False
    assisted: frozenset[int] = field(default=frozenset(), compare=False)
    was_rigged: bool = False
    run_id: str = field(default="", compare=False)

    # The table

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

    def strategy_choices(self, defined: Mapping[str, str]) -> Mapping[str, str]:
        """Return the strategies that can be seated, with their meanings."""
        return self.strategies

    def opponent_choices(self, defined: Mapping[str, str]) -> Mapping[str, str]:
        """Return what Tab offers: the opponents with their strengths, then the other strategies."""
        levels = {level: f"the same as {word}" for level, word in self.levels.items()}
        choices = {**levels, **self.opponents}
        for word in defined.keys() & self.strategy_choices(defined).keys():
            choices.pop(word, None)  # A person's own strategy wins over a level of that name.
        for word, meaning in self.strategy_choices(defined).items():
            choices.setdefault(word, meaning)
        return choices

    @property
    def seating_note(self) -> str:
        """What to tell someone who has just seated the last of these players, if anything."""
        return ""

    @property
    def players(self) -> list[tuple[str, str]]:
        """Each seat's name and strategy."""
        return list(zip(self.table.names, map(str, self.table.strategies), strict=True))

    @property
    def humans(self) -> list[str]:
        """The names of the people who are seated."""
        return [name for name, strategy in self.players if strategy == HUMAN]

    @property
    def has_human(self) -> bool:
        """Whether a human is seated."""
        return bool(self.humans)

    # Playing a move at a time

    @abstractmethod
    def prepare(self, progress: Progress) -> None:
        """Refuse a table that cannot be run, and solve whatever its players need."""

    @abstractmethod
    def new_game(self) -> GameInProgress:
        """Return a game before its first throw."""

    @property
    @abstractmethod
    def latest_game(self) -> GameInProgress:
        """The game in progress, or else the last one, or else a new one."""

    @abstractmethod
    def automatic_move(self) -> Move:
        """Return the next move of the game in progress, where no human has to choose."""

    @abstractmethod
    def is_turn(self, line: str) -> bool:
        """Whether a line is meant as a turn of real dice, even if it starts like a command."""

    @abstractmethod
    def read_throw(self, move: Move, rigged: bytes, line: str) -> Throw:
        """Read the line that gives a move's real dice, apart from those that are `rigged`.

        Raise DiceError unless everything on the line is legal.
        """

    @abstractmethod
    def throw_for(self, made: str) -> Move:
        """Return the move that asks again for the dice of `made`, a move as the engine wrote it."""

    @abstractmethod
    def statistics_with_game(self) -> Statistics:
        """Return the statistics with `game`, which has just ended, added."""

    @abstractmethod
    def narrator(self, style: str, show: str) -> Narrator:
        """Return the narrator of the latest game and of the statistics."""

    # Judging a human's choices

    @abstractmethod
    def prepare_advice(self, progress: Progress) -> None:
        """Do the slow work that a first hint needs."""

    @property
    def can_be_judged(self) -> bool:
        """Whether best play can be worked out under these rules."""
        return True

    @abstractmethod
    def can_judge_at_once(self) -> bool:
        """Whether `lessons` would answer without solving the game first."""

    @abstractmethod
    def read_move(self, line: str) -> Move:
        """Return the legal move that a line makes for the human who is to move."""

    @abstractmethod
    def lesson_of(self, move: Move, progress: Progress) -> Lesson | None:
        """Return what is wrong with the human's making this move now, if anything."""

    @abstractmethod
    def lessons(self, progress: Progress) -> dict[str, list[Lesson]]:
        """Return each human's costly moves in the latest game, by name, in the order played."""

    # Playing whole games that need nobody

    @abstractmethod
    def automatic_games(self, output: RunOutput) -> AutomaticGames:
        """Return what plays such games at this table, going on from its statistics."""

    # Saving

    @abstractmethod
    def encode_rules(self) -> dict[str, object]:
        """Return the table's rules, such as its goal, as JSON keys."""

    @abstractmethod
    def with_saved_rules(self, saved: Field) -> Self:
        """Return a session with the saved rules and no players."""

    @abstractmethod
    def encode_statistics(self) -> dict[str, object]:
        """Return the statistics as a JSON object."""

    @abstractmethod
    def decode_statistics(self, saved: Field) -> Statistics:
        """Read statistics for this table, refusing counts that no games could give."""

    # Refusing a command that comes at the wrong time

    def check_seated(self) -> None:
        """Refuse an empty table."""
        if not self.players:
            raise DiceError("the table has no players; seat one with addplayer")

    def check_awaits_human(self) -> None:
        """Refuse unless a game is in progress, and a human is to move."""
        if self.game is None and self.has_human:
            raise DiceError("no human is to move; type run to start a game")
        if self.game is None:
            raise DiceError("no human is to move; addplayer NAME human, then run")
        if not self.game.awaits_human:
            raise DiceError("the game is waiting for dice; type run to carry on")

    def check_reviewable(self, quick_start: str) -> None:
        """Refuse unless a human has played here. `quick_start` is the command that seats one."""
        if not self.has_human:
            raise DiceError(
                f"review judges a human's choices, and no human is seated; {quick_start} seats you"
            )
        if self.game is None and self.finished is None:
            raise DiceError("no human has played at this table; run starts a game")
