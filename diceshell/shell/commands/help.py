"""The commands about the shell itself: help, rules, history, clear and quit."""

import textwrap
from collections.abc import Iterable, Sequence

from diceshell.common.errors import choose, join_words
from diceshell.common.limits import MAX_GAMES
from diceshell.common.numbers import parse_count
from diceshell.common.reading import printable
from diceshell.render.layout import Screen, wrap_paragraphs
from diceshell.shell.core.arguments import ALL, Arguments, Choices, one_of, screen_for
from diceshell.shell.core.catalog import Game
from diceshell.shell.core.command import Command, command
from diceshell.shell.core.context import Context
from diceshell.shell.core.exceptions import Quit
from diceshell.shell.core.questions import confirm_leaving
from diceshell.shell.games import GAMES

_RECENT_LINES = 50
_GAME_NAMES = [game.name for game in GAMES]


def _definitions(terms: Iterable[tuple[str, str]], width: int, screen: Screen) -> str:
    """Format (term, meaning) pairs in two columns. `width` is the width of the first."""
    room = max(width + 24, screen.width - 1)
    return "".join(
        textwrap.fill(
            meaning, room, initial_indent=f"  {term:{width}}  ", subsequent_indent=" " * (width + 4)
        )
        + "\n"
        for term, meaning in terms
    )


def command_help(subject: Command, screen: Screen) -> str:
    """Return a command's help text: its usage, description, options and example."""
    options = [(option.usage, option.summary) for option in subject.all_options.values()]
    summary = f"{subject.summary[0].upper()}{subject.summary[1:]}."
    parts = [
        f"Usage: {subject.usage}{' [OPTIONS]' if options else ''}\n",
        wrap_paragraphs(f"{summary}\n\n{subject.details}", screen),
        _definitions(options, max((len(term) for term, _ in options), default=0), screen),
        f"Example: {subject.example}\n",
    ]
    return "\n".join(filter(None, parts))


def _game_help(game: Game, screen: Screen) -> str:
    """Return a game's help text: its rules, how to play it, any opponents, and its commands."""
    how = _definitions(game.guide.items(), max(map(len, game.guide), default=0), screen)
    if game.empty_table:
        opponents = game.empty_table.opponents
        strengths = _definitions(opponents.items(), max(map(len, opponents)), screen)
        how += f"\nOpponents\n{strengths}\n"
    commands = f"Its commands: {', '.join(game.commands)}."
    return f"{wrap_paragraphs(game.rules, screen)}\n{how}{wrap_paragraphs(commands, screen)}"


def _overview(commands: Iterable[Command], screen: Screen) -> str:
    """Return the list of commands, by group.

    If the window is too short for it, the last groups are cut down to the commands' names.
    """
    groups: dict[str, dict[str, str]] = {}
    for each in commands:
        groups.setdefault(each.group, {})[each.name] = each.summary
    width = max(len(name) for summaries in groups.values() for name in summaries)
    described = [
        f"{group}\n{_definitions(summaries.items(), width, screen)}"
        for group, summaries in groups.items()
    ]
    games = join_words(f"help {name}" for name in _GAME_NAMES)
    advice = wrap_paragraphs(
        f"To learn a game, type {games}. For the commands, help COMMAND or help --all. "
        "To keep score for real dice, set dice manual.",
        screen,
    )
    text = "\n".join([*described, "Type help COMMAND for more. A ; separates commands.\n"])
    count = len(described)
    while count and screen.height is not None and text.count("\n") > screen.height:
        count -= 1
        names = ", ".join(name for group in list(groups.values())[count:] for name in group)
        the_rest = wrap_paragraphs(f"{'The rest' if count else 'Commands'}: {names}", screen)
        text = "".join(described[:count]) + the_rest + advice
    return text


def _topics(context: Context, words: Sequence[str]) -> Choices:
    """Complete the name of a command or a game."""
    return {} if words else {game.name: game.summary for game in GAMES} | context.catalog.summaries


@command(
    name="help",
    group="Shell",
    syntax="[COMMAND | GAME]",
    summary="list the commands, or explain a command or a game",
    example="help run",
    aliases=["?"],
    max_words=1,
    options=[ALL],
    completer=_topics,
    at_any_question=True,
)
def show_help(context: Context, arguments: Arguments) -> None:
    """List the commands, or explain one topic."""
    catalog = context.catalog
    screen = screen_for(context, arguments)
    if not arguments.words:
        context.out.write(_overview(catalog.commands.values(), screen))
    elif game := catalog.games.get(arguments.words[0].lower()):
        context.out.write(_game_help(game, screen))
    else:
        subject = catalog.find_command(arguments.words[0])
        context.out.write(command_help(subject, screen))
        if subject.help_tip:
            context.out.tell_person(subject.help_tip())


@command(
    name="rules",
    group="Shell",
    syntax="[GAME]",
    summary=f"tell the rules of {join_words(_GAME_NAMES)}",
    example="rules gutsy",
    max_words=1,
    completer=one_of({game.name: game.summary for game in GAMES}),
    at_any_question=True,
)
def rules(context: Context, arguments: Arguments) -> None:
    """Print the rules of one game, or of all the games."""
    games = context.catalog.games
    screen = context.out.screen
    names = [choose("game", word, games) for word in arguments.words] or list(games)
    context.out.write("\n".join(wrap_paragraphs(games[name].rules, screen) for name in names))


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
    typed = arguments.words[0] if arguments.words else str(_RECENT_LINES)
    count = parse_count(typed, "the count", 1, MAX_GAMES)
    if context.recorder:
        context.recorder.output_varies()
    for number, line in list(enumerate(context.front_end.history(), 1))[-count:]:
        context.out.write(f"{number:4}  {printable(line)}\n")


@command(name="clear", group="Shell", summary="clear the screen", example="clear")
def clear(context: Context, arguments: Arguments) -> None:
    """Clear the screen. This does nothing in a script or a replay."""
    context.out.clear_screen()


@command(
    name="quit",
    group="Shell",
    summary="leave the shell (also exit, or Ctrl-D)",
    details="At the prompt, an unfinished table game is kept for resume.",
    example="quit",
    aliases=["exit"],
    at_any_question=True,
)
def leave(context: Context, arguments: Arguments) -> None:
    """Leave the shell."""
    confirm_leaving(context)
    raise Quit
