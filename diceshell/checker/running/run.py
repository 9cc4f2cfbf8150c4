"""The record of one run of a program: its screen, what was typed, and how it ended."""

import re
import signal
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from diceshell.checker.lines import cleaned
from diceshell.checker.running.languages import LANGUAGES
from diceshell.common.limits import MEBIBYTE

MOST_OUTPUT = 4 * MEBIBYTE
NOTED_DRAWS = 100
"""The rig notes the ranges of so many draws. Each piece in `support/` has the same number."""
# A finished program may be in any language. The last two signs are C#'s and Rust's.
_SIGNS_OF_A_CRASH = [
    *(each.crash_report.pattern for each in LANGUAGES),
    "Unhandled exception",
    "panicked at",
]
_CRASH_REPORT = re.compile(rf"(?m)^.*(?:{'|'.join(_SIGNS_OF_A_CRASH)})")
# A runaway program's thousands of lines add nothing to its first ones.
_MOST_JUDGED_OF_RUNAWAY = 2**18


class Reply(NamedTuple):
    """A line to type.

    Attributes:
        topic: What it answers. After `puzzled` or `enough`, the run is ended.
        is_guess: Whether the program may not be asking anything, or something else.
        draws: If there are any, the rig's draws from here on.
        question: The line on the screen before it.
        line: The number of the line on which it was typed.
        place: How many characters were on the screen before it.
        drawn: How many draws the program had made before it.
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
        """The place on the screen after the line and its end."""
        return self.place + len(self.text) + 1


PUZZLED = Reply("", "puzzled", is_guess=True)
"""Ends the run if the program is waiting for an answer, since there is none to give."""
ENOUGH = Reply("", "enough")
"""Ends the run at the first silence."""


def _cause_in(screen: str) -> str:
    """Return the words of a crash report that name the cause, where its last line does not."""
    for language in LANGUAGES:
        report = language.crash_report.search(screen)
        if report and language.crash_cause:
            cause = language.crash_cause.search(screen, report.start())
            return cause[0] if cause else ""
    return ""


class SignsOfEnd(NamedTuple):
    """Patterns by which a game's output shows that it is complete. The defaults find nothing.

    Attributes:
        results: Finds the last block that the game prints.
        outcome: Finds words that may end a game even without that block.
    """

    results: str = "(?!)"
    outcome: str = "(?!)"


class CrashSite(NamedTuple):
    """The student's own line on which a run crashed. `meaning` explains a cryptic cause."""

    file: str
    line: int
    function: str
    code: str
    meaning: str


@dataclass
class Run:
    """One run.

    Attributes:
        first_line: Numbers its screen among those of the other runs.
        faces: What it drew from the rig.
        ranges: The lowest and highest value of its first draws, where the rig could see those.
        is_unsure: Whether an answer was typed into a silence, which may have been only a pause.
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
        """Let the screen begin at another line."""
        shift = first_line - self.first_line
        self.first_line = first_line
        self.replies = [reply._replace(line=reply.line + shift) for reply in self.replies]

    @property
    def since_answer(self) -> str:
        """What was printed since the latest answer."""
        return self.screen[self.replies[-1].end if self.replies else 0 :]

    @property
    def question(self) -> str:
        """The last line that was printed since the latest answer, if any was."""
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
        """What went wrong with the program, if anything. An odd exit status alone is no crash."""
        if self.ending == "stopped":
            return self.why_stopped
        if self.status == 0:
            return ""
        report = _CRASH_REPORT.search(self.screen[-20_000:])
        last = (_cause_in(self.screen[-20_000:]) or self.last_line)[:120]
        if self.status < 0:
            return f"the program crashed ({signal.strsignal(-self.status)}), after '{last}'"
        is_whole = self.has_results or re.search(self.signs_of_end.outcome, self.screen[-500:])
        if report or not is_whole:
            return f"the program crashed with exit status {self.status}, after '{last}'"
        return ""

    @property
    def has_crash_report(self) -> bool:
        """Whether the language itself reported the crash, as opposed to a deliberate exit."""
        return self.status < 0 or bool(_CRASH_REPORT.search(self.screen[-20_000:]))

    @property
    def is_cut_short(self) -> bool:
        """Whether the output stops before the program meant it to."""
        return self.ending not in ("ended", "enough") or bool(self.trouble)

    def lines(self) -> Iterator[tuple[int, str]]:
        """Yield the whole screen's numbered lines."""
        return cleaned(self.screen.split("\n"), self.first_line)

    def without_crash_report(self, text: str) -> str:
        """Return some of its screen, up to where the language starts to report a crash."""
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
"""Says what to type after a run so far. It may be asked again, so it must change nothing."""


class RunPlan(NamedTuple):
    """How to play one run.

    Attributes:
        draws: The rig's first draws. With None, the dice are not rigged.
        most_output: After so many characters, the program is taken for a runaway.
        notes_ranges: Whether to fill in `Run.ranges`.
        timeout: The seconds that it may take, if not the usual ones.
    """

    responder: Responder
    draws: Sequence[int] | None = None
    most_output: int = MOST_OUTPUT
    signs_of_end: SignsOfEnd = SignsOfEnd()
    notes_ranges: bool = False
    timeout: float | None = None
