"""The record of one run of a program: its screen, what was typed, and how it ended."""

import re
import signal
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from diceshell.checker.lines import cleaned

QUESTION_END = re.compile(r"[:?>]\W{0,3}$")
_ANY_KEY = re.compile(r"(?:press|hit)\b.{0,20}\b(?:key|enter|return)", re.IGNORECASE)
_PLAY_AGAIN = re.compile(r"play again|another (?:game|round)|new game", re.IGNORECASE)
_CRASH_REPORT = re.compile(
    r"(?m)^.*(?:Traceback \(most|Exception in thread|Unhandled exception|panicked at"
    r"|runtime error:|AddressSanitizer|terminate called|Assertion .* failed)"
)
_TELLING_LINE = re.compile(
    r"runtime error:.*|AddressSanitizer: [\w-]+|Assertion .*|\S*Exception\b.*"
)
_LAST_BLOCK = re.compile(r"final stat|for \d+ games|game over", re.IGNORECASE)
# Fifty games fit well within this, and a runaway program's thousands add nothing.
_MOST_JUDGED = 2**18


class Reply(NamedTuple):
    """A line to type.

    Attributes:
        topic: What it answers. After `puzzled` or `enough`, the run is ended.
        is_guess: Whether the program may not be asking anything, or something else.
        question: The line on the screen before it.
        line: The number of the line on which it was typed.
    """

    text: str
    topic: str
    is_guess: bool = False
    question: str = ""
    line: int = 0


PUZZLED = Reply("", "puzzled", is_guess=True)
ENOUGH = Reply("", "enough")


def _cause_in(report: re.Match[str] | None) -> str | None:
    """Return the words of a crash report that name the cause, unless its last line does that."""
    if report is None or "Traceback" in report[0]:
        return None
    telling = _TELLING_LINE.search(report.string, report.start())
    return telling[0] if telling else None


@dataclass
class Run:
    """One run. `first_line` numbers its screen among those of the other runs."""

    first_line: int = 1
    screen: str = ""
    replies: list[Reply] = field(default_factory=list)
    ending: Literal["ended", "puzzled", "slow", "stopped"] = "ended"
    status: int = 0
    why_stopped: str = ""

    @property
    def last_line_number(self) -> int:
        """The number of the screen's last line that is not blank."""
        return self.first_line + self.screen.rstrip().count("\n")

    @property
    def last_line(self) -> str:
        """The screen's last line that is not blank, without colours."""
        lines = [text for _, text in cleaned(iter(self.screen[-2000:].split("\n")))]
        return lines[-1] if lines else ""

    @property
    def has_results(self) -> bool:
        """Whether the last block of the game's output was printed."""
        return bool(_LAST_BLOCK.search(self.screen[-4000:]))

    @property
    def trouble(self) -> str:
        """What went wrong with the program, if anything. An odd exit status alone is no crash."""
        if self.ending == "stopped":
            return self.why_stopped
        report = _CRASH_REPORT.search(self.screen[-20_000:]) if self.status else None
        last = (_cause_in(report) or self.last_line)[:120]
        if self.status < 0:
            return f"the program crashed ({signal.strsignal(-self.status)}), after '{last}'"
        is_whole = self.has_results or re.search(r"(?i)\bwinner\b|\bwins\b", self.screen[-500:])
        if self.status and (report or not is_whole):
            return f"the program crashed with exit status {self.status}, after '{last}'"
        return ""

    @property
    def has_crash_report(self) -> bool:
        """Whether the language itself reported the crash, as opposed to a deliberate exit."""
        return self.status < 0 or bool(_CRASH_REPORT.search(self.screen[-20_000:]))

    @property
    def is_cut_short(self) -> bool:
        """Whether the output stops before the program meant it to."""
        return self.ending != "ended" or bool(self.trouble)

    def lines(self) -> Iterator[tuple[int, str]]:
        """Yield the whole screen's numbered lines."""
        return cleaned(iter(self.screen.split("\n")), self.first_line)

    def game_lines(self) -> Iterator[tuple[int, str]]:
        """Yield the lines to judge, without a crash report or a half-printed last line."""
        text = self.screen[:_MOST_JUDGED]
        report = _CRASH_REPORT.search(text) if self.status else None
        if report:
            text = text[: report.start()]
        if self.is_cut_short or len(self.screen) > _MOST_JUDGED:
            text = text[: text.rfind("\n") + 1]
        return cleaned(iter(text.split("\n")), self.first_line)


def is_worded_question(line: str) -> bool:
    """Whether a line asks something in words, as opposed to a bare prompt such as `>`."""
    return bool(QUESTION_END.search(line) and re.search(r"[^\W\d]{3}", line))


def small_talk(run: Run, line: str) -> Reply | None:
    """Answer what any program may ask: whether to go on, and whether to play again."""
    if _PLAY_AGAIN.search(line) or (run.has_results and re.search(r"\by/n\b", line, re.I)):
        return Reply("n", "again") if run.replies and run.replies[-1].topic != "again" else None
    if _ANY_KEY.search(line):
        return ENOUGH if run.has_results else Reply("", "pause")
    return None
