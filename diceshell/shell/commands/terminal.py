"""The commands about the shell itself: history, clear and quit."""

from diceshell.common.limits import MAX_GAMES
from diceshell.common.numbers import parse_count
from diceshell.common.reading import printable
from diceshell.shell.core.arguments import Arguments
from diceshell.shell.core.command import command
from diceshell.shell.core.context import Context
from diceshell.shell.core.exceptions import Quit

_RECENT_LINES = 50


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
    """Clear a person's screen. Elsewhere there is none."""
    context.out.clear_screen()


@command(
    name="quit",
    group="Shell",
    summary="leave the shell (also exit, or Ctrl-D)",
    details="At the prompt, an unfinished table game is kept for resume.",
    example="quit",
    aliases=["exit"],
)
def leave(context: Context, arguments: Arguments) -> None:
    """Leave the shell."""
    context.confirm_leaving()
    raise Quit
