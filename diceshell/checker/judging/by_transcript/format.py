"""Reads and writes the transcripts that a student's program is checked against.

A transcript is the model solution's output, with *markers* added: `rig>` gives the faces of the
dice, `type>` gives an answer to type, and `exit>` says that the program must end there. Comments at
the top of the file are its *heading*. For example:

    # A description.

    Roll or hold?
    type> r
    rig> 6
    Rolled 6.
    exit>

The transcripts of diceshell's own shell have a different format; see `diceshell.transcript`.
"""

import re
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from diceshell.checker.running.lines import as_shown
from diceshell.common.errors import DiceError, quoted
from diceshell.common.limits import MAX_RIGGED, MAX_TRANSCRIPT
from diceshell.common.reading import as_file_error, read_text
from diceshell.render.layout import digits
from diceshell.transcript.finding import TEXT_SUFFIXES, files_under
from diceshell.transcript.format import (
    ANY_TEXT,
    NEARLY_A_PROMPT,
    as_expected,
    is_fixed,
    refuse_bad_regex,
)
from diceshell.transcript.matching import trimmed

# Spacing and case are flexible, because a line such as "Rig > 6" is surely meant as a marker.
_MARKER = re.compile(r"\s*(rig|type|exit) ?> ?(.*)", re.IGNORECASE)
# Matches the line of a heading that says what the model draws, as in "# draws: 1 to 6, 1 to 20".
_DRAWS = re.compile(r"\s*#\s*draws:((?:\s*-?\d{1,20} to -?\d{1,20},?)+)\s*", re.IGNORECASE)
USUAL_SIZES = frozenset({6, 2})
"""How many values the model's draws have if its transcript does not say: a die's, or a coin's."""
# In bytes. A terminal limits the length of a line of input.
_LONGEST_ANSWER = 1_000


@dataclass
class Step:
    """The part of a transcript between two answers.

    Attributes:
        faces: The faces that are rigged in this step.
        expected: The lines that the model printed.
        numbers: The line number in the file of each expected line.
        answer: The text typed at the end of the step, or None in the last step.
        answer_number: The line number of the answer in the file.
    """

    faces: list[int] = field(default_factory=list)
    expected: list[str] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)
    answer: str | None = None
    answer_number: int = 0

    @property
    def expects_output(self) -> bool:
        """Whether the step has any expected line that is not blank."""
        return any(line.strip() for line in self.expected)


class Transcript(NamedTuple):
    """A parsed transcript file.

    Attributes:
        path: The file that it was read from.
        heading: The comments and blank lines at the top of the file.
        steps: The steps in order. There is always one more step than there are answers.
        must_exit: Whether it ends with `exit>`. If not, the program may be stopped once it has
            printed the last expected line.
    """

    path: Path
    heading: list[str]
    steps: list[Step]
    must_exit: bool

    @property
    def description(self) -> str:
        """The words of the heading on one line, without the lines that are meant for diceshell."""
        lines = [
            line for line in self.heading if not _DRAWS.fullmatch(line) and not is_fixed([line])
        ]
        return " ".join(word for line in lines for word in line.strip().lstrip("#").split())

    @property
    def sizes(self) -> Set[int]:
        """How many values the model's draws may have: 20 for a die from 1 to 20."""
        for found in filter(None, map(_DRAWS.fullmatch, self.heading)):
            ranges = re.findall(r"(-?\d+) to (-?\d+)", found[1])
            return {int(high) - int(low) + 1 for low, high in ranges}
        return USUAL_SIZES

    def with_ranges(self, ranges: Iterable[tuple[int, int]]) -> "Transcript":
        """Return a copy whose heading lists the model's ranges, if any is no die and no coin."""
        listed = sorted(set(ranges))
        heading = [line for line in self.heading if not _DRAWS.fullmatch(line)]
        if any(high - low + 1 not in USUAL_SIZES for low, high in listed):
            text = ", ".join(f"{low} to {high}" for low, high in listed)
            heading.insert(len(trimmed(heading)), f"# draws: {text}")
        return self._replace(heading=heading) if listed else self

    @property
    def faces(self) -> list[int]:
        """The rigged faces of all the steps, in order."""
        return [face for step in self.steps for face in step.faces]

    @property
    def says_when_dice_fall(self) -> bool:
        """Whether its `rig>` lines stand where the model drew them, and not all at the top."""
        return len(self.steps[0].faces) < len(self.faces)

    @property
    def answers(self) -> list[str]:
        """The answers of all the steps, in order."""
        return [step.answer for step in self.steps if step.answer is not None]

    @property
    def is_draft(self) -> bool:
        """Whether the transcript has only dice and answers, and no expected output yet."""
        return not any(step.expects_output for step in self.steps)

    def lines(self) -> Iterator[str]:
        """Yield the lines to write to the transcript's file."""
        yield from self.heading
        for step in self.steps:
            if step.faces:
                yield f"rig> {' '.join(digits(step.faces))}"
            yield from step.expected
            if step.answer is not None:
                yield f"type> {step.answer}".rstrip()
        if self.must_exit:
            yield "exit>"


