"""Finds the line of a transcript that answers the shell's question.

An answer has no mark of its own. It follows the question on one line, as in `Name: Amy`, so it is
found by the question's text. If the shell has reworded its question, the old line must be told from
ordinary output, and then split into the old question and the answer.
"""

import re
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from diceshell.transcript.format import ANY_LINES
from diceshell.transcript.matching import ALIKE, is_plain, likeness, line_matches, matches

# A question ends in one of these signs, as in "Name: Amy", "Which? abc" or "Again? (y/n) y".
_END_OF_QUESTION = re.compile(r"[:?)](?=\s|$)")


class FoundAnswer(NamedTuple):
    """A line that answers a question.

    Attributes:
        at: The index of the line.
        line: The line as the file has it.
        written: The question as the line has it, without the spaces after it.
        asked: The question as the shell asks it, with those spaces.
        needs_proof: Whether only its place suggests the line. It is then the answer only if the
            shell goes on to print what the transcript has after it.
    """

    at: int
    line: str
    written: str
    asked: str
    needs_proof: bool = False

    @property
    def text(self) -> str:
        """The answer to type."""
        return self.line.removeprefix(self.written).strip()

    @property
    def is_reworded(self) -> bool:
        """Whether the two questions differ in more than the spaces after them."""
        return self.written != self.asked.rstrip()

    @property
    def as_asked(self) -> str:
        """The line as it should be, which is `line` itself if that is right.

        The spaces after the shell's question count. If there are any, the file may have spare ones
        too. An empty answer needs none.
        """
        right = (self.asked + self.text).rstrip()
        has_spare_spaces = self.asked.endswith(" ") and self.line.startswith(self.asked)
        return self.line if self.line.rstrip() == right or has_spare_spaces else right


def _split(lines: Sequence[str], at: int, question: str) -> FoundAnswer | None:
    """Split a line into a question and an answer, or return None if it is unclear where.

    A line with several signs, such as "Sure? (y/n) y", is split at the one that ends `question`.
    """
    line = lines[at]
    wording = question.rstrip()
    if line.startswith(wording):
        return FoundAnswer(at, line, wording, question)
    ends = list(_END_OF_QUESTION.finditer(line))
    if len(ends) > 1:
        ends = [end for end in ends if wording.endswith(end[0])]
    return FoundAnswer(at, line, line[: ends[0].end()], question) if len(ends) == 1 else None


def _not_printed(lines: Sequence[str], printed: Sequence[str]) -> list[int]:
    """Return the indexes of the expected lines with text that the shell has not printed."""
    known = set(printed)

    def was_printed(pattern: str) -> bool:
        if is_plain(pattern):
            return pattern in known
        return any(line_matches(pattern, line) for line in known)

    patterns = enumerate(line.rstrip() for line in lines)
    return [at for at, line in patterns if line not in ("", ANY_LINES) and not was_printed(line)]


def _most_alike(answers: Sequence[FoundAnswer], question: str) -> FoundAnswer | None:
    """Return the first answer whose question is like the shell's, unless a later one is more so.

    In that case the first may be for a question that the shell has stopped asking.
    """
    alike = [answer for answer in answers if likeness(answer.written, question) >= ALIKE]
    best = max(alike, key=lambda answer: likeness(answer.written, question), default=None)
    return best if alike and best is alike[0] else None


def _in_changed_transcript(
    lines: Sequence[str], printed: Sequence[str], question: str
) -> FoundAnswer | None:
    """Find the answer if the question, or the output before it, is not as the transcript has it."""
    candidates = _not_printed(lines, printed)
    answers = [answer for at in candidates if (answer := _split(lines, at, question))]
    by_wording = _most_alike(answers, question)
    if by_wording and not by_wording.is_reworded:
        return by_wording
    # If the output is unchanged, the question is due on the first line that is left over.
    is_due = answers and answers[0].at == candidates[0] and matches(lines[: answers[0].at], printed)
    if is_due and answers[0] is not by_wording:
        return answers[0]._replace(needs_proof=True)
    return by_wording


def find_answer(lines: Sequence[str], printed: Sequence[str], question: str) -> FoundAnswer | None:
    """Return the line that answers a question, or None if there is none, or it is unclear which.

    Args:
        lines: The transcript's lines from the last line that was typed up to the next command.
        printed: What the shell printed before it asked.
        question: The text of the question.
    """
    wording = question.rstrip()
    # A line of ordinary output may start with the question too.
    lookalikes = sum(line.startswith(wording) for line in printed)
    asked = (at for at, line in enumerate(lines) if line.startswith(wording))
    for at in islice(asked, lookalikes + 1):
        if matches(lines[:at], printed):
            return _split(lines, at, question)
    return _in_changed_transcript(lines, printed, question)
