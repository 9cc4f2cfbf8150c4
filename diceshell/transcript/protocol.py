"""Defines the constants that the shell and a replay must agree on.

The prompt can redraw its line at any time, so a replay cannot simply wait for the text "dice> ".
Instead, the shell prints invisible *marks* around each command's output. They are the OSC 133
escape sequences, which many terminals use to find where a command starts and ends.
"""

PROMPT = "dice> "
REPLAY_FLAG = "--under-replay"
DRAWINGS_VARIABLE = "DICESHELL_DRAWINGS"
"""The environment variable that names the folder where a replayed shell copies what it draws."""

MARK_OPENS = "\x1b]133;"
MARK_CLOSES = "\x07"
PROMPT_STARTS = f"{MARK_OPENS}A{MARK_CLOSES}"
TYPING_STARTS = f"{MARK_OPENS}B{MARK_CLOSES}"
OUTPUT_STARTS = f"{MARK_OPENS}C{MARK_CLOSES}"
COMMAND_ENDS = f"{MARK_OPENS}D;{{}}{MARK_CLOSES}"
"""A template: fill in the command's exit status with `format`."""
SHELL_ENDS = f"{MARK_OPENS}X{MARK_CLOSES}"
"""Our own mark, by which a replay tells a shell that has quit from one that has died."""
QUESTION = "Q;"


def mark_for_question(question: str) -> str:
    """Return the mark that passes the shell's current question to a replay.

    This mark is our own addition to OSC 133, and is printed only during a replay.
    """
    return f"{MARK_OPENS}{QUESTION}{question}{MARK_CLOSES}"