def _belongs_to_heading(line: str) -> bool:
    return not line.strip() or line.lstrip().startswith("#")


def escaped(line: str, is_at_top: bool) -> str:
    """Escape an expected line that would be read back as a marker or as part of the heading.

    The first character is replaced with a wildcard, so "type> x" becomes "[..]ype> x". `is_at_top`
    says that the line comes straight after the heading, where a comment or a blank line needs
    escaping too.
    """
    if _MARKER.match(line) or (is_at_top and _belongs_to_heading(line)):
        return ANY_TEXT + as_expected(line.lstrip()[1:])
    return line


def _faces_of(text: str, number: int) -> list[int]:
    """Parse the faces of a `rig>` line. `number` is its line number, for the error message."""
    faces = re.sub(r"[\s,]", "", text)
    if wrong := re.search(r"[^1-6]", faces):
        raise DiceError(f"line {number}: rig> takes faces from 1 to 6, not {quoted(wrong[0])}")
    return list(map(int, faces))


def _answer_of(text: str, number: int) -> str:
    """Validate the text of a `type>` line. `number` is its line number, for the error message."""
    answer = text.rstrip()
    if len(answer.encode(errors="replace")) > _LONGEST_ANSWER:
        raise DiceError(f"line {number}: an answer may have at most {_LONGEST_ANSWER:,} bytes")
    if not answer.replace("\t", " ").isprintable():
        raise DiceError(f"line {number}: this answer holds a character that cannot be typed")
    return answer


def _parse(path: Path, lines: Sequence[str]) -> Transcript:
    """Parse the lines of a transcript file into its heading and its steps."""
    heading: list[str] = []
    steps = [Step()]
    must_exit = False
    for number, line in enumerate(lines, 1):
        marker = _MARKER.match(line)
        step = steps[-1]
        if len(heading) == number - 1 and _belongs_to_heading(line):
            heading.append(line)
        elif marker and marker[1].lower() == "rig":
            step.faces += _faces_of(marker[2], number)
        elif must_exit:
            if line.strip():
                raise DiceError(f"line {number}: nothing can come after exit>")
        elif not marker:
            refuse_bad_regex(line, number)
            step.expected.append(line)
            step.numbers.append(number)
        elif marker[1].lower() == "type":
            step.answer = _answer_of(marker[2], number)
            step.answer_number = number
            steps.append(Step())
        elif marker[2].strip():
            raise DiceError(f"line {number}: exit> stands alone on its line")
        else:
            must_exit = True
    return Transcript(path, heading, steps, must_exit)


def read_transcript(path: Path) -> Transcript:
    """Read a transcript file, or raise DiceError if it is not a valid one."""
    text = read_text(path, MAX_TRANSCRIPT).removesuffix("\n")
    # Text captured from a terminal may contain colour codes. They are removed from a program's
    # output, so they must be removed from the expected lines too.
    lines = list(map(as_shown, text.split("\n")))
    try:
        if not any(map(_MARKER.match, lines)):
            if any(map(NEARLY_A_PROMPT.match, lines)):
                raise DiceError("it is one of the shell's own; replay it without --program")
            raise DiceError("no line starts with rig>, type> or exit>")
        transcript = _parse(path, lines)
        if len(transcript.faces) > MAX_RIGGED:
            raise DiceError(f"it rigs over {MAX_RIGGED:,} dice")
    except DiceError as error:
        raise DiceError(f"cannot use the transcript {path}: {error}") from None
    return transcript


def read_transcripts(paths: Sequence[Path]) -> list[Transcript]:
    """Read the given files, and the `.txt` files under the given folders, skipping duplicates."""
    files: dict[Path, Path] = {}
    for path in paths:
        with as_file_error("read", path):
            found = files_under(path, TEXT_SUFFIXES) if path.is_dir() else [path]
        if not found:
            raise DiceError(f"no transcript (*.txt) is under {path}")
        for file in found:
            files.setdefault(file.resolve(), file)
    return list(map(read_transcript, files.values()))


def refuse_drafts(transcripts: Sequence[Transcript]) -> None:
    """Raise DiceError if a transcript has no expected output, since it would test nothing."""
    for transcript in transcripts:
        if transcript.is_draft:
            raise DiceError(
                f"the transcript {transcript.path} expects no output yet; have the model solution "
                "fill it in, with replay --update --program"
            )
