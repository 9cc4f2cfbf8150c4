"""The commands that control the dice and the settings: seed, rig and set."""

from collections.abc import Sequence

from diceshell.common.errors import DiceError, choose, closest_match
from diceshell.common.folders import startup_file
from diceshell.common.limits import MAX_RIGGED
from diceshell.common.numbers import pluralize
from diceshell.dice import parse_faces
from diceshell.shell.core.arguments import (
    Arguments,
    Choices,
    one_of,
)
from diceshell.shell.core.command import command
from diceshell.shell.core.context import Context
from diceshell.shell.core.questions import confirm_discard
from diceshell.shell.core.state import SETTINGS, DicePosition, parse_seed

_RIG_WORDS = {"clear": "empty the queue"}
_KEYS = {"emacs": "edit a line with the usual keys", "vi": "edit a line as in vi"}
_ALL_SETTINGS = {**SETTINGS, "keys": _KEYS}


@command(
    name="seed",
    group="Dice and settings",
    syntax="[N]",
    summary="restart the dice from a seed, or show the seed",
    details="The same seed and commands always give the same games. The statistics restart "
    "too, so that no game is counted twice.",
    example="seed 7",
    max_words=1,
)
def seed(context: Context, arguments: Arguments) -> None:
    """Show the seed, or restart the dice and the statistics."""
    state = context.state
    if not arguments.words:
        context.out.write(f"{state.dice.seed}\n")
        return
    dice = DicePosition(parse_seed(arguments.words[0]), rigged=state.dice.rigged)
    confirm_discard(context)
    session = state.session
    if session is not None:
        session = session.with_players(session.players, state.strategies)
    context.state = state._replace(dice=dice, session=session, side_games={}, side_results={})
    confirmation = f"Seed {dice.seed}."
    if state.dice.games or state.dice.side_games:
        confirmation += " Games and statistics start again."
    if dice.rigged:
        confirmation += f" Still rigged: {pluralize(len(dice.rigged), 'face')}."
    context.out.note(confirmation)


@command(
    name="rig",
    group="Dice and settings",
    syntax="[FACES | clear]",
    summary="queue the faces that the next dice will show",
    details="Any game throws them first; then seeded dice resume. Alone, it shows the queue.",
    example="rig 6 6 5",
    max_words=None,
    completer=one_of(_RIG_WORDS),
)
def rig(context: Context, arguments: Arguments) -> None:
    """Show, extend or empty the queue of rigged faces."""
    dice = context.state.dice
    if not arguments.words:
        context.out.write(f"{' '.join(map(str, dice.rigged)) or 'No faces are rigged.'}\n")
        return
    text = " ".join(arguments.words)
    if len(arguments.words) == 1 and closest_match(text, _RIG_WORDS):
        # This refuses a near miss such as claer, and suggests the right word.
        choose("word", text, _RIG_WORDS)
        queue = b""
    else:
        queue = dice.rigged + bytes(parse_faces(text))
    if len(queue) > MAX_RIGGED:
        raise DiceError(f"at most {MAX_RIGGED:,} faces can wait; rig clear empties the queue")
    context.state = context.state._replace(dice=dice._replace(rigged=queue))
    context.out.note(f"{pluralize(len(queue), 'face')} rigged.")


def _settings(context: Context, words: Sequence[str]) -> Choices:
    """Complete the name of a setting, and then its value."""
    if not words:
        return {name: " or ".join(values) for name, values in _ALL_SETTINGS.items()}
    return _ALL_SETTINGS.get(" ".join(words).lower(), {})


@command(
    name="set",
    group="Dice and settings",
    syntax="[NAME [VALUE]]",
    summary="show or change the settings",
    details="".join(
        f"  {f'{name} {value}':16}{meaning}\n"
        for name, values in _ALL_SETTINGS.items()
        for value, meaning in values.items()
    )
    + "\nTo keep a setting, put its command in startup.dice, which the prompt runs first. "
    "That file goes in diceshell's configuration folder: on Linux, ~/.config/diceshell.",
    help_tip=lambda: f"Here that file is {startup_file()}",
    example="set style classic",
    max_words=2,
    completer=_settings,
)
def set_setting(context: Context, arguments: Arguments) -> None:
    """Show the settings, or change one."""
    settings = context.state.settings._asdict() | {"keys": context.keys}
    if not arguments.words:
        context.out.write("".join(f"{name} {settings[name]}\n" for name in _ALL_SETTINGS))
        return
    first = arguments.words[0].lower()
    for name, values in _ALL_SETTINGS.items():
        if first in values:
            raise DiceError(f"{first} is a value, and no setting; did you mean set {name} {first}?")
    name = choose("setting", arguments.words[0], _ALL_SETTINGS)
    if len(arguments.words) == 1:
        context.out.write(f"{name} {settings[name]}\n")
        return
    value = choose(f"{name} setting", arguments.words[1], _ALL_SETTINGS[name])
    if name == "keys":
        context.keys = value
    else:
        changed = context.state.settings._replace(**{name: value})
        context.state = context.state._replace(settings=changed)
    context.out.note(f"Set {name} to {value}.")
