"""Commands that steer the dice and the style: seed, rig and set."""

from collections.abc import Sequence

from diceshell.common.errors import DiceError, choose, nearest
from diceshell.common.limits import MAX_RIGGED
from diceshell.common.numbers import counted
from diceshell.dice import parse_faces
from diceshell.shell.command import Call, Choices, Command, first_word
from diceshell.shell.context import Context
from diceshell.shell.state import SETTINGS, DicePosition, State, parse_seed

_RIG_WORDS = {"clear": "empty the queue"}


def _seed(context: Context, call: Call) -> None:
    """Show the seed, or restart the dice and the statistics."""
    state = context.state
    if not call.words:
        context.out.write(f"{state.dice.seed}\n")
        return
    dice = DicePosition(parse_seed(call.words[0]), rigged=state.dice.rigged)
    context.confirm_discard()
    sitting = state.sitting.seated(state.sitting.players) if state.sitting else None
    context.state = State(dice, state.settings, sitting)
    restarted = " Games and statistics start again." * bool(state.dice.games or state.dice.hands)
    queue = f" Still rigged: {counted(len(dice.rigged), 'face')}." * bool(dice.rigged)
    context.out.note(f"Seed {dice.seed}.{restarted}{queue}")


def _rig(context: Context, call: Call) -> None:
    """Show, extend or empty the queue of rigged faces."""
    dice = context.state.dice
    if not call.words:
        context.out.write(f"{' '.join(map(str, dice.rigged)) or 'No faces are rigged.'}\n")
        return
    text = " ".join(call.words)
    if len(call.words) == 1 and nearest(text, _RIG_WORDS):
        choose("word", text, _RIG_WORDS)
        queue = b""
    else:
        queue = dice.rigged + bytes(parse_faces(text))
    if len(queue) > MAX_RIGGED:
        raise DiceError(f"at most {MAX_RIGGED:,} faces can wait; rig clear empties the queue")
    context.state = context.state._replace(dice=dice._replace(rigged=queue))
    context.out.note(f"{counted(len(queue), 'face')} rigged.")


def _set(context: Context, call: Call) -> None:
    """Show the settings, or change one."""
    settings = context.state.settings._asdict()
    names = [choose("setting", word, SETTINGS) for word in call.words[:1]] or list(SETTINGS)
    if len(call.words) < 2:
        context.out.write("".join(f"{name} {settings[name]}\n" for name in names))
        return
    (name,) = names
    value = choose(f"{name} setting", call.words[1], SETTINGS[name])
    context.state = context.state._replace(
        settings=context.state.settings._replace(**{name: value})
    )
    context.out.note(f"Set {name} to {value}.")


def _settings(context: Context, words: Sequence[str]) -> Choices:
    """Offer the settings, then the values of one."""
    if not words:
        return {name: " or ".join(values) for name, values in SETTINGS.items()}
    return SETTINGS.get(" ".join(words).lower(), {})


COMMANDS = (
    Command(
        "seed",
        "[N]",
        "restart the dice from a seed, or show the seed",
        "seed 7",
        _seed,
        most=1,
        details="The same seed and commands always give the same games. The statistics restart "
        "too, so that no game is counted twice.",
    ),
    Command(
        "rig",
        "[FACES | clear]",
        "queue the faces that the next dice will show",
        "rig 6 6 5",
        _rig,
        most=None,
        offer=first_word(_RIG_WORDS),
        details="Any game throws them first; then seeded dice resume. Alone, it shows the queue.",
    ),
    Command(
        "set",
        "[NAME [VALUE]]",
        "show or change the settings",
        "set style classic",
        _set,
        most=2,
        offer=_settings,
        details="\n".join(
            f"  {f'{name} {value}':16}{meaning}"
            for name, values in SETTINGS.items()
            for value, meaning in values.items()
        ),
    ),
)
