"""Defines the record of one run of a program (`Run`), and the plan for playing one (`RunPlan`).

A run's *screen* is a single string with everything that the program printed and every answer that
was typed, in order.
"""

import re
import signal
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from diceshell.checker.running.languages import LANGUAGES
from diceshell.checker.running.lines import cleaned, quote
from diceshell.common.limits import MEBIBYTE

MOST_OUTPUT = 4 * MEBIBYTE
NOTED_DRAWS = 100
"""How many draws the rig logs the range of. The files in `support/` repeat this number."""
# A ready-made command may be in any language, so C#'s and Rust's messages are included too.
_SIGNS_OF_A_CRASH = [
    *(each.crash_report.pattern for each in LANGUAGES),
    "Unhandled exception",
    "panicked at",
]
_CRASH_REPORT = re.compile(rf"(?m)^.*(?:{'|'.join(_SIGNS_OF_A_CRASH)})")
# Only this many characters of a stopped run are judged: an endless loop adds nothing new.
_MOST_JUDGED_OF_RUNAWAY = 2**18


class Reply(NamedTuple):
    """A line for the checker to type.

    A Responder sets the first four fields. The rest are filled in when the line is typed.

    Attributes:
        text: The line, without its newline.
        topic: The kind of question that it answers, such as "menu" or "reroll".
        is_guess: Whether the checker is unsure that the program is asking this question at all.
        draws: Draws to replace the rig's unread ones, just before typing. Empty for no change.
        question: The last line on the screen before the reply.
        line: The number of the line on which it was typed.
        place: The index in `Run.screen` at which its text starts.
        drawn: How many draws the program had made before the reply.
    """

    text: str
    topic: str
    is_guess: bool = False
    draws: Sequence[int] = ()
    question: str = ""
    line: int = 0
    place: int = 0
    drawn: int = 0

    @property
    def end(self) -> int:
        """The index in `Run.screen` just after this reply and its newline."""
        return self.place + len(self.text) + 1


PUZZLED = Reply("", "puzzled", is_guess=True)
"""The reply when the checker has no answer. If the program reads this blank line, the run ends."""
ENOUGH = Reply("", "enough")
"""The reply when the checker has seen all it needs. It ends the run, and nothing is typed."""


def _cause_in(screen: str) -> str:
    """Return the part of a crash report that names the cause, or "" if none is found.

    Python has no pattern for this, since the last line of a traceback already gives the cause.
    """
    for language in LANGUAGES:
        report = language.crash_report.search(screen)
        if report and language.crash_cause:
            cause = language.crash_cause.search(screen, report.start())
            return cause[0] if cause else ""
    return ""


class SignsOfEnd(NamedTuple):
    """Regular expressions that show that a game's output is complete. The defaults never match.

    Attributes:
        results: Matches the last block that the game prints, such as "GAME OVER".
        outcome: Matches words with which a game may end even without that block.
    """

    results: str = "(?!)"
    outcome: str = "(?!)"


class CrashSite(NamedTuple):
    """The line of the student's source on which a run crashed.

    Attributes:
        file: The name of the source file, as shown in the report.
        line: The line's number in that file.
        function: The function that contains the line, or "" if none is named.
        code: The text of the line.
        meaning: A plain explanation of a cryptic error such as SEGV, or "".
    """

    file: str
    line: int
    function: str
    code: str
    meaning: str


