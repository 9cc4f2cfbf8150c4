"""Defines `Game`, which connects a game to the shell, and the `Catalog` of games and commands."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from diceshell.common.errors import DiceError, unknown_word_error
from diceshell.render.layout import Screen
from diceshell.shell.core.arguments import Arguments
from diceshell.shell.core.command import Command, Form, Handler
from diceshell.shell.core.context import Context
from diceshell.shell.core.json_fields import Field
from diceshell.shell.core.session import Session
from diceshell.shell.core.state import State


class Status(NamedTuple):
    """Short descriptions of a game in progress, for the toolbar and for messages.

    Attributes:
        position: How the game stands. The toolbar shows this when there is no board.
        moves: The names of the commands that a human can use now, such as "throw, hold, hint".
        announcement: What `load` prints about the game.
        legal_moves: A few complete moves that can be typed now, such as `keep 666`, as the
            examples in an error message.
        tips: What the toolbar offers, the most useful first. It teaches the syntax, as in
            `keep FACES`. It names no dice or box, since a player would take that for advice.
        reminder: What an empty line prints. If empty, the legal moves are listed instead.
    """

    position: str
    moves: str
    announcement: str
    legal_moves: Sequence[str]
    tips: Sequence[str]
    reminder: str = ""


def _plain_status(state: State) -> Status:
    name = state.games_in_play[0]
    return Status(name, f"help {name}", f"A game of {name} is in play.", [f"help {name}"], [])


def _no_board(state: State, screen: Screen) -> list[str]:
    return []


def _no_moves(state: State) -> dict[str, str]:
    return {}


def _no_roll(context: Context, arguments: Arguments) -> None:
    raise DiceError(f"this game has no roll; see help {context.state.games_in_play[0]}")


def _no_shortcut(context: Context, line: str) -> str:
    return ""


def _no_keys(state: State) -> dict[str, object]:
    return {}


def _unchanged(saved: Field, state: State) -> State:
    return state


class Game(NamedTuple):
    """Everything that the shell needs to know about one game. From `status` on, all is optional.

    Attributes:
        name: The game's name, as typed after `new` or `help`.
        summary: A short description, for the Tab menu.
        rules: The text that `rules NAME` prints.
        guide: Things to type, each with what it does, for `help NAME`.
        new: Its form of the command `new`.
        commands: The names of the commands that it uses. `help NAME` lists them, and a move that is
            not among them is rejected during this game.
        status: Describes its game in progress.
        board: Returns the rows of the board that is drawn under the prompt.
        moves: Returns the words that are moves now, the likeliest first, each with a description.
            An empty description means "use the summary of the command with this name".
        roll: Handles the command `roll` in this game, when a human is to move.
        empty_table: A session with no players, or None for a side game, which needs no table.
        shortcut: Takes a line that does not start with a command, and returns the command that it
            implies, or "". In Yahtzee, `ace` implies `reroll`.
        encode: Returns the game's own top-level keys for a save file. The table is saved
            separately.
        decode: Takes the parsed save file and a state, and returns the state with those keys read.
    """

    name: str
    summary: str
    rules: str
    guide: Mapping[str, str]
    new: Form
    commands: Sequence[str]
    status: Callable[[State], Status] = _plain_status
    board: Callable[[State, Screen], list[str]] = _no_board
    moves: Callable[[State], Mapping[str, str]] = _no_moves
    roll: Handler = _no_roll
    empty_table: Session | None = None
    shortcut: Callable[[Context, str], str] = _no_shortcut
    encode: Callable[[State], dict[str, object]] = _no_keys
    decode: Callable[[Field, State], State] = _unchanged


def empty_tables(games: Mapping[str, Game]) -> dict[str, Session]:
    """Return an empty session for each table game, by the game's name."""
    return {name: game.empty_table for name, game in games.items() if game.empty_table}


class Catalog(NamedTuple):
    """All the games and all the commands.

    Attributes:
        games: The games, by name.
        commands: The commands, by name and also by each alias.
        encode: Returns the contents of a save file for a state.
    """

    games: Mapping[str, Game]
    commands: Mapping[str, Command]
    encode: Callable[[State], bytes]

    @property
    def empty_tables(self) -> dict[str, Session]:
        """An empty session for each table game, by the game's name."""
        return empty_tables(self.games)

    @property
    def summaries(self) -> dict[str, str]:
        """A short description of each command name and alias, for the Tab menu."""
        return {
            name: command.summary if name == command.name else f"the same as {command.name}"
            for name, command in self.commands.items()
            if name.isalpha()
        }

    def moves(self, state: State) -> dict[str, str]:
        """Return the moves of the game in play, the likeliest first, each with a description."""
        if not state.games_in_play:
            return {}
        moves = self.games[state.games_in_play[0]].moves(state)
        return {word: meaning or self.commands[word].summary for word, meaning in moves.items()}

    def find_command(self, name: str) -> Command:
        """Return the command with this name or alias, ignoring case, or raise DiceError."""
        if name.lower() not in self.commands:
            advice = "type help to list the commands"
            raise unknown_word_error("command", name, self.commands, advice)
        return self.commands[name.lower()]
