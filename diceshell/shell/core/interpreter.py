"""Runs lines: splits each into commands, finds their handlers, and calls them."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext

from diceshell.common.errors import DiceError
from diceshell.common.limits import MAX_LINE, MAX_SOURCE_DEPTH
from diceshell.common.reading import printable
from diceshell.shell.core.context import Context
from diceshell.shell.core.exceptions import CommandFailed, ScriptError
from diceshell.shell.core.words import Word, split_line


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
    for words in commands:
        typed = line if len(commands) == 1 else line[words[0].start : words[-1].end]
        with _recorded(context, typed):
            _run_command(context, words)


def _recorded(context: Context, line: str) -> AbstractContextManager[None]:
    """Return a `with` block whose output goes into the recording, if there is one."""
    return (
        context.recorder.entry(line, lambda: context.state) if context.recorder else nullcontext()
    )


def _run_command(context: Context, words: list[Word]) -> None:
    """Run one command, and take back whatever it changed if it is refused."""
    before = context.state
    try:
        name, rest = _name_and_rest(context, words)
        command = context.catalog.find_command(name)
        command.run(context, command.parse(rest))
    except ScriptError:
        # The earlier commands of a sourced script succeeded, and stand.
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


def run_script(context: Context, lines: Iterator[str], name: str) -> None:
    """Run lines up to the first that fails. Questions take their answers from them too."""
    if len(context.scripts) > MAX_SOURCE_DEPTH:
        raise DiceError(f"scripts may nest only {MAX_SOURCE_DEPTH} deep; does one source itself?")
    context.scripts.append(enumerate(lines, 1))
    try:
        for number, line in context.scripts[-1]:
            try:
                run_line(context, line)
            except ScriptError:
                raise
            except DiceError as error:
                status = error.status if isinstance(error, CommandFailed) else 1
                raise ScriptError(f"line {number} of {name}: {error}", status) from error
    finally:
        context.scripts.pop()
