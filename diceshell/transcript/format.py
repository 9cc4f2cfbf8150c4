"""The transcript format: commands after the prompt, each with the lines that follow it.

A `.txt` file is one transcript. In a Markdown file, the transcript is the fenced blocks that
start with the prompt.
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
"""Ends an expected line in which the wildcards stand for themselves."""
NEARLY_A_PROMPT = re.compile(r"\s*dice\s*>", re.IGNORECASE)
# In Markdown, the marks of quotations and lists, or HTML tags such as <pre>, may come first.
_PROMPT_IN_MARKDOWN = re.compile(r"(?:[\s>*+-]|\d+[.)]|<[^<>]*>)*+dice\s*(?:>|&gt;)", re.IGNORECASE)
_FENCE = re.compile(r"\s*(```|~~~)")


class CommandStep(NamedTuple):
    """A `dice> ` line, its number in the file, and the output and answers after it.

    `margin` is what stands before each line in the file, as in a Markdown list or quotation.
    """

    number: int
    line: str
    body: list[str]
    margin: str = ""

    @property
    def command(self) -> str:
        """What is typed."""
        return self.line.removeprefix(PROMPT.rstrip()).strip()


def _is_typed(line: str) -> bool:
    """Whether a line is a command; an editor may have trimmed an empty one."""
    return f"{line} ".startswith(PROMPT)


def misprinted_prompt(number: int) -> DiceError:
    """Build the error for a line that was probably meant to be typed, and would not be."""
    return DiceError(f"line {number} looks like a command; start the line with exactly '{PROMPT}'")


def _steps(lines: Sequence[str], first_number: int = 1) -> list[CommandStep]:
    """Split lines into steps. Whatever precedes the first is a description."""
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
    """Return what must precede a block's lines, given what precedes its opening fence."""
    # A quotation swallows one space after its >, which must not be the output's own.
    spaced = re.sub(r">(?!\s)", "> ", before_fence)
    # The mark of a list item, such as "1.", stands only on its first line.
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
    """Return the numbers of the Markdown lines that start with the prompt but are in no step."""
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
    """Write a line of output so that it cannot be taken for a command, a fence or a wildcard."""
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
    """Return the folder of files that a transcript starts with."""
    return path.parent / f"{path.stem}.files"


def transcripts_under(path: Path, suffixes: tuple[str, ...] = (".txt",)) -> list[Path]:
    """Return the transcripts in a folder, leaving out the files that they start with."""
    found = []
    for folder, folders, files in os.walk(path):
        # os.walk enters only the folders that are left in this list.
        folders[:] = [
            name for name in folders if not name.endswith(".files") and not name.startswith(".")
        ]
        found += [Path(folder, name) for name in files if name.endswith(suffixes)]
    return sorted(found)
