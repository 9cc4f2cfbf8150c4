"""The commands about the shell itself: help, rules, source, history and quit."""

import textwrap
from collections.abc import Iterable, Sequence

from diceshell.common.errors import choose, join_words
from diceshell.common.limits import MAX_GAMES
from diceshell.common.numbers import parse_count
from diceshell.common.reading import printable
from diceshell.render.layout import Screen, wrap_paragraphs
from diceshell.shell.core.arguments import (
    Arguments,
    Choices,
    one_of,
)
from diceshell.shell.core.command import Command, command
from diceshell.shell.core.context import Context
from diceshell.shell.core.exceptions import Quit
from diceshell.shell.games import GAMES

_RECENT_LINES = 50
# Within its group, a command is listed in the order of its declaration, unless it is named here.
_LISTED_FIRST = ["yahtzee", "reroll", "score", "card", "throw", "hold", "odds", "best"]


def command_names(context: Context, words: Sequence[str]) -> Choices:
    """Offer the commands."""
    commands = {} if words else context.catalog.commands
    return {name: each.summary for name, each in commands.items() if name.isalpha()}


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
    options = [
        (f"{option.name} {option.placeholder}".strip(), option.summary)
        for option in command.all_options.values()
    ]
    summary = f"{command.summary[0].upper()}{command.summary[1:]}."
    parts = [
        f"Usage: {command.usage}{' [OPTIONS]' if options else ''}\n",
        wrap_paragraphs(f"{summary}\n\n{command.details}", screen),
        _definitions(options, max((len(term) for term, _ in options), default=0), screen),
        f"Example: {command.example}\n",
    ]
    return "\n".join(filter(None, parts))


@command(
    name="help",
    group="Shell",
    syntax="[COMMAND]",
    summary="list the commands, or explain one",
    example="help run",
    aliases=["?"],
    max_words=1,
    completer=command_names,
)
def show_help(context: Context, arguments: Arguments) -> None:
    """List the commands, or explain one."""
    screen = context.out.screen
    if arguments.words:
        context.out.write(command_help(context.catalog.find_command(arguments.words[0]), screen))
        return
    commands = {each.name: each for each in context.catalog.commands.values()}
    width = max(map(len, commands))
    listed = [commands[name] for name in dict.fromkeys([*_LISTED_FIRST, *commands])]
    for group in dict.fromkeys(each.group for each in commands.values()):
        summaries = ((each.name, each.summary) for each in listed if each.group == group)
        context.out.write(f"{group}\n{_definitions(summaries, width, screen)}\n")
    context.out.write(
        wrap_paragraphs("Type help COMMAND for more. A ; separates commands.", screen)
    )


@command(
    name="rules",
    group="Shell",
    syntax="[GAME]",
    summary=f"tell the rules of {join_words(game.name for game in GAMES)}",
    example="rules gutsy",
    max_words=1,
    completer=one_of({game.name: game.summary for game in GAMES}),
)
def rules(context: Context, arguments: Arguments) -> None:
    """Tell the rules of one game, or of all."""
    games = context.catalog.games
    names = [choose("game", word, games) for word in arguments.words] or list(games)
    context.out.write(
        "\n".join(wrap_paragraphs(games[name].rules, context.out.screen) for name in names)
    )


@command(
    name="history",
    group="Shell",
    syntax="[COUNT]",
    summary="list the latest lines you entered",
    details=f"The default is {_RECENT_LINES}. At the prompt, Ctrl-R searches them.",
    example="history 10",
    max_words=1,
)
def history(context: Context, arguments: Arguments) -> None:
    """List the latest lines."""
    count = (
        parse_count(arguments.words[0], "the count", 1, MAX_GAMES)
        if arguments.words
        else _RECENT_LINES
    )
    if context.recorder:
        context.recorder.output_varies()
    for number, line in list(enumerate(context.front_end.history(), 1))[-count:]:
        context.out.write(f"{number:4}  {printable(line)}\n")


@command(
    name="quit",
    group="Shell",
    summary="leave the shell (also exit, or Ctrl-D)",
    example="quit",
    aliases=["exit"],
)
def leave(context: Context, arguments: Arguments) -> None:
    """Leave the shell."""
    context.confirm_discard()
    raise Quit
