"""The transcript format: a description, then commands, each with the lines that follow it."""

from pathlib import Path
from typing import NamedTuple

from diceshell.transcript.marks import PROMPT

ANY_TEXT = "[..]"
ANY_LINES = "..."


class Step(NamedTuple):
    """A `dice> ` line, its number in the file, and the output and answers after it."""

    number: int
    line: str
    body: list[str]

    @property
    def command(self) -> str:
        """What is typed."""
        return self.line.removeprefix(PROMPT.rstrip()).strip()


class Transcript(NamedTuple):
    """A parsed transcript."""

    description: list[str]
    steps: list[Step]

    def __str__(self) -> str:
        """Return the file's text."""
        steps = (line for step in self.steps for line in (step.line, *step.body))
        return "".join(f"{line}\n" for line in (*self.description, *steps))


def _is_typed(line: str) -> bool:
    """Whether a line is a command; an editor may have trimmed an empty one."""
    return f"{line} ".startswith(PROMPT)


def parse(text: str) -> Transcript:
    """Split a transcript into its parts."""
    transcript = Transcript([], [])
    lines = transcript.description
    for number, line in enumerate(text.removesuffix("\n").split("\n"), 1):
        if _is_typed(line):
            lines = []
            transcript.steps.append(Step(number, line, lines))
        else:
            lines.append(line)
    return transcript


def as_expected(line: str) -> str:
    """Write a line of output so that it cannot be taken for a command."""
    return f"{ANY_TEXT}{line[1:]}".rstrip() if _is_typed(line) else line.rstrip()


def files_folder(path: Path) -> Path:
    """Return the folder of files that a transcript starts with."""
    return path.parent / f"{path.stem}.files"
