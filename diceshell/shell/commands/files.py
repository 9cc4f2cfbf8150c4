"""The commands that keep work: save, load, resume, record and source."""

from collections.abc import Mapping
from itertools import count
from pathlib import Path

from diceshell.common.errors import DiceError, join_words
from diceshell.common.limits import MAX_COMPARED, MAX_SAVE
from diceshell.common.numbers import pluralize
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
from diceshell.shell.core.interpreter import run_file, run_line
from diceshell.shell.core.questions import confirm, confirm_discard
from diceshell.shell.core.recorder import Recorder
from diceshell.shell.core.state import State, fresh_state
from diceshell.shell.core.words import as_typed
from diceshell.shell.tables import stepwise


@command(
    name="save",
    group="Files",
    syntax="[FILE]",
    summary="save everything, a game in progress too",
    details="Alone, it saves again to the file that you last saved or loaded.",
    example="save evening.json",
    writes=True,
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
        destination = context.files.to_write(shown_path(context.last_save.path), force=True)
        if context.recorder:
            context.recorder.record_as(f"save {as_typed(str(destination))} --force")
    write_file(destination, context.catalog.encode(context.state))
    context.last_save = LastSave(destination.path, context.state)
    context.out.note(f"Saved {destination}.")


def _read_save(context: Context, path: Path) -> State:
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
    state = _read_save(context, path)
    if not arguments.has("--force"):
        confirm_discard(context)
    earlier_rules = context.state.strategies
    context.state = state
    context.last_save = LastSave(path, state)
    context.out.note(f"Loaded {shown_path(path)}.")
    for name, rule in earlier_rules.items():
        if state.strategies.get(name) != rule:
            context.out.note(f'The save lacks your rule; strategy {name} "{rule}" brings it back.')
    # These go to standard error, so that the results run on as if nothing had been saved.
    for status in context.statuses:
        context.out.note(status.announcement)


def _merged_rules(
    saved: Mapping[str, str], own: Mapping[str, str]
) -> tuple[dict[str, str], dict[str, str]]:
    """Return both sets of rules, and the new names of the `own` ones whose names were taken."""
    rules = {**own, **saved}
    renamed = {}
    for name, rule in own.items():
        if rules[name] != rule:
            # A name has at most 20 characters.
            spare_names = (f"{name[:16]}-{number}" for number in count(2))
            renamed[name] = next(spare for spare in spare_names if spare not in rules)
            rules[renamed[name]] = rule
    if len(rules) > MAX_COMPARED:
        raise DiceError(
            f"that game's rules and yours are over {MAX_COMPARED} together; resume in a new shell"
        )
    return rules, renamed


def _confirm_losing_games(context: Context) -> None:
    """Raise Declined if this shell has played anything that the user wants to keep."""
    state = context.state
    losses = []
    if state.games_in_play:
        losses.append("the game in progress")
    if state.session and state.session.statistics.games:
        losses.append(f"this table's {pluralize(state.session.statistics.games, 'game')}")
    if any(state.side_results):
        losses.append(pluralize(sum(state.side_results), "finished hand"))
    if losses:
        confirm(context, f"Discard {join_words(losses, 'and')}? (y/n) ", "save FILE keeps them")


@command(
    name="resume",
    group="Files",
    summary="go on with the game that you left unfinished",
    details="At the prompt, an unfinished table game is saved after every move. This takes up the "
    "latest that no other shell is playing.",
    example="resume",
)
def resume(context: Context, arguments: Arguments) -> None:
    """Take over the latest automatic save."""
    if context.recorder:
        context.recorder.cannot_replay("it reads a game from outside the recording")
    if context.autosave is None:
        raise DiceError("no game is waiting; only the prompt keeps unfinished games")
    path = context.autosave.latest_game()
    try:
        state = _read_save(context, path)
    except DiceError as error:
        raise DiceError(f"{error}; it is kept as {context.autosave.set_aside(path).name}") from None
    rules, renamed = _merged_rules(state.strategies, context.state.strategies)
    _confirm_losing_games(context)
    context.autosave.adopt(path)
    context.state = state._replace(strategies=rules)
    context.keep_moves()
    context.coaching = context.autosave.had_coach() or context.coaching
    context.last_save = None
    for old_name, new_name in renamed.items():
        context.out.note(f"That game has another rule called {old_name}; yours is now {new_name}.")
    context.out.note(f"Resumed {context.session.title}.")
    if context.coaching:
        context.out.note("The coach is on.")
    if len(state.games_in_play) == 1:
        stepwise.carry_on(context)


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
    writes=True,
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
