"""What both Yahtzee games share, apart from the commands in `commands/rerolls.py`."""

from diceshell.shell.core.arguments import CommandOption
from diceshell.yahtzee.hands import LETTERS

REROLLS = CommandOption("--rerolls", "how many are left (default 2)", "N")


def is_letters(line: str) -> bool:
    """Whether a line holds only the letters of dice, and so stands for a reroll."""
    return bool(line.strip()) and set(line.lower()) <= set(f"{LETTERS}, ")
