"""Declares commands. One declaration drives a command's parsing, help and completion.

`@command` declares a command at its handler. `@form` adds one game's version of a command that
several games share, such as `hint gutsy` or `hint` during a hand of Yahtzee.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from types import ModuleType
from typing import Any

from diceshell.common.errors import DiceError, choose, quoted, unknown_word_error
from diceshell.shell.core.arguments import (
    Arguments,
    Choices,
    CommandOption,
    Completer,
    no_completions,
)
from diceshell.shell.core.state import State
from diceshell.shell.core.words import Word

Handler = Callable[[Any, Arguments], None]
"""Carries out a command, given the Context and the arguments."""


@dataclass(frozen=True, kw_only=True)
class Form:
    """One game's version of a shared command.

    Attributes:
        of: The name of the shared command.
        word: The word after that name which selects this form. The handler does not see it.
        when: Selects this form if there is no such word and it is true of the state.
        summary: What Tab says about `word`.
        title: What errors call this form, if not by its words.
    """

    handler: Handler
    of: str
    word: str = ""
    when: Callable[[State], bool] = lambda state: False
    summary: str = ""
    title: str = ""
    options: Sequence[CommandOption] = ()
    completer: Completer = no_completions


@dataclass(frozen=True, kw_only=True)
class Command:
    """Everything that the shell knows about a command.

    Attributes:
        handler: Runs unless one of the `forms` applies.
        group: The heading under which `help` lists it.
        syntax: Its plain words, as `help` shows them.
        max_words: The most plain words that it takes; None for any number.
        writes: Whether it always writes a file.
        form_noun: What errors call the word that selects a form.
    """

    handler: Handler
    name: str
    group: str
    summary: str
    example: str
    syntax: str = ""
    details: str = ""
    aliases: Sequence[str] = ()
    max_words: int | None = 0
    options: Sequence[CommandOption] = ()
    completer: Completer = no_completions
    writes: bool = False
    form_noun: str = "game"
    forms: Sequence[Form] = ()

    @property
    def usage(self) -> str:
        """The command's name and plain words."""
        return f"{self.name} {self.syntax}".strip()

    @property
    def all_options(self) -> dict[str, CommandOption]:
        """The options of the command and of all its forms, by name."""
        of_forms = (option for form in self.forms for option in form.options)
        return {option.name: option for option in (*self.options, *of_forms)}

    @property
    def form_words(self) -> dict[str, Form]:
        """The forms that a word selects."""
        return {form.word: form for form in self.forms if form.word}

    def writes_file(self, options: Iterable[str]) -> bool:
        """Whether the command writes a file when it is given these options."""
        known = self.all_options
        return self.writes or any(known[name].writes for name in options if name in known)

    def parse(self, words: Iterable[Word]) -> Arguments:
        """Sort the words after the command's name into plain ones and options."""
        arguments, options = Arguments([], {}), self.all_options
        rest = iter(words)
        for word in rest:
            if word.is_option:
                option = options.get(word.text.lower())
                if option is None:
                    raise unknown_word_error("option", word.text, options, f"see help {self.name}")
                if arguments.has(option.name) and not option.repeats:
                    raise DiceError(f"{option.name} is given twice; give it once")
                arguments.options.setdefault(option.name, []).append(option.take_value(rest))
            elif len(arguments.words) == self.max_words:
                raise DiceError(f"unexpected {quoted(word.text)}; usage: {self.usage}")
            else:
                arguments.words.append(word.text)
        for name in arguments.options:
            options[name].refuse_split_name(arguments.value(name), arguments.words)
        return arguments

    def _form_for(self, state: State) -> Form | None:
        """Return the form that applies when no word selects one."""
        return next((form for form in self.forms if form.when(state)), None)

    def run(self, context: Any, arguments: Arguments) -> None:
        """Run the form that applies, or else the command's own handler."""
        form = self._form_for(context.state)
        if arguments.words and self.form_words:
            form = self.form_words[choose(self.form_noun, arguments.words[0], self.form_words)]
            arguments = arguments._replace(words=arguments.words[1:])
        if form is not None:
            allowed = [option.name for option in (*self.options, *form.options)]
            arguments.allow_only(allowed, form.title or f"{self.name} {form.word}".strip())
        (form or self).handler(context, arguments)

    def completions(self, context: Any, words: Sequence[str]) -> Choices:
        """Return what Tab offers after these plain words."""
        if self.form_words and not words:
            return {word: form.summary for word, form in self.form_words.items()}
        if words and (form := self.form_words.get(words[0].lower())):
            return form.completer(context, words[1:])
        return (self._form_for(context.state) or self).completer(context, words)


def command(**declaration: Any) -> Callable[[Handler], Command]:
    """Turn a handler into a Command. The keywords are that class's attributes."""
    return lambda handler: Command(handler=handler, **declaration)


def form(**declaration: Any) -> Callable[[Handler], Form]:
    """Turn a handler into a Form. The keywords are that class's attributes."""
    return lambda handler: Form(handler=handler, **declaration)


def collect_commands(modules: Iterable[ModuleType]) -> dict[str, Command]:
    """Return the commands that these modules declare, with their forms, by name and by alias."""
    members = [member for module in modules for member in vars(module).values()]
    commands = {member.name: member for member in members if isinstance(member, Command)}
    for member in members:
        if isinstance(member, Form):
            shared = commands[member.of]
            commands[member.of] = replace(shared, forms=(*shared.forms, member))
    return {name: each for each in commands.values() for name in (each.name, *each.aliases)}


def names_declared_in(modules: Iterable[ModuleType]) -> list[str]:
    """Return the names of the commands that these modules declare, or add a form to."""
    members = [member for module in modules for member in vars(module).values()]
    own = [member.name for member in members if isinstance(member, Command)]
    return list(dict.fromkeys([*own, *(each.of for each in members if isinstance(each, Form))]))
