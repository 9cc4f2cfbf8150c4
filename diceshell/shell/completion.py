"""Tab completion, worked out from the commands' declarations."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress

from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.enums import DEFAULT_BUFFER
from prompt_toolkit.filters import has_completions, has_focus
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent

from diceshell.common.errors import DiceError
from diceshell.common.reading import printable
from diceshell.shell.command import Choices, Command, Offer, command_names, paths
from diceshell.shell.context import Context
from diceshell.shell.words import Word, as_typed, split_line


def _paths(context: Context, start: str) -> Choices:
    """Return the files and folders beside the one that is being typed."""
    folder, name = os.path.split(start)
    with suppress(OSError, DiceError), os.scandir(context.files.locate(folder or ".")) as entries:
        return {
            os.path.join(folder, entry.name) + os.sep * entry.is_dir(): (
                "folder" if entry.is_dir() else "file"
            )
            for entry in sorted(entries, key=lambda entry: entry.name)
            if entry.name.isprintable() and (name.startswith(".") or not entry.name.startswith("."))
        }
    return {}


def _what_follows(command: Command, words: Sequence[Word]) -> tuple[Offer, list[str], bool]:
    """Return who offers the next word, the words that it sees, and whether an option may come."""
    options = {option.name: option for option in command.options}
    plain, awaited = [], None
    for word in words:
        option = None if awaited or word.quoted else options.get(word.text.lower())
        if not awaited and not option:
            plain.append(word.text)
        awaited = option if option and option.value else None
    return (awaited.offer, [], False) if awaited else (command.offer, plain, True)


class ShellCompleter(Completer):
    """Completes commands, options and their values, each with a short description."""

    def __init__(self, context: Context) -> None:
        """Complete from the state as it is at each keypress."""
        self._context = context

    def _choices(self, words: Sequence[Word], start: str) -> tuple[Choices, Choices]:
        """Return the plain words and the options that may follow `words`."""
        if not words:
            return command_names(self._context, []), {}
        command = self._context.commands.by_name.get(words[0].text.lower())
        if command is None:
            return {}, {}
        offer, plain, options_fit = _what_follows(command, words[1:])
        if options_fit and len(plain) == command.most:
            choices: Choices = {}
        elif offer is paths:
            choices = _paths(self._context, start)
        else:
            choices = offer(self._context, plain)
            # A list such as `--open ones,tw` goes on within one word.
            listed = "" if options_fit else start[: start.rfind(",") + 1]
            choices = {listed + choice: meaning for choice, meaning in choices.items()}
        given = {word.text.lower() for word in words}
        options = {
            option.name: option.summary
            for option in command.options
            if options_fit and (option.repeats or option.name not in given)
        }
        return choices, options if start.startswith("-") or not choices else {}

    def get_completions(
        self, document: Document, complete_event: CompleteEvent
    ) -> Iterator[Completion]:
        """Yield what can stand at the cursor."""
        line = printable(document.current_line_before_cursor)
        words = split_line(line, half_typed=True)[-1]
        if "#" in line[words[-1].end if words else line.rfind(";") + 1 :]:
            return
        typing = words and words[-1].end == len(line)
        current = words.pop() if typing else Word("", start=len(line))
        choices, options = self._choices(words, current.text)
        for choice, meaning in {**choices, **options}.items():
            if choice.lower().startswith(current.text.lower()):
                typed = choice if choice in options else as_typed(choice)
                # A folder's quote stays open, so that the path can go on.
                typed = typed[: typed.rfind(os.sep) + 1] if choice.endswith(os.sep) else typed
                yield Completion(typed, current.start - len(line), choice, meaning)


def tab_binding() -> KeyBindings:
    """Make Tab take a lone completion at once.

    prompt_toolkit completes in the background, so keys typed right after Tab could overtake it.
    """
    bindings = KeyBindings()

    @bindings.add("tab", filter=has_focus(DEFAULT_BUFFER) & ~has_completions)
    def complete(event: KeyPressEvent) -> None:
        """Insert the only completion, or open the menu."""
        buffer = event.current_buffer
        asked = CompleteEvent(completion_requested=True)
        found = list(buffer.completer.get_completions(buffer.document, asked))
        if len(found) == 1:
            buffer.apply_completion(found[0])
            buffer.insert_text("" if found[0].display_text.endswith(os.sep) else " ")
        else:
            buffer.start_completion(insert_common_part=True)

    return bindings
