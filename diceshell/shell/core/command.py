"""Declares commands. One declaration drives a command's parsing, help and completion.

A handler is the function that carries out a command, and the `@command` decorator turns it into a
`Command`.

A form is one version of a command that has several, such as Gutsy's `hint`. Each is declared with
`@form`, and listed in the command's `forms`. The word after the command picks a form, as in
`hint gutsy`, and so may an option, as in `replay --program`. Otherwise the forms are tried in the
order listed, and the first whose `when` is true is run. If none applies, the command's own handler
runs.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from diceshell.common.errors import DiceError, join_words, quoted, unknown_word_error
from diceshell.shell.core.arguments import (
    Arguments,
    Choices,
    CommandOption,
    Completer,
    file_names,
    no_completions,
)
from diceshell.shell.core.context import Context
from diceshell.shell.core.state import State
from diceshell.shell.core.words import Word

Handler = Callable[[Context, Arguments], None]
"""Carries out a command."""


@dataclass(frozen=True, kw_only=True)
class Form:
    """One game's version of a shared command. See the `form` decorator for the fields."""

    handler: Handler
    word: str
    option: str
    when: Callable[[State], bool] | None
    summary: str
    details: str
    title: str
    options: Sequence[CommandOption]


@dataclass(frozen=True, kw_only=True)
class Command:
    """Everything that the shell knows about a command. See `command` for the fields."""

    handler: Handler
    name: str
    group: str
    summary: str
    example: str
    syntax: str
    details: str
    help_tip: Callable[[], str] | None
    aliases: Sequence[str]
    max_words: int | None
    options: Sequence[CommandOption]
    completer: Completer
    must_finish: bool
    is_move: bool
    at_any_question: bool
    forms: Sequence[Form]
    form_noun: str

    @property
    def usage(self) -> str:
        """The command's name and syntax, such as `run [GAMES]`."""
        return f"{self.name} {self.syntax}".strip()

    @property
    def all_options(self) -> dict[str, CommandOption]:
        """The options of the command and of all its forms, by name."""
        of_forms = (option for form in self.forms for option in form.options)
        return {option.name: option for option in (*self.options, *of_forms)}

    @property
    def form_words(self) -> dict[str, Form]:
        """The forms that can be selected by a word, keyed by that word."""
        return {form.word: form for form in self.forms if form.word}

    @property
    def takes_many_files(self) -> bool:
        """Whether the command takes any number of paths. Wildcards are expanded only if so."""
        return self.completer is file_names and self.max_words is None

    def with_form(self, form: Form) -> "Command":
        """Return a copy of the command that has one more form."""
        details = f"{self.details} {form.details}".strip()
        return replace(self, details=details, forms=[*self.forms, form])

    def must_finish_with(self, options: Iterable[str]) -> bool:
        """Whether the command, given these options, runs on if the output pipe closes."""
        known = self.all_options
        return self.must_finish or any(known[name].writes for name in options if name in known)

    def _spelt_in_full(self, word: Word) -> Word:
        """Return the long form of a one-letter option such as `-q`, and any other word as it is."""
        for option in self.all_options.values():
            if option.short and option.short == word.text.lower() and not word.quoted:
                return word._replace(text=option.name)
        return word

    def parse(self, words: Iterable[Word]) -> Arguments:
        """Split the words after the command's name into plain words and options."""
        arguments = Arguments([], {})
        quoted_words = set()
        options = self.all_options
        rest = map(self._spelt_in_full, words)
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
                if word.quoted:
                    quoted_words.add(word.text)
        for name in arguments.options:
            options[name].refuse_split_name(arguments.value(name), arguments.words)
        return arguments._replace(quoted=frozenset(quoted_words))

    def _form_for(self, state: State, arguments: Arguments) -> Form | None:
        """Return the first form that an option selects, or whose `when` is true, or else None.

        Raises DiceError if a form's other options are given without the one that selects it.
        """
        own = {option.name for option in self.options}
        for form in self.forms:
            if arguments.has(form.option) or (form.when and form.when(state)):
                return form
            for name in (option.name for option in form.options if form.option):
                if arguments.has(name) and name not in own:
                    raise DiceError(f"{name} goes only with {form.option}; leave it out")
        return None

    def _form_named(self, word: str) -> Form:
        """Return the form that a word selects, or raise DiceError."""
        option = f"--{word.lower()}"
        if word.lower() in self.form_words:
            return self.form_words[word.lower()]
        if option in self.all_options:
            raise DiceError(f"unknown {self.form_noun} {quoted(word)}; did you mean {option}?")
        advice = f"use {join_words(self.form_words)}"
        if len(self.form_words) == 1:
            advice += f", as in {self.example}"
        raise unknown_word_error(self.form_noun, word, self.form_words, advice)

    def run(self, context: Context, arguments: Arguments) -> None:
        """Run the form that applies, or else the command's own handler."""
        form = self._form_for(context.state, arguments)
        if arguments.words and self.form_words:
            form = self._form_named(arguments.words[0])
            arguments = arguments._replace(words=arguments.words[1:])
        if form is None:
            self.handler(context, arguments)
            return
        allowed = [option.name for option in (*self.options, *form.options)]
        arguments.allow_only(allowed, form.title or f"{self.name} {form.word}".strip())
        form.handler(context, arguments)

    def options_after(self, words: Sequence[str]) -> dict[str, CommandOption]:
        """Return the options that Tab offers after these plain words, which may select a form."""
        form = self.form_words.get(words[0].lower()) if words else None
        if form is None:
            return self.all_options
        return {option.name: option for option in (*self.options, *form.options)}

    def completions(self, context: Context, words: Sequence[str]) -> Choices:
        """Return what Tab offers after these plain words."""
        if self.form_words and not words:
            return {word: form.summary for word, form in self.form_words.items()}
        return self.completer(context, words)


