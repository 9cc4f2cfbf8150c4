"""Commands about the shell itself: help, rules, source, history and quit."""

import textwrap
from collections.abc import Iterable
from contextlib import closing

from diceshell.common.errors import choose
from diceshell.common.limits import MAX_GAMES
from diceshell.common.numbers import parse_count
from diceshell.common.reading import open_bytes, printable, stream_lines
from diceshell.render.layout import Screen, prose
from diceshell.shell.command import Call, Command, Quit, command_names, first_word, paths
from diceshell.shell.commands.rulebook import GAMES, RULES
from diceshell.shell.context import Context

_RECENT_LINES = 50


def _definitions(terms: Iterable[tuple[str, str]], width: int, screen: Screen) -> str:
    """List terms with their meanings wrapped beside them."""
    room = max(width + 24, screen.width - 1)
    return "".join(
        textwrap.fill(
            meaning, room, initial_indent=f"  {term:{width}}  ", subsequent_indent=" " * (width + 4)
        )
        + "\n"
        for term, meaning in terms
    )


def command_help(command: Command, screen: Screen) -> str:
    """Write a command's usage, meaning, options and example."""
    options = [(f"{o.name} {o.value}".strip(), o.summary) for o in command.options]
    summary = f"{command.summary[0].upper()}{command.summary[1:]}."
    parts = [
        f"Usage: {command.usage}{' [OPTIONS]' * bool(options)}\n",
        prose(f"{summary}\n\n{command.details}", screen),
        _definitions(options, max((len(term) for term, _ in options), default=0), screen),
        f"Example: {command.example}\n",
    ]
    return "\n".join(filter(None, parts))


def _help(context: Context, call: Call) -> None:
    """List the commands, or explain one."""
    screen = context.out.screen
    if call.words:
        context.out.write(command_help(context.commands.find(call.words[0]), screen))
        return
    width = max(map(len, context.commands.by_name))
    for group, commands in context.commands.groups.items():
        summaries = ((command.name, command.summary) for command in commands)
        context.out.write(f"{group}\n{_definitions(summaries, width, screen)}\n")
    context.out.write(prose("Type help COMMAND for more. A ; separates commands.", screen))


def _rules(context: Context, call: Call) -> None:
    """Tell the rules of one game, or of all."""
    games = [choose("game", word, GAMES) for word in call.words] or GAMES
    context.out.write("\n".join(prose(RULES[game], context.out.screen) for game in games))


def _source(context: Context, call: Call) -> None:
    """Run a script."""
    call.needs(1, "name a script: source FILE")
    path = context.files.to_read(call.words[0])
    with open_bytes(path) as stream, closing(stream_lines(stream, str(path))) as lines:
        context.run_script(lines, str(path))


def _history(context: Context, call: Call) -> None:
    """List the latest lines."""
    count = parse_count(call.words[0], "the count", 1, MAX_GAMES) if call.words else _RECENT_LINES
    if context.recorder:
        context.recorder.output_varies()
    for number, line in list(enumerate(context.front.history(), 1))[-count:]:
        context.out.write(f"{number:4}  {printable(line)}\n")


def _quit(context: Context, call: Call) -> None:
    """Leave the shell."""
    context.confirm_discard()
    raise Quit


COMMANDS = (
    Command(
        "help",
        "[COMMAND]",
        "list the commands, or explain one",
        "help run",
        _help,
        most=1,
        offer=command_names,
        aliases=("?",),
    ),
    Command(
        "rules",
        "[GAME]",
        "tell the rules of gutsy, yahtzee or scorecard",
        "rules gutsy",
        _rules,
        most=1,
        offer=first_word(GAMES),
    ),
    Command(
        "source",
        "FILE",
        "run the commands in a file",
        "source table.dice",
        _source,
        most=1,
        offer=paths,
        details="It stops at the first command that fails. A question takes the file's next line "
        "as its answer.",
    ),
    Command(
        "history",
        "[COUNT]",
        "list the latest lines you entered",
        "history 10",
        _history,
        most=1,
        details=f"The default is {_RECENT_LINES}. At the prompt, Ctrl-R searches them.",
    ),
    Command("quit", "", "leave the shell (also exit, or Ctrl-D)", "quit", _quit, aliases=("exit",)),
)
