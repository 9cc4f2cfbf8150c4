"""Parses a shell transcript into *steps*: each is a `dice> ` command and the lines after it.

A `.txt` file is one transcript. In a Markdown file, the transcript is made of the fenced blocks
that start with the prompt. Expected output may use two wildcards: `[..]` for any text within a
line, and a line of `...` for any number of lines.
"""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from diceshell.common.errors import DiceError
from diceshell.transcript.protocol import PROMPT

MARKDOWN_SUFFIXES = (".md", ".markdown")
ANY_TEXT = "[..]"
ANY_LINES = "..."
LITERAL = " (literal)"
"""A suffix that turns off the wildcards in an expected line."""
NEARLY_A_PROMPT = re.compile(r"\s*dice\s*>", re.IGNORECASE)
# In Markdown, a prompt may follow quotation or list markers, or HTML tags such as <pre>.
_PROMPT_IN_MARKDOWN = re.compile(r"(?:[\s>*+-]|\d+[.)]|<[^<>]*>)*+dice\s*(?:>|&gt;)", re.IGNORECASE)
_FENCE = re.compile(r"\s*(```|~~~)")


class CommandStep(NamedTuple):
    """One command of a transcript, with the lines that follow it.

    Attributes:
        number: The command's line number in the file.
        line: The command's line, including the prompt.
        body: The lines up to the next command: expected output, and questions with their answers.
        margin: The prefix of each line in the file, such as "> " inside a Markdown quotation.
    """

    number: int
    line: str
    body: list[str]
    margin: str = ""

    @property
    def command(self) -> str:
        """The text to type, without the prompt."""
        return self.line.removeprefix(PROMPT.rstrip()).strip()


def _is_typed(line: str) -> bool:
    """Whether a line starts with the prompt. A bare "dice>" counts, as editors trim spaces."""
    return f"{line} ".startswith(PROMPT)


def misprinted_prompt(number: int) -> DiceError:
    """Build the error for a line that looks like a command but has a mistyped prompt."""
    return DiceError(f"line {number} looks like a command; start the line with exactly '{PROMPT}'")


def _steps(lines: Sequence[str], first_number: int = 1) -> list[CommandStep]:
    """Split lines into steps. Lines before the first command are a description, and are skipped."""
    steps: list[CommandStep] = []
    for number, line in enumerate(lines, first_number):
        if _is_typed(line):
            steps.append(CommandStep(number, line, []))
        elif steps:
            steps[-1].body.append(line)
        elif NEARLY_A_PROMPT.match(line):
            raise misprinted_prompt(number)
    return steps


def _margin(before_fence: str) -> str:
    """Return the prefix for the lines of a Markdown block, given the text before its opening fence.

    A fence after "1. " gives three spaces, and a fence after ">" gives "> ".
    """
    # Markdown removes one space after a >. Add one, so that the output keeps its own indentation.
    spaced = re.sub(r">(?!\s)", "> ", before_fence)
    # A list marker such as "1." appears only on the item's first line, so replace it with spaces.
    return re.sub(r"[^>\s]", " ", spaced)


def _markdown_steps(lines: Sequence[str]) -> Iterator[CommandStep]:
    """Yield the steps of the fenced blocks that start with the prompt."""
    from markdown_it import MarkdownIt  # Importing it would slow the start.

    for token in MarkdownIt().parse("".join(f"{line}\n" for line in lines)):
        if token.type != "fence" or not token.map or not NEARLY_A_PROMPT.match(token.content):
            continue
        # Lines count from 0 here. A closed block spans its content and two fences.
        fence, end = token.map
        block = token.content.split("\n")[:-1]
        if end - fence != len(block) + 2:
            raise DiceError(f"the block that opens on line {fence + 1} is never closed")
        before_fence, _, _ = lines[fence].partition(token.markup)
        margin = _margin(before_fence)
        for step in _steps(block, first_number=fence + 2):
            yield step._replace(margin=margin)


def unrun_commands(lines: Sequence[str], steps: Sequence[CommandStep]) -> list[int]:
    """Return the line numbers of Markdown lines that look like commands but are in no step."""
    in_steps = {step.number + offset for step in steps for offset in range(len(step.body) + 1)}
    return [
        number
        for number, line in enumerate(lines, 1)
        if number not in in_steps and _PROMPT_IN_MARKDOWN.match(line)
    ]


def parse(lines: Sequence[str], markdown: bool = False) -> list[CommandStep]:
    """Return the steps in the lines of a file."""
    return list(_markdown_steps(lines)) if markdown else _steps(lines)


def as_expected(line: str) -> str:
    """Escape a line of output so that it can be stored as an expected line.

    Otherwise it could be read back as a command, a Markdown fence or a wildcard. For example, the
    output "..." is stored as "... (literal)".
    """
    line = line.rstrip()
    if _is_typed(line) or _FENCE.match(line):
        # A wildcard hides the first character: "dice> x" becomes "[..]ice> x".
        return ANY_TEXT + line.lstrip()[1:]
    if line == ANY_LINES or ANY_TEXT in line:
        return line + LITERAL
    return line


def is_markdown(path: Path) -> bool:
    """Whether a transcript's name says that it is Markdown."""
    return path.suffix.lower() in MARKDOWN_SUFFIXES


def files_folder(path: Path) -> Path:
    """Return the folder that holds a transcript's input files: `lesson.files` for `lesson.txt`."""
    return path.parent / f"{path.stem}.files"


def transcripts_under(path: Path, suffixes: tuple[str, ...] = (".txt",)) -> list[Path]:
    """Return the transcripts under a folder, sorted, skipping hidden and `.files` folders."""
    found = []
    for folder, folders, files in os.walk(path):
        # os.walk enters only the folders that are left in this list.
        folders[:] = [
            name for name in folders if not name.endswith(".files") and not name.startswith(".")
        ]
        found += [Path(folder, name) for name in files if name.endswith(suffixes)]
    return sorted(found)
