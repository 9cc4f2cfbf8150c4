"""Works out what a person would have seen of output that contains terminal control codes.

Text that was overwritten, or erased within its line, is dropped. Text that disappeared when the
whole screen was cleared is kept, because the player had the chance to read it.

The pyte library parses the codes, and calls the method of `_Scroll` that is named after each one.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import cast

FULL_SCREEN = "it draws on the whole screen, as curses does, so its output has no order to compare"

# Colours are by far the commonest codes. Taking them out first spares most lines the slow parser.
_COLOUR = re.compile(r"\x1b\[[\d;:]*m")
_CONTROL = re.compile(r"[\x00\x07\x08\x0b-\x0f\x1b\x7f]")
# The terminal modes that switch to the alternate screen, which full-screen programs use.
_OTHER_SCREENS = {47, 1047, 1049}
# Codes cannot move the cursor past this column, or a few bytes could fill the memory with spaces.
_FURTHEST = 250


def _ignore(*numbers: object, private: bool = False) -> None:
    """Do nothing. This handles every control code that does not affect the text."""


class _Scroll:
    """An emulated terminal of unlimited size, on which clearing the screen loses no text.

    Clearing starts a new *page* below the existing text instead. The methods for codes with
    parameters accept extra ones, because a program may send any number of them.

    Attributes:
        rows: The characters in each row, on all the pages.
        is_full_screen: Whether the program has jumped around the screen or switched to the
            alternate screen, as a curses program does.
    """

    def __init__(self) -> None:
        self.rows: list[list[str]] = [[]]
        self.is_full_screen = False
        self._top = 0
        self._row = 0
        self._column = 0
        self._saved = (0, 0)

    def __getattr__(self, event: str) -> Callable[..., None]:
        return _ignore

    def _move_to(self, row: int, column: int) -> None:
        self._row = max(self._top, min(row, len(self.rows)))
        self._column = max(0, column)
        if self._row == len(self.rows):
            self.rows.append([])

    def _new_page(self) -> None:
        """Start a new page below the existing text. The cursor cannot move back above it."""
        while len(self.rows) > self._top and not self.rows[-1]:
            self.rows.pop()
        self._top = len(self.rows)
        self._move_to(self._top, 0)

    def draw(self, text: str) -> None:
        cells = self.rows[self._row]
        cells += " " * (self._column - len(cells))
        cells[self._column : self._column + len(text)] = text
        self._column += len(text)

    def tab(self) -> None:
        self.draw("\t")

    def linefeed(self) -> None:
        self._move_to(self._row + 1, 0)

    def carriage_return(self) -> None:
        self._column = 0

    def backspace(self) -> None:
        self.cursor_back()

    def cursor_back(self, count: int = 0, *more: int, private: bool = False) -> None:
        self._move_to(self._row, self._column - (count or 1))

    def cursor_forward(self, count: int = 0, *more: int, private: bool = False) -> None:
        self._column = max(self._column, min(self._column + (count or 1), _FURTHEST))

    def cursor_to_column(self, column: int = 0, *more: int, private: bool = False) -> None:
        self._move_to(self._row, min(column - 1, _FURTHEST))

    def cursor_up(self, count: int = 0, *more: int, private: bool = False) -> None:
        self._move_to(self._row - (count or 1), self._column)

    def cursor_up1(self, count: int = 0, *more: int, private: bool = False) -> None:
        self._move_to(self._row - (count or 1), 0)

    def cursor_down(self, count: int = 0, *more: int, private: bool = False) -> None:
        self._move_to(self._row + (count or 1), self._column)

    def cursor_down1(self, count: int = 0, *more: int, private: bool = False) -> None:
        self._move_to(self._row + (count or 1), 0)

    def save_cursor(self, *more: int, private: bool = False) -> None:
        self._saved = (self._row, self._column)

    def restore_cursor(self, *more: int, private: bool = False) -> None:
        self._move_to(*self._saved)

    def erase_in_line(self, how: int = 0, *more: int, private: bool = False) -> None:
        """Erase from the cursor on (0), up to the cursor (1), or the whole line (2)."""
        cells = self.rows[self._row]
        if how == 1:
            cells[: self._column + 1] = " " * min(len(cells), self._column + 1)
        else:
            del cells[0 if how else self._column :]

    def erase_in_display(self, how: int = 0, *more: int, private: bool = False) -> None:
        """Erase from the cursor down (0), as when a line is redrawn, or else clear the screen."""
        if how:
            self._new_page()
        else:
            self.erase_in_line()
            del self.rows[self._row + 1 :]

    def reset(self) -> None:
        self._new_page()

    def cursor_position(
        self, row: int = 0, column: int = 0, *more: int, private: bool = False
    ) -> None:
        """Start a new page. A jump to anywhere but the top left marks a full-screen program."""
        if max(row, column) > 1:
            self.is_full_screen = True
        self._new_page()

    def cursor_to_line(self, row: int = 0, *more: int, private: bool = False) -> None:
        self.cursor_position(row)

    def set_mode(self, *modes: int, private: bool = False) -> None:
        if private and _OTHER_SCREENS.intersection(modes):
            self.is_full_screen = True


def _emulate(text: str) -> _Scroll:
    """Feed `text` to a new emulated terminal, and return the terminal."""
    import pyte  # It takes longer to import than a small program takes to check.

    class Stream(pyte.Stream):
        # pyte knows ESC 7 and ESC 8 for saving and restoring the cursor, but not these forms.
        csi = {**pyte.Stream.csi, "s": "save_cursor", "u": "restore_cursor"}  # noqa: RUF012

    scroll = _Scroll()
    stream = Stream(cast("pyte.Screen", scroll))
    for line in text.splitlines(keepends=True):
        # pyte fails on a code with a digit such as ². Only the rest of that line is then lost.
        with suppress(ValueError):
            stream.feed(line)
    return scroll


def shown_lines(text: str) -> list[str]:
    """Return the lines that a person would have seen of some output."""
    text = _COLOUR.sub("", text).replace("\r\n", "\n")
    if not _CONTROL.search(text):
        return text.split("\n")
    return ["".join(cells) for cells in _emulate(text).rows]


def is_full_screen(text: str) -> bool:
    """Whether output draws all over the screen, so that its lines have no meaningful order."""
    text = _COLOUR.sub("", text)
    return "\x1b" in text and _emulate(text).is_full_screen
