"""The result of replaying one transcript, and the text that reports it."""

from pathlib import Path
from typing import Literal, NamedTuple

from diceshell.common.reading import printable, shown_path

Outcome = Literal["passed", "failed", "updated"]
_LABELS = {"passed": "ok", "failed": "FAIL", "updated": "updated"}


class ReplayResult(NamedTuple):
    """The result of replaying one transcript.

    Attributes:
        outcome: Whether it passed, failed or was updated.
        path: The transcript's file.
        report: The text to print: a heading, followed by any diff, notes and warnings.
        warnings: The lines of the report that are shown even if the rest is not, as when the
            transcript passed.
    """

    outcome: Outcome
    path: Path
    report: str
    warnings: tuple[str, ...] = ()


def result_of(outcome: Outcome, path: Path, *lines: str) -> ReplayResult:
    """Build a result whose report is a heading, such as "ok lesson.txt", followed by `lines`."""
    heading = f"{_LABELS[outcome]} {shown_path(path)}"
    report = "".join(f"{printable(line)}\n" for line in (heading, *lines))
    return ReplayResult(outcome, path, report)
