"""Parses a shell transcript into *steps*: each is a `dice> ` command and the lines after it.

A `.txt` file is one transcript. In a Markdown file, the transcript is made of the fenced blocks
that start with the prompt. Expected output may use two wildcards: `[..]` for any text within a
line, and a line of `...` for any number of lines. A line that ends in ` (re)` is a regular
expression, and a typed line that ends in `<Tab>` presses that key in place of Enter.
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from diceshell.common.errors import DiceError
from diceshell.common.reading import printable
from diceshell.transcript.protocol import PROMPT

MARKDOWN_SUFFIXES = (".md", ".markdown")
ANY_TEXT = "[..]"
ANY_LINES = "..."
LITERAL = " (literal)"
"""A suffix that turns off the wildcards in an expected line, and keeps the spaces at its end."""
REGEX = " (re)"
"""A suffix that makes an expected line a regular expression for the whole line."""
NO_LINE_END = " (no-eol)"
"""What a replay adds to a line of output that the shell left without a line end."""
TAB = "<Tab>"
# For example, `  dice>` or `Dice >`.
NEARLY_A_PROMPT = re.compile(r"\s*dice\s*>", re.IGNORECASE)
# In Markdown, a prompt may follow quotation or list markers, or HTML tags such as <pre>.
_PROMPT_IN_MARKDOWN = re.compile(r"(?:[\s>*+-]|\d+[.)]|<[^<>]*>)*+dice\s*(?:>|&gt;)", re.IGNORECASE)
FENCE = re.compile(r"\s*(```|~~~)")
# Matches "update: never" and "<!-- Update: Never -->", but not the mark quoted in `backticks`.
_NEVER_UPDATE = re.compile(r"(?<![\w`])update\s*:\s*never\b", re.IGNORECASE)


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


def ends_in_tab(typed: str) -> bool:
    """Whether a typed line ends in `<Tab>`, in any letter case."""
    return typed.lower().endswith(TAB.lower())


def is_fixed(lines: Sequence[str]) -> bool:
    """Whether a transcript is marked as a fixed format, which no update may rewrite."""
    return any(map(_NEVER_UPDATE.search, lines))


def refuse_bad_regex(line: str, number: int) -> None:
    """Raise DiceError if the expected line with this number is an invalid regular expression."""
    if not line.rstrip().endswith(REGEX):
        return
    try:
        re.compile(line.rstrip().removesuffix(REGEX))
    except (re.error, OverflowError, RecursionError) as error:
        raise DiceError(f"line {number} is not a regular expression: {error}") from None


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
            refuse_bad_regex(line, number)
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


def _is_safe_in_file(text: str) -> bool:
    """Whether text has no character, such as a carriage return, that reading a file would alter."""
    without_tabs = text.replace("\t", "")
    return printable(without_tabs) == without_tabs


def _as_regex(line: str) -> str:
    """Return an expected line that matches just this line, whatever characters it has."""
    escaped = re.sub(r"[\\.^$*+?{}\[\]|()]", r"\\\g<0>", line)
    codes = (char if _is_safe_in_file(char) else f"\\u{ord(char):04x}" for char in escaped)
    # The ^ keeps it from starting as a command or a Markdown fence does.
    return f"^{''.join(codes)}{REGEX}"


def as_expected(line: str) -> str:
    """Escape a line of output so that it can be stored as an expected line.

    Otherwise it could be read back as a command, a Markdown fence or a wildcard, or lose the spaces
    at its end. For example, the output "..." is stored as "... (literal)".
    """
    has_wildcard = line == ANY_LINES or ANY_TEXT in line
    needs_suffix = has_wildcard or line.endswith((LITERAL, REGEX)) or line != line.rstrip()
    starts_like_markup = _is_typed(line) or FENCE.match(line) is not None
    if not _is_safe_in_file(line) or (needs_suffix and starts_like_markup):
        return _as_regex(line)
    if starts_like_markup:
        # A wildcard hides the first character: "dice> x" becomes "[..]ice> x".
        return ANY_TEXT + line.lstrip()[1:]
    return line + LITERAL if needs_suffix else line


def is_markdown(path: Path) -> bool:
    """Whether a transcript's name says that it is Markdown."""
    return path.suffix.lower() in MARKDOWN_SUFFIXES


def files_folder(path: Path) -> Path:
    """Return the folder that holds a transcript's input files: `lesson.files` for `lesson.txt`."""
    return path.parent / f"{path.stem}.files"
