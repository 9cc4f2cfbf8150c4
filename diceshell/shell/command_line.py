"""Parses the command line, starts the shell or a tool, and chooses the exit status.

A tool is a command that can be named directly on the command line, as in `diceshell replay tests`.
"""

import argparse
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, NoReturn

from diceshell import __version__
from diceshell.common.ending import handle_ending_signals
from diceshell.common.errors import DiceError, join_words
from diceshell.common.interrupts import install_handler, interruptible
from diceshell.common.reading import open_bytes, standard_input, stream_lines
from diceshell.common.streams import is_terminal, prepared_output
from diceshell.shell.catalog import load_catalog
from diceshell.shell.core.context import Context
from diceshell.shell.core.exceptions import CommandFailed, Quit, ScriptError
from diceshell.shell.core.files import Files
from diceshell.shell.core.interpreter import (
    run_command,
    run_lines,
    run_script,
    warning_if_cut_short,
)
from diceshell.shell.core.output import Output, is_capable_terminal
from diceshell.shell.core.state import fresh_state, parse_seed
from diceshell.shell.core.words import Word
from diceshell.shell.frontends.script import ScriptFrontEnd
from diceshell.shell.frontends.tool import ToolFrontEnd
from diceshell.transcript.protocol import REPLAY_FLAG, SHELL_ENDS

# Only an annotation needs this, and importing it would delay the first prompt.
if TYPE_CHECKING:
    from diceshell.shell.core.catalog import Catalog

DONE, FAILED, UNUSABLE, INTERRUPTED = 0, 1, 2, 130


class Product(NamedTuple):
    """What the program offers. The defaults are the shell alone.

    Attributes:
        load_catalog: Imports the commands and games. It is called when they are first needed.
        tools: The commands that are tools, each with the words after it in the usage message.
    """

    load_catalog: "Callable[[], Catalog]" = load_catalog
    tools: Mapping[str, str] = {"replay": "PATH..."}


class _Parser(argparse.ArgumentParser):
    """An argument parser that reports errors in the same format as the rest of diceshell."""

    def error(self, message: str) -> NoReturn:
        """Raise CommandFailed, where argparse would print the usage and exit."""
        raise CommandFailed(f"{message}; see diceshell --help", UNUSABLE)


class _Once(argparse.Action):
    """Stores an option's value, and refuses a second one, where argparse would drop the first."""

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: object,
        option_string: str | None = None,
    ) -> None:
        if getattr(namespace, self.dest) is not None:
            parser.error(f"{option_string} is given twice")
        setattr(namespace, self.dest, values)


class _Commands(NamedTuple):
    """The value of `-c`."""

    text: str


class _Script(NamedTuple):
    """The value of `-f`. The name `-` means standard input."""

    name: str


def _parser(tools: Mapping[str, str]) -> _Parser:
    """Build the parser for the shell's own options. The tools parse theirs separately."""
    parser = _Parser(
        prog="diceshell",
        usage="%(prog)s [-c COMMANDS | -f FILE]... [--seed N] [--record FILE [--force]]"
        + "".join(f"\n       %(prog)s {name} {words}" for name, words in tools.items()),
        description="Play, simulate, solve and check Gutsy and Yahtzee. On a terminal it opens the "
        "dice> prompt; otherwise it runs standard input as a script.",
        epilog=f"For more, type --help after {join_words(tools)}.",
        allow_abbrev=False,
    )
    # -c and -f share one list, so that they run in the order given.
    parser.add_argument(
        "-c",
        dest="sources",
        action="append",
        type=_Commands,
        metavar="COMMANDS",
        help="run these commands, separated by ;",
    )
    parser.add_argument(
        "-f",
        dest="sources",
        action="append",
        type=_Script,
        metavar="FILE",
        help="run a script; several -c and -f run in turn",
    )
    parser.add_argument("--seed", action=_Once, metavar="N", help="start the dice from this seed")
    parser.add_argument("--record", action=_Once, metavar="FILE", help="write a transcript")
    parser.add_argument("--force", action="store_true", help="let --record replace a file")
    parser.add_argument("--version", action="version", version=f"diceshell {__version__}")
    parser.add_argument(REPLAY_FLAG, dest="replayed", action="store_true", help=argparse.SUPPRESS)
    return parser


