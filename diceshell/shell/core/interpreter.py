"""Runs lines: splits each into commands, finds their handlers, and calls them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from diceshell.common.errors import DiceError
from diceshell.common.limits import MAX_LINE, MAX_SOURCE_DEPTH
from diceshell.common.reading import open_bytes, printable, shown_path, stream_lines
from diceshell.shell.core.context import Context
from diceshell.shell.core.exceptions import (
    CommandFailed,
    MoveAbandoned,
    Quit,
    RefusedAnswer,
    ScriptError,
)
from diceshell.shell.core.words import Word, split_line
from diceshell.shell.core.wrong_moves import (
    refuse_other_games_move,
    remind_of_moves,
    unknown_command_error,
    without_movers_name,
)

# Only annotations need these, and importing them would delay the first prompt.
if TYPE_CHECKING:
    from diceshell.shell.core.arguments import Arguments
    from diceshell.shell.core.command import Command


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
            if not line.strip() and context.statuses:
                remind_of_moves(context)
    for place, words in enumerate(commands):
        # A command that has its line to itself is recorded with its comment.
        typed = line if len(commands) == 1 else line[words[0].start : words[-1].end]
        with (
            warning_if_cut_short(context, islice(commands, place + 1, None)),
            _recorded(context, typed),
        ):
            _run_words(context, words)


@contextmanager
def warning_if_cut_short(context: Context, rest: Iterable[object]) -> Iterator[None]:
    """Warn and quit if the output pipe closes while there are still commands to run.

    That happens in `diceshell -f script | head`, for example. `rest` holds the remaining commands
    or lines. If there are none, the BrokenPipeError is passed on without a warning.
    """
    try:
        yield
    except BrokenPipeError:
        if not any(rest):
            raise
        context.out.drop_results()
        context.out.warn("the output was closed, so the remaining commands were not run")
        raise Quit from None


def run_command(context: Context, command: Command, arguments: Arguments) -> None:
    """Run a command whose arguments are already parsed, expanding any wildcards first.

    A command that writes a file runs to its end even if the output pipe closes, so that the file is
    complete. So does a check, or it could exit with status 0 in spite of a failure.
    """
    if command.takes_many_files:
        names = [name for word in arguments.words for name in context.files.expand(word)]
        arguments = arguments._replace(words=names)
    must_finish = command.must_finish_with(arguments.options)
    with context.out.ignoring_closed_pipe() if must_finish else nullcontext():
        command.run(context, arguments)


def _recorded(context: Context, line: str) -> AbstractContextManager[None]:
    """Return a context manager that records `line` and its output, if a recording is running."""
    if context.recorder is None:
        return nullcontext()
    return context.recorder.entry(line, lambda: context.state)


def _run_words(context: Context, words: list[Word]) -> None:
    """Run one command, and restore the state if it fails."""
    try:
        with suppress(MoveAbandoned), context.undoing_on_error():
            name, rest = _name_and_rest(context, words)
            texts = [word.text for word in rest]
            command = context.catalog.commands.get(name.lower())
            if command is None:
                raise unknown_command_error(context, [name, *texts])
            refuse_other_games_move(context, command, texts)
            run_command(context, command, command.parse(rest))
    finally:
        context.out.results.flush()


def _name_and_rest(context: Context, words: list[Word]) -> tuple[str, list[Word]]:
    """Return the name of the command to run, and the words to pass to it.

    The name is usually the first word. But `run --help` becomes `help run`, and the game in play
    may supply the name: in Yahtzee, `ace` becomes `reroll ace`. A move may follow its player's
    name, so `Amy hold` becomes `hold`.
    """
    first, *rest = words
    if any(word.is_option and word.text.lower() in ("--help", "-h") for word in rest):
        return "help", [first]
    playing = context.state.games_in_play
    if not playing or first.text.lower() in context.catalog.commands:
        return first.text, rest
    texts = [word.text for word in words]
    if name := context.catalog.games[playing[0]].shortcut(context, " ".join(texts)):
        return name, words
    if context.state.table_plays(playing[0]):
        move = without_movers_name(context.session, texts)
        if move != texts:
            return _name_and_rest(context, words[-len(move) :])
    return first.text, rest


def run_lines(context: Context, lines: Iterator[str]) -> None:
    """Run lines up to the first that fails."""
    with warning_if_cut_short(context, map(str.strip, lines)):
        for line in lines:
            run_line(context, line)


def run_script(context: Context, lines: Iterator[str], name: str) -> None:
    """Run a script's lines, up to the first that fails.

    An error message includes the line number and the script's `name`. If a command asks a question,
    the script's next line is taken as the answer.
    """
    lines_read = 0

    def counting() -> Iterator[str]:
        nonlocal lines_read
        for line in lines:
            lines_read += 1
            yield line

    script = counting()
    context.scripts.append(script)
    try:
        with warning_if_cut_short(context, map(str.strip, script)):
            for line in script:
                command_number = lines_read
                try:
                    run_line(context, line)
                except ScriptError:
                    raise
                except DiceError as error:
                    number = lines_read if isinstance(error, RefusedAnswer) else command_number
                    status = error.status if isinstance(error, CommandFailed) else 1
                    raise ScriptError(f"line {number} of {name}: {error}", status) from error
    finally:
        context.scripts.pop()


def run_file(context: Context, path: Path) -> None:
    """Run the script in a file."""
    if context.source_depth == MAX_SOURCE_DEPTH:
        raise DiceError(f"scripts may nest only {MAX_SOURCE_DEPTH} deep; does one source itself?")
    name = shown_path(path)
    context.source_depth += 1
    try:
        with open_bytes(path) as stream, closing(stream_lines(stream, name)) as lines:
            run_script(context, lines, name)
    finally:
        context.source_depth -= 1
