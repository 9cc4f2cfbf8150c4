"""Gives a command's answer in the way it was asked for: as text, as JSON or as a picture."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from diceshell.common.errors import DiceError
from diceshell.common.writing import Destination, write_file
from diceshell.render import plots
from diceshell.shell.core.arguments import FORCE, JSON, Arguments, CommandOption, file_names
from diceshell.shell.core.command import Handler
from diceshell.shell.core.context import Context
from diceshell.transcript.pictures import hand_to_replay

PLOT = CommandOption("--plot", "also draw it, as a .png or .svg", "FILE", file_names, writes=True)
JSON_AND_PLOT = (JSON, PLOT, FORCE)


class Answer(NamedTuple):
    """One result as text, as a JSON document and, if it can be drawn, as plots.

    A `note` follows it everywhere, and a `tip` only at a person's prompt.
    """

    text: str
    document: object
    plot: plots.Plot | plots.HeatMap | None = None
    more_plots: Sequence[plots.Plot] = ()
    note: str = ""
    tip: str = ""


def options_document(options: Iterable[tuple[str, float]]) -> dict[str, object]:
    """Return ranked moves as the JSON document of `hint`."""
    return {"options": [{"action": action, "value": value} for action, value in options]}


def _draw(context: Context, answer: Answer, destination: Destination) -> None:
    """Write an answer's plots as one picture."""
    panels = [panel for panel in (answer.plot, *answer.more_plots) if panel]
    if not panels:
        raise DiceError("there is nothing to draw here yet; leave out --plot")
    picture, lacks_letters = plots.draw(panels, plots.picture_format(destination.path))
    write_file(destination, picture)
    if context.files.confined:
        hand_to_replay(destination.path, picture)
    if lacks_letters:
        context.out.warn("the font lacks some letters of a name; an .svg keeps them")


def prints_answer(compute: Callable[[Context, Arguments], Answer]) -> Handler:
    """Turn a function that returns an Answer into a handler that obeys `--json` and `--plot`."""

    def handler(context: Context, arguments: Arguments) -> None:
        picture_file = None
        if arguments.has("--plot"):
            # A bad file name is refused before any slow work.
            name = arguments.value("--plot")
            picture_file = context.files.to_write(name, arguments.has("--force"))
            plots.picture_format(picture_file.path)
        answer = compute(context, arguments)
        if picture_file:
            _draw(context, answer, picture_file)
        if arguments.has("--json"):
            context.out.write_json(answer.document)
        else:
            context.out.write(answer.text)
        if answer.tip and not arguments.has("--json"):
            context.out.tip(answer.tip)
        if answer.note:
            context.out.note(answer.note)
        if picture_file:
            context.out.note(f"Drew {picture_file}.")

    return handler
