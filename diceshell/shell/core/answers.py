"""Outputs a command's result in the formats that were asked for: text, JSON, CSV or a picture.

A command such as `odds` returns an `Answer`, which holds its result in every format. The
`prints_answer` decorator then deals with `--json`, `--csv` and `--plot` for it.
"""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack
from typing import NamedTuple

from diceshell.common.errors import DiceError
from diceshell.common.numbers import pluralize
from diceshell.common.writing import Destination, atomic_write, write_file
from diceshell.render import plots
from diceshell.render.spreadsheet import csv_row
from diceshell.shell.core.arguments import (
    FORCE,
    JSON,
    Arguments,
    CommandOption,
    file_names,
    read_destination,
)
from diceshell.shell.core.command import Handler
from diceshell.shell.core.context import Context
from diceshell.transcript.pictures import hand_to_replay

PLOT = CommandOption("--plot", "also draw it, as a .png or .svg", "FILE", file_names, writes=True)
CSV = CommandOption("--csv", "also write its table to a file", "FILE", file_names, writes=True)
JSON_AND_PLOT = (JSON, PLOT, FORCE)


class Sheet(NamedTuple):
    """The table that `--csv` writes.

    Attributes:
        contents: Describes the rows in the confirmation, as in "Wrote 5 strategies to a.csv." If it
            is empty, they are just called rows.
    """

    heading: Sequence[str]
    rows: Sequence[Sequence[object]]
    contents: str = ""


def sheet_of(entries: Sequence[Mapping[str, object]]) -> Sheet:
    """Convert a non-empty list of JSON objects to a table, with their keys as the heading."""
    return Sheet(list(entries[0]), [list(entry.values()) for entry in entries])


class Answer(NamedTuple):
    """A command's result, in every format that it supports.

    Attributes:
        text: What is printed by default.
        document: What `--json` prints instead.
        plot: What `--plot` draws, or None if there is nothing to draw.
        more_plots: Further panels of the same picture.
        sheet: What `--csv` writes, or None if the result is not a table.
        note: A message printed on standard error after the text or the JSON.
        tip: Like `note`, but it explains the text, so it is not printed with `--json`.
    """

    text: str
    document: object
    plot: plots.Plot | plots.HeatMap | None = None
    more_plots: Sequence[plots.Plot] = ()
    sheet: Sheet | None = None
    note: str = ""
    tip: str = ""


def options_document(options: Iterable[tuple[str, float]]) -> dict[str, object]:
    """Return the JSON document for `hint`, given (move, value) pairs in ranked order."""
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


def _files_to_write(
    context: Context, arguments: Arguments
) -> tuple[Destination | None, Destination | None]:
    """Return the destinations of `--plot` and `--csv`, with None for an option not given.

    This is called first, so that a bad file name is rejected before any slow work.
    """
    picture_file = read_destination(context, arguments, "--plot")
    if picture_file:
        plots.picture_format(picture_file.path)
    csv_file = read_destination(context, arguments, "--csv")
    paths = [os.path.realpath(file.path) for file in (picture_file, csv_file) if file]
    if len(set(paths)) < len(paths):
        raise DiceError("--csv and --plot name the same file; give each its own")
    return picture_file, csv_file


def _csv_bytes(answer: Answer) -> bytes:
    """Return an answer's table as the contents of a CSV file."""
    if answer.sheet is None:
        raise DiceError("this answer is no table; leave out --csv")
    return b"".join(map(csv_row, [answer.sheet.heading, *answer.sheet.rows]))


def _print(context: Context, arguments: Arguments, answer: Answer) -> None:
    """Print an answer, with its tip and its note."""
    if arguments.has("--json"):
        context.out.write_json(answer.document)
    elif not arguments.prints_csv:
        context.out.write(answer.text)
        for tip in answer.tip.splitlines():
            context.out.note(tip)
    if answer.note:
        context.out.note(answer.note)


def prints_answer(compute: Callable[[Context, Arguments], Answer]) -> Handler:
    """Turn a function that returns an Answer into a handler that obeys --json, --csv and --plot."""

    def handler(context: Context, arguments: Arguments) -> None:
        picture_file, csv_file = _files_to_write(context, arguments)
        with ExitStack() as stack:
            # Open the file first, so that a missing folder is reported before the slow work.
            csv = stack.enter_context(atomic_write(csv_file)) if csv_file else None
            answer = compute(context, arguments)
            if csv:
                csv.write(_csv_bytes(answer))
        if picture_file:
            _draw(context, answer, picture_file)
        _print(context, arguments, answer)
        if csv_file and answer.sheet and not arguments.prints_csv:
            contents = answer.sheet.contents or pluralize(len(answer.sheet.rows), "row")
            context.out.note(f"Wrote {contents} to {csv_file}.")
        if picture_file:
            context.out.note(f"Drew {picture_file}.")

    return handler
