"""Five lettered dice as text, for both Yahtzee games."""

from diceshell.yahtzee.hands import LETTERS, Dice, kept_dice


def dice_text(dice: Dice) -> str:
    """Write the dice, one on each line."""
    lines = (f"  ({letter}) {die}\n" for letter, die in zip(LETTERS, dice, strict=True))
    return f"Dice:\n{''.join(lines)}"


def kept_faces(action: str, dice: Dice) -> str:
    """Write the faces that an action such as `reroll ab` leaves on the table."""
    kept = kept_dice(dice, action.removeprefix("reroll"))
    return " ".join(map(str, kept)) or "none"
