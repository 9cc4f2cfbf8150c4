"""Runs lines: splits each into commands, finds their handlers, and calls them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from itertools import islice
from typing import TYPE_CHECKING

from diceshell.common.errors import DiceError
from diceshell.common.limits import MAX_LINE
from diceshell.common.reading import printable
from diceshell.shell.core.context import Context
from diceshell.shell.core.exceptions import CommandFailed, MoveAbandoned, Quit, ScriptError
from diceshell.shell.core.words import Word, split_line

# Only annotations need these, and importing them would delay the first prompt.
if TYPE_CHECKING:
    from diceshell.shell.core.arguments import Arguments
    from diceshell.shell.core.command import Command

_MOST_LINES_AHEAD = 10_000


def run_line(context: Context, line: str) -> None:
    """Run the commands of a line, up to the first that fails."""
    if len(line) > MAX_LINE:
        raise DiceError("the line is over the limit of 1 MiB; split it")
    line = printable(line)
    try:
        commands = [words for words in split_line(line) if words]
    except DiceError:
        with _recorded(context, line):
            raise
    if not commands:
        with _recorded(context, line):
            if not line.strip() and context.statuses and context.statuses[0].reminder:
                context.out.note(context.statuses[0].reminder)
    typed = [line[words[0].start : words[-1].end] for words in commands]
    for place, words in enumerate(commands):
        with (
            _warning_of_unwritten_files(context, islice(typed, place + 1, None)),
            _recorded(context, line if len(commands) == 1 else typed[place]),
        ):
            _run_words(context, words)


@contextmanager
def _warning_of_unwritten_files(context: Context, lines_to_come: Iterable[str]) -> Iterator[None]:
    """If the reader of the output goes away, name the files that will now not be written."""
    try:
        yield
    except BrokenPipeError:
        context.out.drop_results()
        for line in islice(lines_to_come, _MOST_LINES_AHEAD):
            for words in filter(None, split_line(line, half_typed=True)):
                command = context.catalog.commands.get(words[0].text.lower())
                if command and command.writes_file(word.text.lower() for word in words):
                    typed = line[words[0].start : words[-1].end]
                    context.out.warn(f"the output was closed, so this was not run: {typed}")
        raise


def run_command(context: Context, command: Command, arguments: Arguments) -> None:
    """Run a command. One that writes a file runs to its end even if nobody reads the output."""
    writes_file = command.writes_file(arguments.options)
    with context.out.outlasting_its_reader() if writes_file else nullcontext():
        command.run(context, arguments)


def _recorded(context: Context, line: str) -> AbstractContextManager[None]:
    """Return a `with` block whose output goes into the recording, if there is one."""
    return (
        context.recorder.entry(line, lambda: context.state) if context.recorder else nullcontext()
    )


def _run_words(context: Context, words: list[Word]) -> None:
    """Run one command, and take back whatever it changed if it is refused."""
    before = context.state
    try:
        name, rest = _name_and_rest(context, words)
        command = context.catalog.find_command(name)
        run_command(context, command, command.parse(rest))
    except MoveAbandoned:
        pass
    except (ScriptError, Quit):
        # What was done before these, such as the earlier commands of a script, stands.
        raise
    except Exception:
        context.state = before
        raise
    finally:
        context.out.results.flush()


def _name_and_rest(context: Context, words: list[Word]) -> tuple[str, list[Word]]:
    """Return the command that words stand for, and its own words."""
    first, *rest = words
    if any(word.is_option and word.text.lower() == "--help" for word in rest):
        return "help", [first]
    playing = context.state.games_in_play
    if playing and first.text.lower() not in context.catalog.commands:
        line = " ".join(word.text for word in words)
        if name := context.catalog.games[playing[0]].shortcut(context.state, line):
            return name, words
    return first.text, rest


def run_lines(context: Context, lines: Iterator[str]) -> None:
    """Run lines up to the first that fails."""
    with _warning_of_unwritten_files(context, lines):
        for line in lines:
            run_line(context, line)


def run_script(context: Context, lines: Iterator[str], name: str) -> None:
    """Run a script, whose errors name the line, and whose next lines answer any questions."""
    number = 0

    def counting() -> Iterator[str]:
        nonlocal number
        for line in lines:
            number += 1
            yield line

    context.scripts.append(script := counting())
    try:
        with _warning_of_unwritten_files(context, script):
            for line in script:
                _run_script_line(context, line, f"line {number} of {name}")
    finally:
        context.scripts.pop()


def _run_script_line(context: Context, line: str, place: str) -> None:
    """Run a line, and put its place into its error."""
    try:
        run_line(context, line)
    except ScriptError:
        raise
    except DiceError as error:
        status = error.status if isinstance(error, CommandFailed) else 1
        raise ScriptError(f"{place}: {error}", status) from error
