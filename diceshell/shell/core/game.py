"""Everything that a game gives the shell. Each folder in `games` builds one `Game`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from types import ModuleType
from typing import Any, Generic, NamedTuple

from diceshell.render.layout import Screen
from diceshell.shell.core.json_fields import Field
from diceshell.shell.core.narrator import Narrator, Text
from diceshell.shell.core.session import AnySession, StatisticsT, TableT
from diceshell.shell.core.simulator import Simulator
from diceshell.shell.core.state import State


class Saving(ABC, Generic[TableT, StatisticsT]):
    """The parts of a saved table that differ from game to game."""

    @abstractmethod
    def encode_rules(self, table: TableT) -> dict[str, object]:
        """Return the table's rules, such as its goal, as JSON keys."""

    @abstractmethod
    def decode_rules(self, saved: Field) -> AnySession:
        """Return a session with the saved rules and no players."""

    @abstractmethod
    def encode_statistics(self, statistics: StatisticsT) -> dict[str, object]:
        """Return the statistics as a JSON object."""

    @abstractmethod
    def decode_statistics(self, saved: Field, seats: int) -> StatisticsT:
        """Read the statistics, refusing counts that no games could give."""


class TableGame(NamedTuple):
    """The parts of a game that is played at a table, one for each job."""

    empty_session: AnySession
    text: type[Text[Any, Any, Any]]
    saving: Saving[Any, Any]
    simulator: type[Simulator[Any, Any, Any]] = Simulator

    def narrator(self, table: Any, style: str, show: str) -> Narrator[Any, Any, Any]:
        """Return the narrator of a table, in a style and at a `--show` level."""
        return Narrator(self.text(table, style), show)


class Status(NamedTuple):
    """A game in progress, in a few words.

    Attributes:
        position: How it stands, for the toolbar.
        moves: The commands that a human can type now.
        announcement: What `load` says about it.
        short_moves: Examples of quicker ways to type them.
        faces_example: An example of a whole turn of real dice on one line.
        reminder: What an empty line prints.
    """

    position: str
    moves: str
    announcement: str
    short_moves: str = ""
    faces_example: str = ""
    reminder: str = ""


class Game(NamedTuple):
    """One game.

    Attributes:
        modules: The modules that declare its commands and forms.
        status: Describes its game in progress.
        guide: Things to type, each with what it does, for `help NAME`.
        board: Draws its game in progress, or its last, under the prompt.
        table: None for a game that is played beside the table.
        shortcut: Given a line that is no command, names the command that it stands for, or "".
        shortcut_choices: Those lines, for Tab.
        encode: Returns its own keys for a save file, apart from the table.
        decode: Reads those keys into the state.
    """

    name: str
    summary: str
    rules: str
    modules: Sequence[ModuleType]
    status: Callable[[State], Status]
    guide: Mapping[str, str] = {}
    board: Callable[[State, Screen], list[str]] = lambda state, screen: []
    table: TableGame | None = None
    shortcut: Callable[[State, str], str] = lambda state, line: ""
    shortcut_choices: Callable[[State], Mapping[str, str]] = lambda state: {}
    encode: Callable[[State], dict[str, object]] = lambda state: {}
    decode: Callable[[Field, State], State] = lambda saved, state: state
