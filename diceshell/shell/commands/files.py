"""The commands that read and write files: save, load, record and source."""

from pathlib import Path

from diceshell.common.errors import DiceError
from diceshell.common.interrupts import uninterrupted
from diceshell.common.limits import MAX_SAVE
from diceshell.common.reading import read_text, shown_path
from diceshell.common.writing import write_file
from diceshell.shell.core import saves
from diceshell.shell.core.arguments import (
    FORCE,
    Arguments,
    CommandOption,
    file_names,
)
from diceshell.shell.core.command import command
from diceshell.shell.core.context import Context, LastSave
from diceshell.shell.core.files import fingerprint
from diceshell.shell.core.interpreter import run_file, run_line
from diceshell.shell.core.questions import confirm_discard
from diceshell.shell.core.recorder import Recorder
from diceshell.shell.core.state import State, fresh_state
from diceshell.shell.core.words import as_typed


def _refuse_changed_file(context: Context, last_save: LastSave) -> None:
    """Raise DiceError if the file has changed since this shell last saved or loaded it."""
    if fingerprint(last_save.path) not in (None, last_save.fingerprint):
        if context.recorder:
            context.recorder.leave_out()
        raise DiceError(
            f"{shown_path(last_save.path)} has changed since this shell last used it; "
            "save under another name, or replace it with save --force"
        )


@command(
    name="save",
    group="Files",
    syntax="[FILE]",
    summary="save everything, a game in progress too",
    details="Alone, it saves again to the file that you last saved or loaded, unless that has "
    "changed since.",
    example="save evening.json",
    must_finish=True,
    max_words=1,
    options=[FORCE],
    completer=file_names,
)
def save(context: Context, arguments: Arguments) -> None:
    """Write the whole state to a file."""
    if arguments.words:
        destination = context.files.to_write(arguments.words[0], arguments.has("--force"))
    elif context.last_save is None:
        if context.recorder:
            context.recorder.leave_out()
        raise DiceError("too few words; name one file: save FILE")
    else:
        if not arguments.has("--force"):
            _refuse_changed_file(context, context.last_save)
        destination = context.files.to_write(shown_path(context.last_save.path), force=True)
        if context.recorder:
            context.recorder.record_as(f"save {as_typed(str(destination))} --force")
    data = context.catalog.encode(context.state)
    # Otherwise Ctrl-C could leave the file saved, and the shell taking it for someone else's.
    with uninterrupted():
        write_file(destination, data)
        context.last_save = LastSave(destination.path, fingerprint(destination.path), context.state)
        context.out.note(f"Saved {destination}.")


def read_save(context: Context, path: Path) -> State:
    """Return the state in a save file."""
    text = read_text(path, MAX_SAVE)
    try:
        return saves.decode(text, context.catalog.games)
    except DiceError as error:
        raise DiceError(f"cannot load {shown_path(path)}: {error}") from error


@command(
    name="load",
    group="Files",
    syntax="FILE",
    summary="go on from a saved file",
    example="load evening.json",
    max_words=1,
    options=[CommandOption("--force", "discard a game in progress without asking")],
    completer=file_names,
)
def load(context: Context, arguments: Arguments) -> None:
    """Replace the whole state with a saved one."""
    arguments.require_words(1, "name one file: load FILE")
    path = context.files.to_read(arguments.words[0])
    as_read = fingerprint(path)
    state = read_save(context, path)
    if not arguments.has("--force"):
        confirm_discard(context)
    earlier_rules = context.state.strategies
    context.state = state
    context.last_save = LastSave(path, as_read, state)
    context.out.note(f"Loaded {shown_path(path)}.")
    for name, rule in earlier_rules.items():
        if state.strategies.get(name) != rule:
            context.out.note(f'The save lacks your rule; strategy {name} "{rule}" brings it back.')
    # These go to standard error, so that standard output is the same as for an unbroken game.
    for status in context.statuses:
        context.out.note(status.announcement)


def start_recording(context: Context, name: str, force: bool) -> None:
    """Record into a file, from a fresh state with the same seed."""
    state = context.state
    has_work = state.session or state.games_in_play or state.side_results or state.strategies
    if has_work and not force:
        raise DiceError("a recording starts afresh; add --force to discard the table and games")
    destination = context.files.to_write(name, force)
    context.recorder = Recorder(destination, context.out, context.files, context.catalog.encode)
    context.state = fresh_state(state.dice.seed)
    context.last_save = None
    context.out.note(f"Recording to {name} from a fresh start; record off ends it.")
    run_line(context, f"seed {state.dice.seed}")
    if context.coaching:
        run_line(context, "coach on")


@command(
    name="record",
    group="Files",
    syntax="FILE | off",
    summary="write what you do as a transcript",
    details="It starts from a fresh state with the current seed, and ends at record off or "
    "when you leave. Files that you read are copied to NAME.files beside the transcript.",
    example="record lesson.txt",
    must_finish=True,
    max_words=1,
    options=[CommandOption("--force", "replace the file, and discard the table and games")],
    completer=file_names,
)
def record(context: Context, arguments: Arguments) -> None:
    """Start or end a recording."""
    if context.recorder:
        context.recorder.leave_out()
    arguments.require_words(1, "type record FILE, or record off")
    if arguments.words[0].lower() == "off":
        if context.recorder is None:
            raise DiceError("nothing is being recorded; record FILE starts")
        context.stop_recording()
    elif context.recorder:
        name = shown_path(context.recorder.path)
        raise DiceError(f"{name} is being recorded; type record off first")
    else:
        start_recording(context, arguments.words[0], arguments.has("--force"))


@command(
    name="source",
    group="Files",
    syntax="FILE",
    summary="run the commands in a file",
    details="It stops at the first command that fails. A question takes the file's next line "
    "as its answer.",
    example="source table.dice",
    max_words=1,
    completer=file_names,
)
def source(context: Context, arguments: Arguments) -> None:
    """Run a script."""
    arguments.require_words(1, "name a script: source FILE")
    run_file(context, context.files.to_read(arguments.words[0]))
