"""Defines `Session`: a table with its players, its statistics so far, and any game in progress.

Each table game subclasses `Session`, and narrows the types of its fields to those of its own
engine. So the core sees only the protocols in `engine`, and a game sees its own classes.

A move's dice come from one of three places. Rigged faces, which `rig` has queued, are used first.
After those, the faces come from the seed or, with `set dice manual`, from real dice whose faces the
user types.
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

    Rerolling the dice a, c and e is `Move("ace=", dice=3)`. Once they are thrown,
    `with_faces([3, 5, 1])` gives "ace=351", which the engine can play.

    Attributes:
        text: The move in the engine's notation, without its faces.
        dice: How many dice it must still throw.
        question: The question that asks for the faces, if the dice are real.
        known_faces: Faces that were typed in advance, such as the 3 in `4 3 hold`.
    """

    text: str
    dice: int = 0
    question: str = ""
    known_faces: tuple[int, ...] = ()

    def with_faces(self, faces: Iterable[int]) -> str:
        """Return the complete move with its faces, ready for `GameInProgress.after`."""
        return self.text + digits((*self.known_faces, *faces))


class Throw(NamedTuple):
    """The faces thrown for a move, and anything else that was typed on the same line.

    Attributes:
        faces: All the faces, including any rigged ones.
        rigged: The faces that came from the rigged queue.
        typed: Whether the user typed the faces of real dice.
        follow_ups: Further moves on the same line, such as the `ls` in `26345 ls`.
        whole_turn: A whole turn without faces, such as `fours 12`, which replaces the move.
        note: A message that says how the line was understood, if it was ambiguous.
    """

    faces: tuple[int, ...] = ()
    rigged: bytes = b""
    typed: bool = False
    follow_ups: Sequence[Move] = ()
    whole_turn: Move | None = None
    note: str = ""


class UndoPoint(NamedTuple):
    """A position that `undo` can go back to. The points of a game form a linked list.

    Attributes:
        game: The game just before a human's move.
        rigged: The rigged faces used between this point and the next. `undo` queues them again.
        earlier: The previous point in the same game, if any.
        typed_at: The `TypedLine.start` of the line that `fix` could correct at that time, if any.
    """

    game: GameInProgress
    rigged: bytes
    earlier: "UndoPoint | None"
    typed_at: int | None = None


class Undo(NamedTuple):
    """The undo history of one game.

    Attributes:
        before: The session just before the latest human move.
        number: The game's number, which with the seed determines its dice.
        point: The latest undo point, which links to the earlier ones.
    """

    before: "Session"
    number: int
    point: UndoPoint

    def points(self) -> list[UndoPoint]:
        """Return all the undo points, the earliest first."""
        points = [self.point]
        while points[-1].earlier is not None:
            points.append(points[-1].earlier)
        return points[::-1]

    def with_more_rigged(self, faces: bytes) -> "Undo":
        """Return a copy whose latest point also puts these faces back on the rigged queue."""
        point = self.point._replace(rigged=self.point.rigged + faces)
        return self._replace(point=point)


class TypedLine(NamedTuple):
    """The latest line of real dice that the user typed, which `fix` can replace.

    Attributes:
        session: The table during the line's game, so its statistics do not yet include that game.
        number: The number of that game.
        start: How many of the game's moves came before the line.
        rigged: The faces of its throw that came from the rigged queue. `undo` and `load` forget
            which those were, so after them `fix` takes all the faces of the throw.
    """

    session: "Session"
    number: int
    start: int
    rigged: bytes = b""


class RunOutput(NamedTuple):
    """How to output a run of automatic games.

    Attributes:
        style: The `style` setting, standard or classic.
        show: The `--show` level.
        write: Prints text.
        with_rows: Whether to produce a CSV row for each game.
    """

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
    """Plays games that need no human input, prints them, and adds them to the statistics."""

    @abstractmethod
    def csv_heading(self) -> list[str]:
        """Return the names of the CSV columns."""

    @abstractmethod
    def play_one(self, dice: GameDice, is_last: bool) -> FinishedGames:
        """Play one game with these dice.

        If `is_last` says that it ends the run, the result can include the game itself, so that the
        shell can still show it afterwards.
        """

    @abstractmethod
    def play_many(self, seed: int, games: range) -> Generator[FinishedGames, None, None]:
        """Play the remaining games of a run from the seed, yielding results along the way."""