def _run_tool(product: Product, arguments: Sequence[str], out: Output) -> int:
    """Run the tool that the first argument names, and return the exit status.

    A tool that raises CommandFailed has already printed its report, so no error line is added.
    """
    # Importing the commands at the top would delay the first prompt.
    from diceshell.shell.commands.help import command_help

    name, *arguments = arguments
    context = Context(fresh_state(), product.load_catalog, ScriptFrontEnd(out), out, Files())
    if is_terminal(sys.stdin) and is_capable_terminal(out.results):
        context.front_end = ToolFrontEnd(context)
    command = context.catalog.find_command(name)
    if {"-h", "--help"} & set(arguments):
        out.write(command_help(command, out.screen))
        return DONE
    words = [
        Word(part)
        for argument in arguments
        for part in (argument.split("=", 1) if argument.startswith("--") else [argument])
    ]
    try:
        run_command(context, command, command.parse(words)._replace(on_command_line=True))
    except CommandFailed as failure:
        return failure.status
    except DiceError as error:
        raise CommandFailed(str(error), UNUSABLE) from error
    return DONE


def _run_source(context: Context, front: ScriptFrontEnd, source: _Commands | _Script) -> None:
    """Run the commands of one `-c` or `-f`."""
    if isinstance(source, _Commands):
        run_lines(context, front.keeping_history(iter(source.text.split("\n"))))
        return
    piped = source.name == "-"
    name = "standard input" if piped else source.name
    try:
        stream = standard_input() if piped else open_bytes(context.files.locate(Path(name)))
        with stream, closing(stream_lines(stream, name)) as lines:
            run_script(context, front.keeping_history(lines), name)
    except ScriptError:
        raise
    except DiceError as error:
        raise CommandFailed(str(error), UNUSABLE) from error


def _run_shell(product: Product, options: argparse.Namespace, out: Output) -> None:
    """Start the shell: the prompt for a terminal or a replay, and otherwise a script."""
    script = ScriptFrontEnd(out)
    files = Files(Path.cwd().resolve() if options.replayed else None)
    context = Context(fresh_state(), product.load_catalog, script, out, files)
    try:
        if options.seed is not None:
            context.state = fresh_state(parse_seed(options.seed))
        if options.record is not None:
            # Importing the commands at the top would delay the first prompt.
            from diceshell.shell.commands.files import start_recording

            start_recording(context, options.record, options.force)
    except DiceError as error:
        raise CommandFailed(str(error), UNUSABLE) from error
    try:
        if not options.sources and (options.replayed or is_terminal(sys.stdin)):
            # prompt_toolkit is slow to import, and scripts do not need it.
            from diceshell.shell.frontends.prompt import PromptFrontEnd

            prompt = PromptFrontEnd(context, options.replayed)
            context.front_end = prompt
            prompt.run()
        else:
            sources = iter(options.sources or [_Script("-")])
            with interruptible(), warning_if_cut_short(context, sources):
                for source in sources:
                    _run_source(context, script, source)
    except Quit:
        pass
    finally:
        context.stop_recording()
    if options.replayed:
        out.results.write(SHELL_ENDS)


def _prepare_process() -> None:
    """Set up the output streams, the signal handlers and the environment.

    Afterwards a closed stream or an unusual encoding cannot crash the shell, and closing the window
    makes it exit cleanly.
    """
    sys.stdout = prepared_output(sys.stdout)
    sys.stderr = prepared_output(sys.stderr)
    handle_ending_signals()
    # Nothing here multiplies matrices, and starting BLAS threads slows the import of NumPy.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def run(product: Product, arguments: Sequence[str], out: Output) -> int:
    """Run the tool or the shell, print any error, and return the exit status."""
    try:
        if arguments and arguments[0].lower() in product.tools:
            with interruptible():
                return _run_tool(product, arguments, out)
        _run_shell(product, _parser(product.tools).parse_args(arguments), out)
    except KeyboardInterrupt as interrupt:
        out.interrupted(interrupt)
        return INTERRUPTED
    except BrokenPipeError:
        raise
    except Exception as error:
        out.error(error)
        return error.status if isinstance(error, CommandFailed) else FAILED
    finally:
        out.results.flush()
    return DONE


def run_program(product: Product) -> int:
    """Run diceshell with the arguments in `sys.argv`, and return the exit status."""
    _prepare_process()
    install_handler()
    out = Output(sys.stdout, sys.stderr)
    try:
        return run(product, sys.argv[1:], out)
    except BrokenPipeError:
        out.drop_results()
        return DONE
    except OSError as error:
        out.drop_results()
        with suppress(OSError):
            out.error(error)
        return FAILED
