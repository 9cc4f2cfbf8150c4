"""One declaration for each command, which drives its parsing, its help and its completion."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from diceshell.common.errors import DiceError, choose, quoted, unknown
from diceshell.common.numbers import parse_count
from diceshell.shell.words import Word

if TYPE_CHECKING:
    from diceshell.shell.context import Context

Choices = Mapping[str, str]
"""Words that may be typed, each with a short description."""
Offer = Callable[["Context", Sequence[str]], Choices]
"""Returns what may follow the words already typed."""


def nothing(context: "Context", words: Sequence[str]) -> Choices:
    """Offer no completions."""
    return {}


def paths(context: "Context", words: Sequence[str]) -> Choices:
    """Stand for file names, which the completer looks up itself."""
    return {}


def command_names(context: "Context", words: Sequence[str]) -> Choices:
    """Offer the commands."""
    named = {} if words else context.commands.by_name
    return {name: command.summary for name, command in named.items() if name.isalpha()}


def first_word(choices: Choices) -> Offer:
    """Offer `choices` for the first word only."""
    return lambda context, words: {} if words else choices


class Failure(DiceError):
    """A command that ran and has reported a bad result, with the exit status for it."""

    def __init__(self, message: str, status: int = 1) -> None:
        """Keep the status beside the message."""
        super().__init__(message)
        self.status = status


class Quit(Exception):
    """The user asked to leave the shell."""


class Option(NamedTuple):
    """A `--name`, which takes a value if it has a placeholder for one."""

    name: str
    summary: str
    value: str = ""
    offer: Offer = nothing
    repeats: bool = False


JSON = Option("--json", "print one JSON document instead of text")
FORCE = Option("--force", "replace a file that exists")


class Call(NamedTuple):
    """A command's arguments: its plain words, and the values of each option given."""

    words: list[str]
    options: dict[str, list[str]]
    on_command_line: bool = False

    def has(self, option: str) -> bool:
        """Whether the option was given."""
        return option in self.options

    def value(self, option: str, default: str = "") -> str:
        """Return the option's value."""
        return self.options.get(option, [default])[-1]

    def choice(self, option: str, what: str, choices: Choices, default: str) -> str:
        """Return the option's value, which must be one of `choices`."""
        return choose(what, self.value(option, default), choices)

    def number(self, option: str, low: int, high: int, default: int) -> int:
        """Return the option's value, which must be a whole number."""
        return parse_count(self.value(option, str(default)), option, low, high)

    def word(self, at: int) -> str:
        """Return a word in lower case, or nothing if there are too few."""
        return self.words[at].lower() if at < len(self.words) else ""

    def needs(self, count: int, usage: str) -> None:
        """Refuse any other number of words."""
        if len(self.words) != count:
            raise DiceError(f"too {'few' if len(self.words) < count else 'many'} words; {usage}")

    def only(self, form: str, *options: str) -> None:
        """Refuse options that the command has, but not in this form."""
        for option in self.options:
            if option not in options:
                raise DiceError(f"{option} does not go with {form}; leave it out")


class Command(NamedTuple):
    """Everything that the shell knows about a command. `most` limits its plain words."""

    name: str
    arguments: str
    summary: str
    example: str
    run: Callable[["Context", Call], None]
    most: int | None = 0
    options: tuple[Option, ...] = ()
    offer: Offer = nothing
    details: str = ""
    aliases: tuple[str, ...] = ()

    @property
    def usage(self) -> str:
        """The command's name and plain arguments."""
        return f"{self.name} {self.arguments}".strip()

    def option(self, word: Word) -> Option | None:
        """Return the option that `word` names, or None if it is a plain word."""
        if word.quoted or not word.text.startswith("--"):
            return None
        options = {option.name: option for option in self.options}
        if word.text.lower() not in options:
            raise unknown("option", word.text, options, f"see help {self.name}")
        return options[word.text.lower()]

    def parse(self, words: Iterable[Word]) -> Call:
        """Sort the words after the command's name into plain ones and options."""
        call = Call([], {})
        rest = iter(words)
        for word in rest:
            if option := self.option(word):
                if call.has(option.name) and not option.repeats:
                    raise DiceError(f"{option.name} is given twice; give it once")
                call.options.setdefault(option.name, []).append(_value(option, rest))
            elif len(call.words) == self.most:
                raise DiceError(f"unexpected {quoted(word.text)}; usage: {self.usage}")
            else:
                call.words.append(word.text)
        return call


def _value(option: Option, rest: Iterator[Word]) -> str:
    """Take an option's value, if it has one, from the words that follow it."""
    if not option.value:
        return ""
    word = next(rest, Word(""))
    if not word.text or (word.text.startswith("--") and not word.quoted):
        raise DiceError(f"{option.name} needs a value: {option.name} {option.value}")
    return word.text


class CommandTable:
    """All commands, in groups for `help`, and by any of their names."""

    def __init__(self, groups: Mapping[str, Sequence[Command]]) -> None:
        """Index the commands."""
        self.groups = groups
        self.by_name = {
            name: command
            for commands in groups.values()
            for command in commands
            for name in (command.name, *command.aliases)
        }

    def find(self, name: str) -> Command:
        """Return the command with this name in any letter case."""
        if name.lower() not in self.by_name:
            raise unknown("command", name, self.by_name, "type help to list the commands")
        return self.by_name[name.lower()]
