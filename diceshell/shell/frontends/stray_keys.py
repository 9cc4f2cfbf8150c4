"""Stops accidental key presses from swallowing or changing the digits typed after them.

For example, by default prompt_toolkit reads Esc followed by 3 as "repeat the next key three times",
so a stray Esc would corrupt the faces of real dice.
"""

import re

from prompt_toolkit.filters import emacs_mode
from prompt_toolkit.input.ansi_escape_sequences import ANSI_SEQUENCES
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys

from diceshell.common.reading import printable

ESCAPE_SECONDS = 0.05
"""How long to wait after Esc for the rest of an escape sequence.

This can be short, since a terminal sends the whole sequence for Alt-b or an arrow key at once.
"""

# The sequences that a numeric keypad sends for its digits when it is in application mode.
_KEYPAD = {
    f"\x1bO{letter}": digit for letter, digit in zip("pqrstuvwxy", "0123456789", strict=True)
}
# Some terminals report Shift, Alt and Ctrl with a key, as a number from 2 to 8.
_MODIFIERS = range(2, 9)
_SPACES = {f"\x1b[32;{modifier}u": " " for modifier in _MODIFIERS}
_ENTERS = ["\x1bOM", *(f"\x1b[13;{modifier}u" for modifier in _MODIFIERS)]
_CHARACTERS = _KEYPAD | _SPACES


def stray_key_bindings() -> KeyBindings:
    """Register the escape sequences that prompt_toolkit does not know, and return the bindings."""
    ANSI_SEQUENCES.update(dict.fromkeys(_ENTERS, Keys.ControlM))
    # ANSI_SEQUENCES cannot map a sequence to an ordinary character, so these map to Keys.Ignore,
    # and the binding below inserts the character.
    ANSI_SEQUENCES.update(dict.fromkeys(_CHARACTERS, Keys.Ignore))
    bindings = KeyBindings()

    @bindings.add(Keys.Ignore)
    def insert_character(event: KeyPressEvent) -> None:
        event.current_buffer.insert_text(_CHARACTERS.get(event.data, ""))

    @bindings.add(Keys.BracketedPaste)
    def paste(event: KeyPressEvent) -> None:
        """Insert pasted text as the shell will read it, so that a tab is not drawn as ^I."""
        lines = re.split(r"\r\n|\r|\n", event.data)
        event.current_buffer.insert_text("\n".join(map(printable, lines)))

    @bindings.add("c-space", eager=True)
    @bindings.add("c-]", eager=True)
    @bindings.add("escape", "c-]", filter=emacs_mode, eager=True)
    @bindings.add("escape", "-", filter=emacs_mode)
    def do_nothing(event: KeyPressEvent) -> None:
        """Ignore a key that would start a selection, a search or a repeat count."""

    def insert_digit(event: KeyPressEvent) -> None:
        """Insert a digit typed after Esc, instead of treating it as a repeat count."""
        event.current_buffer.insert_text(event.data)

    for digit in "0123456789":
        bindings.add("escape", digit, filter=emacs_mode)(insert_digit)
    return bindings
