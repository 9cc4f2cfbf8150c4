"""Text that more than one game, or a game and the checker, share: fixed lines, and five dice."""

from collections.abc import Sequence
from itertools import zip_longest

from diceshell.render.layout import Screen, shorten
from diceshell.yahtzee.hands import LETTERS, Dice, Hand, kept_dice

OPENING = "***** GAME STARTING *****"
WELCOME = "WELCOME TO Yahtzee!"
REROLL_QUESTION = "Which to roll again?"
GAME_OVER = "GAME OVER"

DICE_WIDTH = 39
"""The columns that five drawn dice take."""
_NARROWEST_CAPTION = 18
_BLANK = 0
_PIPS = {
    _BLANK: ("     ", "     ", "     "),
    1: ("     ", "  ●  ", "     "),
    2: ("●    ", "     ", "    ●"),
    3: ("●    ", "  ●  ", "    ●"),
    4: ("●   ●", "     ", "●   ●"),
    5: ("●   ●", "  ●  ", "●   ●"),
    6: ("●   ●", "●   ●", "●   ●"),
}
_ASCII = str.maketrans("┌┐└┘─│●", "++++-|o")


def hand_name(hand: Hand) -> str:
    """Write a hand as `Full house`."""
    return hand.word.replace("-", " ").capitalize()


def hand_line(hand: Hand) -> str:
    """Write a hand as the game announces it."""
    return hand_name(hand) + ("!" if hand in (Hand.YAHTZEE, Hand.NOTHING) else ".")


def dice_text(dice: Dice) -> str:
    """Write the dice, one on each line."""
    lines = (f"  ({letter}) {die}\n" for letter, die in zip(LETTERS, dice, strict=True))
    return f"Dice:\n{''.join(lines)}"


def kept_faces(action: str, dice: Dice) -> str:
    """Write the faces that an action such as `reroll ab` leaves on the table."""
    kept = kept_dice(dice, action.removeprefix("reroll"))
    return " ".join(map(str, kept)) or "none"


def drawn_dice(dice: Dice, captions: Sequence[str], screen: Screen) -> list[str]:
    """Draw five dice with their letters, and up to five lines beside them.

    If `dice` is empty, as before the first roll, five blank ones are drawn.
    """
    pictures = [
        ["┌─────┐", *(f"│{row}│" for row in _PIPS[face]), f"└─ {letter} ─┘"]
        for letter, face in zip(LETTERS, dice or (_BLANK,) * 5, strict=True)
    ]
    rows = [" ".join(parts) for parts in zip(*pictures, strict=True)]
    if not screen.blocks:
        rows = [row.translate(_ASCII) for row in rows]
    room = max(_NARROWEST_CAPTION, screen.width - DICE_WIDTH - 3)
    pairs = zip_longest(rows, captions, fillvalue="")
    return [f"{row}  {shorten(caption, room)}".rstrip() for row, caption in pairs]
