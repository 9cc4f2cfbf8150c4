"""What a game gives the shell, and the catalog of all the games and commands."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from diceshell.common.errors import unknown_word_error
from diceshell.render.layout import Screen
from diceshell.shell.core.command import Command, Handler
from diceshell.shell.core.context import Context
from diceshell.shell.core.json_fields import Field
from diceshell.shell.core.session import Session
from diceshell.shell.core.state import State


class Status(NamedTuple):
    """A game in progress, in a few words.

    Attributes:
        position: How it stands, for a toolbar that has no board above it.
        moves: The commands that a human can type now.
        announcement: What `load` says about it.
        legal_moves: A few whole moves that can be typed now, such as `keep 666`.
        other_tips: What the toolbar offers after those, the most useful first.
        reminder: What an empty line prints.
    """

    position: str
    moves: str
    announcement: str
    legal_moves: Sequence[str]
    other_tips: Sequence[str] = ()
    reminder: str = ""


def _no_shortcut(context: Context, line: str) -> str:
    return ""


def _no_keys(state: State) -> dict[str, object]:
    return {}


def _unchanged(saved: Field, state: State) -> State:
    return state


class Game(NamedTuple):
    """One game.

    Attributes:
        guide: Things to type, each with what it does, for `help NAME`.
        commands: The names of the commands that it uses, for `help NAME`.
        status: Describes its game in progress.
        board: Draws its game in progress under the prompt.
        moves: Returns the words that are moves now, the likeliest first, each with what it does.
            A command that means what it always does has "" for that.
        roll: Does what the command `roll` means in this game, when a human is to move.
        empty_table: None for a game that is played beside the table.
        shortcut: Given a line that is no command, names the command that it stands for, or "".
        encode: Returns its own keys for a save file, apart from the table.
        decode: Reads those keys into the state.
    """

    name: str
    summary: str
    rules: str
    guide: Mapping[str, str]
    commands: Sequence[str]
    status: Callable[[State], Status]
    board: Callable[[State, Screen], list[str]]
    moves: Callable[[State], Mapping[str, str]]
    roll: Handler
    empty_table: Session | None = None
    shortcut: Callable[[Context, str], str] = _no_shortcut
    encode: Callable[[State], dict[str, object]] = _no_keys
    decode: Callable[[Field, State], State] = _unchanged


def empty_tables(games: Mapping[str, Game]) -> dict[str, Session]:
    """Return an empty table for each game that is played at one."""
    return {name: game.empty_table for name, game in games.items() if game.empty_table}


class Catalog(NamedTuple):
    """All the games and all the commands.

    Attributes:
        commands: By name, and again by each alias.
        encode: Returns the save file of a state.
    """

    games: Mapping[str, Game]
    commands: Mapping[str, Command]
    encode: Callable[[State], bytes]

    @property
    def empty_tables(self) -> dict[str, Session]:
        """An empty table for each game that is played at one."""
        return empty_tables(self.games)

    @property
    def summaries(self) -> dict[str, str]:
        """What each name of a command does, for Tab."""
        return {
            name: command.summary if name == command.name else f"the same as {command.name}"
            for name, command in self.commands.items()
            if name.isalpha()
        }

    def moves(self, state: State) -> dict[str, str]:
        """Return the moves of the game in play, the likeliest first, each with what it does."""
        if not state.games_in_play:
            return {}
        moves = self.games[state.games_in_play[0]].moves(state)
        return {word: meaning or self.commands[word].summary for word, meaning in moves.items()}

    def find_command(self, name: str) -> Command:
        """Return the command with this name in any letter case."""
        if name.lower() not in self.commands:
            advice = "type help to list the commands"
            raise unknown_word_error("command", name, self.commands, advice)
        return self.commands[name.lower()]
