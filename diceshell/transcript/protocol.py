"""What the shell and a replay agree on.

The prompt redraws its line as it likes, so its text cannot be waited for. The shell instead
brackets each command's output with the invisible OSC 133 marks that terminals know.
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
"""A template, for the command's exit status."""
QUESTION = "Q;"


def question_mark(question: str) -> str:
    """Return the mark, our own and only for replays, that says what the shell is asking."""
    return f"{MARK_OPENS}{QUESTION}{question}{MARK_CLOSES}"
