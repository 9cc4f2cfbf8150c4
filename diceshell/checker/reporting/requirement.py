"""Defines requirements, the findings that they yield, and the checker's exceptions.

A *requirement* is one row of the checklist, such as "Names have at most ten letters". Its function
takes a piece of *evidence*, such as a parsed game, and yields a *finding* for each thing that it
sees: `PASSED`, or the result of one of the functions below.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from types import ModuleType
from typing import Any, Literal, NamedTuple


class Finding(NamedTuple):
    """One observation about a requirement, or in a report the first of several like it.

    A requirement's function gives the fields up to `is_proved`. The checklist fills in the rest.

    Attributes:
        kind: What was observed. `PASSED` and the functions below describe each kind.
        line: The line number in the output.
        message: What is wrong, or why something could not be checked.
        topic: A key for grouping. Findings with the same requirement and topic count as one
            mistake.
        right: The line as it should have been printed, if that is known.
        details: Lines of explanation, which are shown instead of the quoted line.
        source: The related position in the student's code, such as "hw1.c:38", or "".
        is_proved: Whether the game's rules prove the fault from dice that the program printed. Any
            other loss of points needs a teacher's review.
        requirement: The id of the requirement.
        printed: The text of the line, or "" if it is not quoted.
        place: Where in the game it happened, such as "game 2, roll 3".
        times: How many findings it stands for: all of a requirement's faults, or all its notes on
            one topic.
        lines: The line numbers of the first thousand of those.
        examples: A few of those, from different topics where possible.
        common: Sentences about what they all have in common.
    """

    kind: Literal["passed", "fault", "note", "inconclusive", "skipped part"]
    line: int = 0
    message: str = ""
    topic: str = ""
    right: str = ""
    details: tuple[str, ...] = ()
    source: str = ""
    is_proved: bool = False
    requirement: str = ""
    printed: str = ""
    place: str = ""
    times: int = 1
    lines: tuple[int, ...] = ()
    examples: "tuple[Finding, ...]" = ()
    common: tuple[str, ...] = ()


Findings = Iterator[Finding]

PASSED = Finding("passed")
"""The requirement was tested and held. A requirement that never yields this is never met."""


def fault(line: int, message: str, topic: str = "", right: str = "") -> Finding:
    """Return a finding for a line that breaks the rules, as the program's own dice prove.

    Args:
        line: The line number in the output.
        message: What is wrong, for the student to read.
        topic: A key that is the same for all the faults that one mistake causes.
        right: The line as it should have been printed, if that is known.
    """
    return Finding("fault", line, message, topic, right, is_proved=True)


def unproved_fault(line: int, message: str, topic: str = "", right: str = "") -> Finding:
    """Return a finding for a fault that the rules alone do not prove, so it needs a review.

    Examples are a crash, missing output and a failed statistical test.

    Args:
        line: The line number in the output.
        message: What is wrong, for the student to read.
        topic: A key that is the same for all the faults that one mistake causes.
        right: The line as it should have been printed, if that is known.
    """
    return Finding("fault", line, message, topic, right)


def note(line: int, message: str, topic: str = "") -> Finding:
    """Return a finding for a minor problem.

    The requirement is then not met, but the exit status is affected only under `--strict`.
    """
    return Finding("note", line, message, topic)


def unusual(line: int, usual: str, topic: str) -> Finding:
    """Return a note for a line whose spacing, punctuation or spelling differs from `usual`."""
    return note(line, f"spacing, punctuation or spelling differs from: {usual}", topic)


def inconclusive(reason: str) -> Finding:
    """Return a finding that makes a requirement "not checked", even if it passed elsewhere.

    A fault or a note still makes the requirement "not met".
    """
    return Finding("inconclusive", message=reason)


def skipped_part(what: str) -> Finding:
    """Return a finding that names a part of the output which could not be checked.

    The requirement can still be met by the rest of the output.
    """
    return Finding("skipped part", message=what)


Check = Callable[[Any], Iterable[Finding]]
"""A requirement's function. It takes one piece of evidence, whose type depends on the game."""


@dataclass(frozen=True)
class Requirement:
    """One row of the checklist.

    Attributes:
        id: Its name in assignments, JSON and grade books. Users rely on it, so it must not change.
        wording: The requirement as the student reads it.
        check: Yields the findings for one piece of evidence.
    """

    id: str
    wording: str
    check: Check


def requirement(id: str, wording: str) -> Callable[[Check], Requirement]:
    """Return a decorator that turns a function into a Requirement with this id and wording."""
    return lambda check: Requirement(id, wording, check)


def requirements_in(module: ModuleType) -> list[Requirement]:
    """Return the requirements in a module, in the order in which they are defined."""
    return [member for member in vars(module).values() if isinstance(member, Requirement)]


class BuildError(Exception):
    """The student's code does not compile. The message is the compiler's output.

    Attributes:
        version: The name and version of the compiler.
    """

    def __init__(self, messages: str, version: str = "") -> None:
        super().__init__(messages)
        self.version = version


class NotUnderstood(Exception):
    """The log or the program cannot be judged. That is never the student's fault."""


class OtherGame(NotUnderstood):
    """The log is not output of the game that it was parsed as, so another game may be tried."""