@dataclass
class Run:
    """The record of one run of a program.

    Attributes:
        signs_of_end: How to recognise that the game's output is complete.
        first_line: The number of the screen's first line. Numbering continues from run to run.
        screen: Everything that was printed and typed.
        replies: The lines that the program read, in order.
        ending: How the run finished. It is "ended" if the program exited or crashed, "enough" or
            "puzzled" after the reply ENOUGH or PUZZLED, "slow" if time ran out while it was still
            printing, and "stopped" if it hung or broke a limit.
        status: The exit status, or -N if signal N ended it. It stays 0 if the checker ended it.
        why_stopped: The explanation for the ending "stopped".
        is_out_of_time: Whether it reached the time limit, by being slow or by hanging.
        faces: The faces that it drew from the rig, one to a byte.
        ranges: The lowest and highest value that each early draw asked for, where the rig saw that.
        is_unsure: Whether an answer was offered without knowing that the program was waiting. The
            program may only have been pausing.
        crash_site: Where in the student's source it crashed, if that is known.
    """

    signs_of_end: SignsOfEnd = field(default_factory=SignsOfEnd)
    first_line: int = 1
    screen: str = ""
    replies: list[Reply] = field(default_factory=list)
    ending: Literal["ended", "enough", "puzzled", "slow", "stopped"] = "ended"
    status: int = 0
    why_stopped: str = ""
    is_out_of_time: bool = False
    faces: bytes = b""
    ranges: Sequence[tuple[int, int]] = ()
    is_unsure: bool = False
    crash_site: CrashSite | None = None

    def add_reply(self, reply: Reply) -> None:
        """Record a line that the program has read, and show it on the screen."""
        line = self.first_line + self.screen.count("\n")
        typed = reply._replace(question=self.last_line, line=line, place=len(self.screen))
        self.replies.append(typed)
        self.screen += f"{reply.text}\n"

    def renumber(self, first_line: int) -> None:
        """Renumber the screen's lines, and the replies, to start from `first_line`."""
        shift = first_line - self.first_line
        self.first_line = first_line
        self.replies = [reply._replace(line=reply.line + shift) for reply in self.replies]

    @property
    def since_answer(self) -> str:
        """What was printed since the latest answer."""
        return self.screen[self.replies[-1].end if self.replies else 0 :]

    @property
    def question(self) -> str:
        """The last line that was printed since the latest answer, or "" if there is none."""
        return self.last_line if self.since_answer.strip() else ""

    def outputs(self) -> list[str]:
        """Return what was printed before each answer, and then what came after the last."""
        starts = [0, *(reply.end for reply in self.replies)]
        ends = [*(reply.place for reply in self.replies), len(self.screen)]
        return [self.screen[start:end] for start, end in zip(starts, ends, strict=True)]

    @property
    def last_line_number(self) -> int:
        """The number of the screen's last line that is not blank."""
        return self.first_line + self.screen.rstrip().count("\n")

    @property
    def last_line(self) -> str:
        """The screen's last line that is not blank, without colours."""
        lines = [text for _, text in cleaned(self.screen[-2000:].split("\n"))]
        return lines[-1] if lines else ""

    @property
    def has_results(self) -> bool:
        """Whether the last block of the game's output was printed."""
        return bool(re.search(self.signs_of_end.results, self.screen[-4000:]))

    @property
    def trouble(self) -> str:
        """A description of how the program crashed, hung or broke a limit, or "" if it did not.

        A non-zero exit status is not a crash if the output is complete and has no crash report.
        """
        if self.ending == "stopped":
            return self.why_stopped
        if self.status == 0:
            return ""
        report = _CRASH_REPORT.search(self.screen[-20_000:])
        last = (_cause_in(self.screen[-20_000:]) or self.last_line)[:120]
        if self.status < 0:
            return f"the program crashed ({signal.strsignal(-self.status)}), after {quote(last)}"
        is_whole = self.has_results or re.search(self.signs_of_end.outcome, self.screen[-500:])
        if report or not is_whole:
            return f"the program crashed with exit status {self.status}, after {quote(last)}"
        return ""

    @property
    def has_crash_report(self) -> bool:
        """Whether a signal or a language's error report shows a real crash, not just `exit(1)`."""
        return self.status < 0 or bool(_CRASH_REPORT.search(self.screen[-20_000:]))

    @property
    def is_cut_short(self) -> bool:
        """Whether the output is incomplete, because of a crash, a limit or an unknown question."""
        return self.ending not in ("ended", "enough") or bool(self.trouble)

    def lines(self) -> Iterator[tuple[int, str]]:
        """Yield the number and the text of each line of the screen that is not blank."""
        return cleaned(self.screen.split("\n"), self.first_line)

    def without_crash_report(self, text: str) -> str:
        """Return `text`, a part of the screen, up to the start of any crash report."""
        report = _CRASH_REPORT.search(text) if self.status else None
        return text[: report.start()] if report else text

    def game_lines(self) -> Iterator[tuple[int, str]]:
        """Yield the lines to judge, without a crash report or a half-printed last line."""
        text = self.screen[:_MOST_JUDGED_OF_RUNAWAY] if self.ending == "stopped" else self.screen
        text = self.without_crash_report(text)
        if self.is_cut_short:
            text = text[: text.rfind("\n") + 1]
        return cleaned(text.split("\n"), self.first_line)


Responder = Callable[[Run], Reply]
"""Given the run so far, returns what to type next.

It may be called several times for the same question, so it must have no side effects.
"""


class RunPlan(NamedTuple):
    """How to play one run.

    Attributes:
        responder: Chooses each line to type.
        draws: The rig's first draws, or None to let the program use its own random numbers.
        most_output: How many characters the program may print before it is stopped.
        signs_of_end: How to recognise that the game's output is complete.
        notes_ranges: Whether to fill in `Run.ranges`.
        timeout: The time limit in seconds, or None to use the `Program`'s own.
    """

    responder: Responder
    draws: Sequence[int] | None = None
    most_output: int = MOST_OUTPUT
    signs_of_end: SignsOfEnd = SignsOfEnd()
    notes_ranges: bool = False
    timeout: float | None = None
