"""A command's options, and the parsing of the words that follow its name."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from diceshell.common.errors import DiceError, choose
from diceshell.common.numbers import parse_count
from diceshell.common.writing import Destination
from diceshell.render.layout import Screen
from diceshell.shell.core.context import Context
from diceshell.shell.core.words import Word

Choices = Mapping[str, str]
"""Words that may be typed, each with a short description."""
Completer = Callable[[Context, Sequence[str]], Choices]
"""Given the Context and the words typed so far, returns what Tab offers for the next."""


def no_completions(context: Context, words: Sequence[str]) -> Choices:
    """Offer nothing."""
    return {}


def file_names(context: Context, words: Sequence[str]) -> Choices:
    """Mark a word as a path. The prompt looks the files up itself."""
    return {}


def one_of(choices: Choices) -> Completer:
    """Return a completer that offers `choices` for the first word only."""
    return lambda context, words: {} if words else choices


class CommandOption(NamedTuple):
    """An option such as `--csv FILE`. Without a `placeholder`, it takes no value."""

    name: str
    summary: str
    placeholder: str = ""
    completer: Completer = no_completions
    repeats: bool = False
    writes: bool = False
    """Whether it makes its command write a file."""
    names: Collection[str] = ()
    """Hyphenated names that its value may contain, and that people also write with spaces."""

    def take_value(self, following: Iterator[Word]) -> str:
        """Take this option's value, if it has one, from the words that follow it."""
        if not self.placeholder:
            return ""
        word = next(following, Word(""))
        if not word.text or word.is_option:
            raise DiceError(f"{self.name} needs a value: {self.name} {self.placeholder}")
        return word.text

    def refuse_split_name(self, value: str, plain_words: Sequence[str]) -> None:
        """Explain `--for full house`, where the value is only the first word of a name."""
        # Both may be parts of a list, as in `--open ones,full house,chance`.
        cut_off = value.lower().split(",")[-1]
        stray_words = {word.lower().split(",")[0] for word in plain_words}
        for name in self.names:
            first, *others = name.split("-")
            if first == cut_off and others and others[0] in stray_words:
                raise DiceError(f"a space ends the value of {self.name}; write {name}")


JSON = CommandOption("--json", "print one JSON document instead of text")
ALL = CommandOption("--all", "show the whole answer, however long")
FORCE = CommandOption("--force", "replace a file that exists")


class Arguments(NamedTuple):
    """What a handler is given: the plain words, and the values of each option."""

    words: list[str]
    options: dict[str, list[str]]
    on_command_line: bool = False

    def has(self, option: str) -> bool:
        """Whether the option was given."""
        return option in self.options

    def value(self, option: str, default: str = "") -> str:
        """Return the option's value."""
        return self.options.get(option, [default])[-1]

    def choice(self, option: str, what: str, choices: Collection[str], default: str) -> str:
        """Return the option's value, which must be one of `choices`."""
        return choose(what, self.value(option, default), choices)

    def number(self, option: str, low: int, high: int, default: int) -> int:
        """Return the option's value, which must be a whole number."""
        return parse_count(self.value(option, str(default)), option, low, high)

    def require_words(self, count: int, usage: str) -> None:
        """Refuse any other number of words."""
        if len(self.words) != count:
            raise DiceError(f"too {'few' if len(self.words) < count else 'many'} words; {usage}")

    def allow_only(self, options: Collection[str], situation: str) -> None:
        """Refuse options that the command has, but that make no sense in this situation."""
        for option in self.options:
            if option not in options:
                raise DiceError(f"{option} does not go with {situation}; leave it out")


def read_destination(context: Context, arguments: Arguments, option: str) -> Destination | None:
    """Return the file that an option names, if it is given and may be written."""
    if not arguments.has(option):
        return None
    return context.files.to_write(arguments.value(option), arguments.has("--force"))


def screen_for(context: Context, arguments: Arguments) -> Screen:
    """Return the room for a command's output, which `--all` makes endless."""
    screen = context.out.screen
    return screen._replace(height=None) if arguments.has("--all") else screen
