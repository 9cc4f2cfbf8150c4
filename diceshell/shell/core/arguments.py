"""Defines a command's options, and the parsed arguments that its handler receives.

A plain word is an argument that is neither an option nor an option's value. In
`run 10 --show final`, the only plain word is `10`.
"""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from diceshell.common.errors import DiceError, choose
from diceshell.common.limits import MAX_TIMEOUT
from diceshell.common.numbers import parse_count
from diceshell.common.writing import Destination
from diceshell.render.layout import Screen
from diceshell.shell.core.context import Context
from diceshell.shell.core.words import Word

Choices = Mapping[str, str]
"""Words that may be typed, each with a short description."""
Completer = Callable[[Context, Sequence[str]], Choices]
"""A function that takes the plain words typed so far, and returns Tab's choices for the next."""


def no_completions(context: Context, words: Sequence[str]) -> Choices:
    """Offer no Tab completions. This is the default completer."""
    return {}


def file_names(context: Context, words: Sequence[str]) -> Choices:
    """Mark an argument as a path, by being named as its completer.

    This function is only a marker. The prompt recognises it, and lists the files itself.
    """
    return {}


def one_of(choices: Choices) -> Completer:
    """Return a completer that offers `choices` for the first word only."""
    return lambda context, words: {} if words else choices


class CommandOption(NamedTuple):
    """An option such as `--csv FILE`.

    Attributes:
        name: The option as it is typed, such as `--csv`.
        summary: Its description in `help` and in the Tab menu.
        placeholder: What `help` calls its value, such as `FILE`. If empty, it takes no value.
        completer: Supplies the Tab completions for its value.
        repeats: Whether it may be given more than once.
        writes: Whether it makes its command write a file.
        names: Hyphenated names that its value may contain, such as `full-house`. They let
            `refuse_split_name` spot one that was typed with a space.
        short: Its one-letter form, such as `-q`, if it has one.
    """

    name: str
    summary: str
    placeholder: str = ""
    completer: Completer = no_completions
    repeats: bool = False
    writes: bool = False
    names: Collection[str] = ()
    short: str = ""

    @property
    def usage(self) -> str:
        """The option as `help` lists it, such as `--csv FILE` or `--quiet, -q`."""
        names = f"{self.name}, {self.short}" if self.short else self.name
        return f"{names} {self.placeholder}".strip()

    def take_value(self, following: Iterator[Word]) -> str:
        """Consume and return the next word as this option's value, or "" if it takes none."""
        if not self.placeholder:
            return ""
        word = next(following, Word(""))
        if not word.text or word.is_option:
            raise DiceError(f"{self.name} needs a value: {self.name} {self.placeholder}")
        return word.text

    def refuse_split_name(self, value: str, plain_words: Sequence[str]) -> None:
        """Raise DiceError if a hyphenated name in the value was typed with a space.

        In `--for full house`, the value is only `full`, and `house` becomes a plain word. The error
        suggests `full-house`.
        """
        # The name may be inside a comma-separated list, as in `--open ones,full house,chance`.
        cut_off = value.lower().split(",")[-1]
        stray_words = {word.lower().split(",")[0] for word in plain_words}
        for name in self.names:
            first, *others = name.split("-")
            if first == cut_off and others and others[0] in stray_words:
                raise DiceError(f"a space ends the value of {self.name}; write {name}")


STANDARD_OUTPUT = "-"
JSON = CommandOption("--json", "print one JSON document instead of text")
ALL = CommandOption("--all", "show the whole answer, however long")
FORCE = CommandOption("--force", "replace a file that exists")


class Arguments(NamedTuple):
    """The parsed arguments that a handler receives.

    For `run 10 --show final --force`, `words` is `["10"]` and `options` is
    `{"--show": ["final"], "--force": [""]}`.

    Attributes:
        words: The plain words, in order.
        options: The values of each option that was given. Only a repeated option has several.
        on_command_line: Whether the command was run as a tool, as in `diceshell check ...`.
        quoted: Those of the plain words that were typed in quotes.
    """

    words: list[str]
    options: dict[str, list[str]]
    on_command_line: bool = False
    quoted: frozenset[str] = frozenset()

    def has(self, option: str) -> bool:
        """Whether the option was given."""
        return option in self.options

    @property
    def prints_csv(self) -> bool:
        """Whether `--csv -` was given. The CSV then takes the place of the command's text."""
        return self.value("--csv") == STANDARD_OUTPUT

    def value(self, option: str, default: str = "") -> str:
        """Return the option's value (the last, if repeated), or `default` if it was not given."""
        return self.options.get(option, [default])[-1]

    def choice(self, option: str, what: str, choices: Collection[str], default: str) -> str:
        """Return the option's value, which must be one of `choices`.

        Args:
            option: The option's name, such as `--game`.
            what: What an error calls the value, such as "game".
            choices: The values that are allowed.
            default: The value to use if the option was not given.
        """
        return choose(what, self.value(option, default), choices)

    def number(self, option: str, low: int, high: int, default: int) -> int:
        """Return the option's value, which must be a whole number.

        Args:
            option: The option's name, such as `--goal`.
            low: The smallest value allowed.
            high: The largest value allowed.
            default: The value to use if the option was not given.
        """
        return parse_count(self.value(option, str(default)), option, low, high)

    def require_words(self, count: int, usage: str) -> None:
        """Raise DiceError, showing `usage`, unless there are exactly `count` plain words."""
        if len(self.words) != count:
            raise DiceError(f"too {'few' if len(self.words) < count else 'many'} words; {usage}")

    def allow_only(self, options: Collection[str], situation: str) -> None:
        """Raise DiceError if any option outside `options` was given.

        Some of a command's options make sense only in some situations. `situation` names the
        current one for the error, as in "--csv does not go with a game in progress".
        """
        for option in self.options:
            if option not in options:
                raise DiceError(f"{option} does not go with {situation}; leave it out")


def read_destination(context: Context, arguments: Arguments, option: str) -> Destination | None:
    """Return the output file that an option names, or None if the option was not given.

    The name `-` means standard output. Raises DiceError if the file may not be written, for example
    if it exists and `--force` is missing.
    """
    if not arguments.has(option):
        return None
    name = arguments.value(option)
    if name != STANDARD_OUTPUT:
        return context.files.to_write(name, arguments.has("--force"))
    if arguments.has("--json"):
        raise DiceError(f"--json and {option} - would share standard output; name a file instead")
    return Destination(Path(name), printer=context.out.write_data)


def screen_for(context: Context, arguments: Arguments) -> Screen:
    """Return the space available for a command's output. `--all` removes the height limit."""
    screen = context.out.screen
    return screen._replace(height=None) if arguments.has("--all") else screen


def read_timeout(arguments: Arguments, default: float) -> float:
    """Return the seconds that `--timeout` allows."""
    text = arguments.value("--timeout", str(default))
    if not re.fullmatch(r"[0-9]*\.?[0-9]+", text) or not 0 < float(text) <= MAX_TIMEOUT:
        raise DiceError(f"--timeout takes seconds, above 0 and up to {MAX_TIMEOUT:,}")
    return float(text)
