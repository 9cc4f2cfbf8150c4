"""Keeps keys that are pressed by accident from swallowing or spoiling the digits after them."""

from prompt_toolkit.filters import emacs_mode
from prompt_toolkit.input.ansi_escape_sequences import ANSI_SEQUENCES
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys

ESCAPE_SECONDS = 0.05
"""How long after Esc a key still belongs to it. A terminal sends Alt-b or an arrow all at once."""

# What a keypad sends in its application mode.
_KEYPAD = {
    f"\x1bO{letter}": digit for letter, digit in zip("pqrstuvwxy", "0123456789", strict=True)
}
# Some terminals report Shift, Alt and Ctrl with a key, as a number from 2 to 8.
_MODIFIERS = range(2, 9)
_SPACES = {f"\x1b[32;{modifier}u": " " for modifier in _MODIFIERS}
_ENTERS = ["\x1bOM", *(f"\x1b[13;{modifier}u" for modifier in _MODIFIERS)]
_CHARACTERS = _KEYPAD | _SPACES


def stray_key_bindings() -> KeyBindings:
    """Teach prompt_toolkit the sequences that it lacks, and return the bindings that they need."""
    ANSI_SEQUENCES.update(dict.fromkeys(_ENTERS, Keys.ControlM))
    # A sequence cannot stand for a character there, so the binding below inserts it.
    ANSI_SEQUENCES.update(dict.fromkeys(_CHARACTERS, Keys.Ignore))
    bindings = KeyBindings()

    @bindings.add(Keys.Ignore)
    def insert_character(event: KeyPressEvent) -> None:
        event.current_buffer.insert_text(_CHARACTERS.get(event.data, ""))

    @bindings.add("c-space", eager=True)
    @bindings.add("c-]", eager=True)
    @bindings.add("escape", "c-]", filter=emacs_mode, eager=True)
    @bindings.add("escape", "-", filter=emacs_mode)
    def do_nothing(event: KeyPressEvent) -> None:
        """These would start a selection, a search or a count, and take the next keys for it."""

    def insert_digit(event: KeyPressEvent) -> None:
        """After Esc, a digit would otherwise be a count of repeats."""
        event.current_buffer.insert_text(event.data)

    for digit in "0123456789":
        bindings.add("escape", digit, filter=emacs_mode)(insert_digit)
    return bindings
