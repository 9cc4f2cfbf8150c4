"""A requirement is one function, which looks at evidence from a log and yields findings."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from types import ModuleType
from typing import Any, Literal, NamedTuple


class Finding(NamedTuple):
    """One observation about a requirement.

    Attributes:
        topic: Findings with the same requirement and topic are signs of one mistake.
        right: The line as it should have been printed, where that is known.
        details: Lines that explain the finding, in place of the quoted line.
        source: The student's own file and line that it points at, as in "hw1.c:38", if any.
        is_proved: Whether the rules prove it from dice that the program showed. Any other loss of
            points waits for a teacher.
    """

    kind: Literal["passed", "fault", "note", "inconclusive", "skipped part"]
    line: int = 0
    message: str = ""
    topic: str = ""
    right: str = ""
    details: tuple[str, ...] = ()
    source: str = ""
    is_proved: bool = False


Findings = Iterator[Finding]

PASSED = Finding("passed")
"""The requirement was put to the test. It is met unless there is also a fault or a note."""


def fault(line: int, message: str, topic: str = "", right: str = "") -> Finding:
    """Report a line that breaks the rules, as the program's own dice prove."""
    return Finding("fault", line, message, topic, right, is_proved=True)


def unproved_fault(line: int, message: str, topic: str = "", right: str = "") -> Finding:
    """Report a fault that rests on less, such as a crash, missing output or a statistical test."""
    return Finding("fault", line, message, topic, right)


def note(line: int, message: str, topic: str = "") -> Finding:
    """Report a blemish, which is a fault only under `--strict`."""
    return Finding("note", line, message, topic)


def unusual(line: int, usual: str, topic: str) -> Finding:
    """Note a line that is not written in the `usual` way."""
    return note(line, f"spacing, punctuation or spelling differs from: {usual}", topic)


def inconclusive(reason: str) -> Finding:
    """Say why the whole requirement is "not checked", even if it passed wherever it was tried."""
    return Finding("inconclusive", message=reason)


def skipped_part(what: str) -> Finding:
    """Name a part of the output that could not be checked. The rest may meet the requirement."""
    return Finding("skipped part", message=what)


Check = Callable[[Any], Iterable[Finding]]
"""Takes one piece of evidence, whose type differs from one list of requirements to the next."""


@dataclass(frozen=True)
class Requirement:
    """One row of the checklist. Programs rely on `id`, so it never changes."""

    id: str
    wording: str
    check: Check


def requirement(id: str, wording: str) -> Callable[[Check], Requirement]:
    """Turn a function into a Requirement."""
    return lambda check: Requirement(id, wording, check)


def requirements_in(module: ModuleType) -> list[Requirement]:
    """Return the requirements that a module declares, in its order."""
    return [member for member in vars(module).values() if isinstance(member, Requirement)]


class BuildError(Exception):
    """A source that does not compile. The message is the compiler's, and `version` names that."""

    def __init__(self, messages: str, version: str = "") -> None:
        super().__init__(messages)
        self.version = version


class NotUnderstood(Exception):
    """The log or the program cannot be judged. That is never the student's fault."""


class OtherGame(NotUnderstood):
    """The log shows nothing of the game that it was read as, so another may be tried."""
