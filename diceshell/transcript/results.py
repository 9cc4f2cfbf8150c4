"""How a replayed transcript fared, and the lines that say so."""

from pathlib import Path
from typing import Literal, NamedTuple

from diceshell.common.reading import printable, shown_path

Outcome = Literal["passed", "failed", "updated"]
_LABELS = {"passed": "ok", "failed": "FAIL", "updated": "updated"}


class ReplayResult(NamedTuple):
    """One transcript's outcome, and its report."""

    outcome: Outcome
    report: str
    warnings: tuple[str, ...] = ()
    """Those lines of the report that matter even if it passed."""


def result_of(outcome: Outcome, path: Path, *lines: str) -> ReplayResult:
    """Write a transcript's line and the details under it."""
    heading = f"{_LABELS[outcome]} {shown_path(path)}"
    return ReplayResult(outcome, "".join(f"{printable(line)}\n" for line in (heading, *lines)))
