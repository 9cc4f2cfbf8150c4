"""Tab completion, worked out from the commands' declarations."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from prompt_toolkit.buffer import Buffer
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.enums import DEFAULT_BUFFER
from prompt_toolkit.filters import has_completions, has_focus
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent

from diceshell.common.errors import DiceError
from diceshell.common.reading import printable
from diceshell.shell.core.arguments import Choices, CommandOption, file_names
from diceshell.shell.core.context import Context
from diceshell.shell.core.words import Word, as_typed, split_line

# Only annotations need these, and importing them would delay the first prompt.
if TYPE_CHECKING:
    from diceshell.shell.core.command import Command


def _paths(context: Context, start: str) -> Choices:
    """Return the entries of the folder in `start`, a partly typed path.

    For `logs/a`, that is everything in `logs/`, and the caller filters by prefix. Hidden files are
    included only if the typed name starts with a dot.
    """
    name = os.path.basename(start)
    # The folder stays as it was typed, since Windows takes both / and \.
    folder = start.removesuffix(name)
    with suppress(OSError, DiceError), os.scandir(context.files.locate(folder or ".")) as entries:
        return {
            folder + entry.name + ("/" if entry.is_dir() else ""): (
                "folder" if entry.is_dir() else "file"
            )
            for entry in sorted(entries, key=lambda entry: entry.name)
            if entry.name.isprintable() and (name.startswith(".") or not entry.name.startswith("."))
        }
    return {}


def _half_parsed(command: Command, words: Sequence[Word]) -> tuple[list[str], CommandOption | None]:
    """Parse the arguments of an unfinished command, without raising errors.

    Returns the plain words so far, and the option that is still waiting for its value, if any.
    """
    options = command.all_options
    plain = []
    awaited = None
    for word in words:
        option = None if word.quoted else options.get(word.text.lower())
        if awaited:
            awaited = None  # This word is its value.
        elif option is None:
            plain.append(word.text)
        elif option.placeholder:
            awaited = option
    return plain, awaited


class ShellCompleter(Completer):
    """Completes commands, options and their values, each with a short description."""

    def __init__(self, context: Context) -> None:
        self._context = context

    def _choices(self, words: Sequence[Word], start: str) -> tuple[Choices, Choices]:
        """Return the plain words and the options that may follow `words`.

        `start` is the part of the next word that has been typed so far.
        """
        context = self._context
        if not words:
            first_words = context.catalog.moves(context.state)
            for name, summary in context.catalog.summaries.items():
                is_alias = context.catalog.commands[name].name != name
                if start or not is_alias:
                    first_words.setdefault(name, summary)
            return first_words, {}
        command = context.catalog.commands.get(words[0].text.lower())
        if command is None:
            return {}, {}
        plain, awaited = _half_parsed(command, words[1:])
        if awaited and awaited.completer is file_names:
            return _paths(context, start), {}
        if awaited:
            # In a list such as `--open ones,tw`, complete only the part after the last comma.
            listed = start[: start.rfind(",") + 1]
            values = awaited.completer(context, [])
            return {listed + value: meaning for value, meaning in values.items()}, {}
        if len(plain) == command.max_words:
            choices: Choices = {}
        elif command.completer is file_names:
            choices = _paths(context, start)
        else:
            choices = command.completions(context, plain)
        given = {word.text.lower() for word in words}
        options = {
            name: option.summary
            for name, option in command.options_after(plain).items()
            if option.repeats or name not in given
        }
        return choices, options if start.startswith("-") or not choices else {}

    def get_completions(
        self, document: Document, complete_event: CompleteEvent
    ) -> Iterator[Completion]:
        """Yield the completions for the word at the cursor."""
        line = printable(document.current_line_before_cursor)
        words = split_line(line, half_typed=True)[-1]
        after_words = words[-1].end if words else line.rfind(";") + 1
        if "#" in line[after_words:]:
            return  # The cursor is in a comment.
        is_in_word = bool(words) and after_words == len(line)
        current = words.pop() if is_in_word else Word("", start=len(line))
        choices, options = self._choices(words, current.text)
        for choice, meaning in {**choices, **options}.items():
            if choice.lower().startswith(current.text.lower()):
                typed = choice if choice in options else as_typed(choice)
                # Drop a folder's closing quote, so that the user can type the rest of the path.
                typed = typed[: typed.rfind("/") + 1] if choice.endswith("/") else typed
                yield Completion(typed, current.start - len(line), choice, meaning)


class AnswerCompleter(ShellCompleter):
    """Completes the answer to a question, and the commands that may be typed in its place."""

    def _choices(self, words: Sequence[Word], start: str) -> tuple[Choices, Choices]:
        """Return the question's own choices, or go on with a command such as `help`."""
        question = self._context.question
        catalog = self._context.catalog
        commands = {
            name: summary
            for name, summary in catalog.summaries.items()
            if question.takes_any_command or catalog.commands[name].at_any_question
        }
        if words:
            is_command = words[0].text.lower() in commands
            return super()._choices(words, start) if is_command else ({}, {})
        choices = dict(question.choices)
        # Commands would crowd out the answers, so they are offered only if no answer fits.
        has_answer = any(choice.lower().startswith(start.lower()) for choice in choices)
        return choices if has_answer or not start else commands, {}


def _move_to_end_of_word(buffer: Buffer) -> None:
    """If the cursor is inside a word, or just before its closing quote, move it past the word."""
    column = buffer.document.cursor_position_col
    for words in split_line(buffer.document.current_line, half_typed=True):
        for word in words:
            if word.start < column < word.end:
                buffer.cursor_position += word.end - column


def complete_word(buffer: Buffer) -> list[str]:
    """Complete the whole word at the cursor if there is only one way. Return all the choices."""
    _move_to_end_of_word(buffer)
    asked = CompleteEvent(completion_requested=True)
    found = list(buffer.completer.get_completions(buffer.document, asked))
    if len(found) == 1:
        buffer.apply_completion(found[0])
        is_folder = found[0].display_text.endswith("/")
        if not is_folder:
            # A space that is already there is typed over.
            buffer.insert_text(" ", overwrite=buffer.document.current_char == " ")
    return [completion.display_text for completion in found]


class TabPressed(Exception):
    """A replay has pressed Tab. That ends the line, and nothing is run.

    Attributes:
        lines: What the transcript shows: the completed line if there was one choice, and otherwise
            the choices.
    """

    def __init__(self, buffer: Buffer, choices: list[str]) -> None:
        super().__init__()
        self.lines = [buffer.text.rstrip()] if len(choices) == 1 else choices


def tab_binding(replayed: bool) -> KeyBindings:
    """Return a key binding that makes Tab insert the completion at once if there is only one.

    By default prompt_toolkit completes in the background, so keys typed right after Tab could be
    inserted before the completion. If the shell is `replayed`, the prompt then raises TabPressed.
    """
    bindings = KeyBindings()

    @bindings.add("tab", filter=has_focus(DEFAULT_BUFFER) & ~has_completions)
    def complete(event: KeyPressEvent) -> None:
        """Insert the only completion, or open the menu."""
        buffer = event.current_buffer
        choices = complete_word(buffer)
        if replayed:
            event.app.exit(exception=TabPressed(buffer, choices))
        elif len(choices) > 1:
            buffer.start_completion(insert_common_part=True)

    return bindings
