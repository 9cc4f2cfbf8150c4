"""Commands that keep work: save, load and record."""

from diceshell.common.errors import DiceError
from diceshell.common.limits import MAX_SAVE
from diceshell.common.reading import read_text
from diceshell.common.writing import write_file
from diceshell.render.layout import digits
from diceshell.shell.command import FORCE, Call, Command, Option, paths
from diceshell.shell.context import Context
from diceshell.shell.state import fresh_state


def _save(context: Context, call: Call) -> None:
    """Write the whole state to a file."""
    from diceshell.shell.saves import encode

    call.needs(1, "name one file: save FILE")
    path = context.files.to_write(call.words[0], call.has("--force"))
    write_file(path, encode(context.state))
    context.out.note(f"Saved {path}.")


def _load(context: Context, call: Call) -> None:
    """Replace the whole state with a saved one."""
    from diceshell.shell.saves import decode

    call.needs(1, "name one file: load FILE")
    path = context.files.to_read(call.words[0])
    text = read_text(path, MAX_SAVE)
    try:
        state = decode(text)
    except DiceError as error:
        raise DiceError(f"cannot load {path}: {error}") from error
    if not call.has("--force"):
        context.confirm_discard()
    context.state = state
    context.out.note(f"Loaded {path}.")
    # These go to standard error, so that the results run on as if nothing had been saved.
    if state.open_hand:
        context.out.note(f"A hand is open: {digits(state.open_hand.rolls.dice)}.")
    if state.sitting and state.sitting.game is not None:
        standing, _ = state.sitting.situation(state.sitting.game, state.settings.style)
        context.out.note(f"A game is in progress: {standing}.")


def start_recording(context: Context, name: str, force: bool) -> None:
    """Record into a file, from a fresh state with the same seed."""
    from diceshell.shell.recorder import Recorder

    state = context.state
    if (state.sitting or state.open_hand or any(state.hands)) and not force:
        raise DiceError("a recording starts afresh; add --force to discard the table and games")
    context.recorder = Recorder(context, context.files.to_write(name, force), force)
    context.state = fresh_state(state.dice.seed)
    context.out.note(f"Recording to {name} from a fresh start; record off ends it.")
    context.execute(f"seed {state.dice.seed}")


def _record(context: Context, call: Call) -> None:
    """Start or end a recording."""
    if context.recorder:
        context.recorder.leave_out()
    call.needs(1, "type record FILE, or record off")
    if call.word(0) == "off":
        if context.recorder is None:
            raise DiceError("nothing is being recorded; record FILE starts")
        context.stop_recording()
    elif context.recorder:
        raise DiceError(f"{context.recorder.path} is being recorded; type record off first")
    else:
        start_recording(context, call.words[0], call.has("--force"))


COMMANDS = (
    Command(
        "save",
        "FILE",
        "save everything, a game in progress too",
        "save evening.json",
        _save,
        most=1,
        options=(FORCE,),
        offer=paths,
    ),
    Command(
        "load",
        "FILE",
        "go on from a saved file",
        "load evening.json",
        _load,
        most=1,
        options=(Option("--force", "discard a game in progress without asking"),),
        offer=paths,
    ),
    Command(
        "record",
        "FILE | off",
        "write what you do as a transcript",
        "record lesson.txt",
        _record,
        most=1,
        offer=paths,
        options=(Option("--force", "replace the file, and discard the table and games"),),
        details="It starts from a fresh state with the current seed, and ends at record off or "
        "when you leave. Files that you read are copied to NAME.files beside the transcript.",
    ),
)