@dataclass(frozen=True)
class Session(ABC):
    """A table in use. It is immutable: every move makes a new session.

    The attributes from `name` to `strategy_question` are class variables, which each game's
    subclass sets. A run is the series of games that one `run` command plays.

    Attributes:
        name: The game's name, as typed after `new`.
        strategies: An example of each kind of strategy, such as `hold20`, with its meaning.
        opponents: Some automatic strategies, the weakest first, each with how strong it is.
        levels: The strategy that each of the words easy, normal, hard and computer stands for.
        turn_examples: The toolbar's examples of how to type a whole turn of real dice.
        cost_unit: The unit in which a human's mistakes are measured.
        habits: Each kind of mistake, with a description such as "holding too early".
        strategy_heading: The heading of the strategy column in `players`.
        strategy_question: What `addplayer` asks if given no strategy. If empty, it seats a human.
        table: The players and the rules.
        statistics: The counts for the games that have finished at this table.
        game: The game in progress, if any.
        finished: The last game that ended, if any.
        pending: How many games of the current run are still to come after `game`.
        show: The `--show` level of the current run.
        undo: What `undo` needs to take moves back, or None if there are none.
        typed: The line of real dice that `fix` can correct, if any.
        real_dice: Whether any dice of the latest game were typed in.
        assisted: The seats of the players who used `hint` or `undo` in the latest game.
        was_rigged: Whether the latest game used a rigged face. If so, the records leave it out.
        run_id: A unique id for a run at a person's prompt. It lets the records count a game only
            once, even if it is finished again after `undo` or `load`.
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
        """Return a new session with the same rules, these players and no games played.

        Args:
            players: Each seat's name and strategy.
            defined: The rules of the user's own strategies, by name, which players may also use.
        """

    def strategy_choices(self, defined: Mapping[str, str]) -> Mapping[str, str]:
        """Return the strategies that a player here may use, with their meanings."""
        return self.strategies

    def opponent_choices(self, defined: Mapping[str, str]) -> Mapping[str, str]:
        """Return what Tab offers: the opponents with their strengths, then the other strategies."""
        levels = {level: f"the same as {word}" for level, word in self.levels.items()}
        choices = {**levels, **self.opponents}
        for word in defined.keys() & self.strategy_choices(defined).keys():
            choices.pop(word, None)  # The user's own strategy overrides a level of the same name.
        for word, meaning in self.strategy_choices(defined).items():
            choices.setdefault(word, meaning)
        return choices

    @property
    def seating_note(self) -> str:
        """A note to print after `addplayer` has seated the last player, or ""."""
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
        """Raise DiceError if this table cannot play, and solve the game if a strategy needs it."""

    @abstractmethod
    def new_game(self) -> GameInProgress:
        """Return a game before its first throw."""

    @property
    @abstractmethod
    def latest_game(self) -> GameInProgress:
        """The game in progress, or else the last one, or else a new one."""

    @abstractmethod
    def automatic_move(self) -> Move:
        """Return the next move when no human has to choose.

        This is the first throw of anyone's turn, or an automatic player's decision.
        """

    @property
    def turn_words(self) -> Mapping[str, str]:
        """The words that Tab offers when a human is asked for a turn's first real dice."""
        return {}

    @abstractmethod
    def is_turn(self, line: str) -> bool:
        """Whether a line typed at the question for faces is a turn rather than a command.

        For example, `bank 23` and `yahtzee` are turns there, though both start with a command.
        """

    @abstractmethod
    def read_throw(self, move: Move, rigged: bytes, line: str) -> Throw:
        """Parse a line that gives the faces of a move's real dice.

        `rigged` holds the faces that the rigged queue has already supplied, so the line gives only
        the rest. Raises DiceError unless everything on the line is legal.
        """

    @abstractmethod
    def move_to_throw_again(self, made: str) -> Move:
        """Return a move that throws the same dice as `made`, a move that was already played.

        `fix` uses this to redo a throw. For "ace=351", it returns the reroll of a, c and e.
        """

    @abstractmethod
    def statistics_with_game(self) -> Statistics:
        """Return the statistics with `game`, which has just ended, added."""

    @abstractmethod
    def narrator(self, style: str, show: str) -> Narrator:
        """Return the narrator of the latest game and of the statistics."""

    # Judging a human's choices

    @abstractmethod
    def prepare_advice(self, progress: Progress) -> None:
        """Do the slow work that hints need, such as solving the game, ahead of time."""

    @property
    def can_be_judged(self) -> bool:
        """Whether best play can be worked out under these rules."""
        return True

    @abstractmethod
    def is_solved(self) -> bool:
        """Whether the game is already solved, so that `lessons` will be quick."""

    @abstractmethod
    def read_move(self, line: str) -> Move:
        """Parse a line as the current human's move, or raise DiceError."""

    @abstractmethod
    def lesson_of(self, move: Move, progress: Progress) -> Lesson | None:
        """Return the lesson from making this move now, or None if the move costs nothing."""

    @abstractmethod
    def lessons(self, progress: Progress) -> dict[str, list[Lesson]]:
        """Return each human's costly moves in the latest game, by name, in the order played."""

    # Playing whole games without human input

    @abstractmethod
    def automatic_games(self, output: RunOutput) -> AutomaticGames:
        """Return the object that plays automatic games here and adds them to the statistics."""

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
        """Read saved statistics for this table, and raise DiceError if they are impossible."""

    # Refusing a command that comes at the wrong time

    def check_seated(self) -> None:
        """Raise DiceError if the table has no players."""
        if not self.players:
            raise DiceError("the table has no players; seat one with addplayer")

    def check_awaits_human(self) -> None:
        """Raise DiceError unless a game is in progress and a human is to move."""
        if self.game is None and self.has_human:
            raise DiceError("no human is to move; type run to start a game")
        if self.game is None:
            raise DiceError("no human is to move; addplayer NAME human, then run")
        if not self.game.awaits_human:
            raise DiceError("the game is waiting for dice; type run to carry on")

    def check_reviewable(self, quick_start: str) -> None:
        """Raise DiceError unless a human has played at this table.

        `quick_start` is the command that the error suggests for starting a game.
        """
        if not self.has_human:
            raise DiceError(
                f"review judges a human's choices, and no human is seated; {quick_start} seats you"
            )
        if self.game is None and self.finished is None:
            raise DiceError("no human has played at this table; run starts a game")