def command(
    *,
    name: str,
    group: str,
    summary: str,
    example: str,
    syntax: str = "",
    details: str = "",
    help_tip: Callable[[], str] | None = None,
    aliases: Sequence[str] = (),
    max_words: int | None = 0,
    options: Sequence[CommandOption] = (),
    completer: Completer = no_completions,
    must_finish: bool = False,
    is_move: bool = False,
    at_any_question: bool = False,
    forms: Sequence[Form] = (),
    form_noun: str = "game",
) -> Callable[[Handler], Command]:
    """Return a decorator that turns a handler into a Command.

    Args:
        name: The word that the user types to run the command.
        group: The heading under which `help` lists it.
        summary: Its one-line description in `help` and in the Tab menu.
        example: A sample line, for `help NAME`.
        syntax: Its plain words (the arguments other than options) as `help NAME` shows them, such
            as `[GAMES]`.
        details: The longer explanation in `help NAME`.
        help_tip: Returns an extra line for `help NAME`, such as the path of the user's start-up
            file. Scripts and recordings do not get it, since it differs between machines.
        aliases: Other names that run the command.
        max_words: The most plain words that it takes, or None for any number.
        options: The options that it takes, whichever form runs.
        completer: Supplies the Tab completions for its plain words.
        must_finish: Whether it runs to its end even if the output pipe closes, because it always
            writes a file, or because its exit status is a verdict.
        is_move: Whether it is a move, and so makes sense only in the games that list it in
            `Game.commands`.
        at_any_question: Whether it may be typed instead of an answer to a question. It must then
            leave the state alone, since the command that asked continues afterwards.
        forms: The games' versions of it, in the order in which they are tried.
        form_noun: What errors call the word that selects a form, as in "unknown game".
    """

    def declare(handler: Handler) -> Command:
        return Command(
            handler=handler,
            name=name,
            group=group,
            summary=summary,
            example=example,
            syntax=syntax,
            details=details,
            help_tip=help_tip,
            aliases=aliases,
            max_words=max_words,
            options=options,
            completer=completer,
            must_finish=must_finish,
            is_move=is_move,
            at_any_question=at_any_question,
            forms=forms,
            form_noun=form_noun,
        )

    return declare


def form(
    *,
    word: str = "",
    option: str = "",
    when: Callable[[State], bool] | None = None,
    summary: str = "",
    details: str = "",
    title: str = "",
    options: Sequence[CommandOption] = (),
) -> Callable[[Handler], Form]:
    """Return a decorator that turns a handler into a Form, for a shared command to list.

    Args:
        word: The word after the command's name that selects this form. It is removed from the
            arguments before the handler is called.
        option: One of its `options`, which selects this form.
        when: If nothing else selects a form, this one is chosen when `when(state)` is true.
        summary: The description of `word` in the Tab menu.
        details: What it adds to the command's explanation in `help NAME`.
        title: What errors call this form. The default is the command's name followed by `word`.
        options: The options that it takes in addition to the command's own.
    """

    def declare(handler: Handler) -> Form:
        return Form(
            handler=handler,
            word=word,
            option=option,
            when=when,
            summary=summary,
            details=details,
            title=title,
            options=options,
        )

    return declare
