"""Puts the marks that are waiting for the teacher in order, as looks.

A *look* is one screen that needs one decision. Each student gets one. Only programs that printed
exactly the same share a look, and those that do not build share one list.
"""

from collections import defaultdict
from collections.abc import Sequence, Set
from typing import NamedTuple

from diceshell.checker.classroom.decisions import RIGHT, STANDS
from diceshell.checker.classroom.marks import Mark
from diceshell.checker.classroom.rulings import ClassWork
from diceshell.checker.running.checks import the_program_builds


class Look(NamedTuple):
    """The students whom one answer decides.

    Attributes:
        marks: Their marks.
        is_failed_builds: Whether they are all the students whose programs do not build.
    """

    marks: Sequence[Mark]
    is_failed_builds: bool = False

    @property
    def is_full_proposal(self) -> bool:
        """Whether full marks are proposed, and no earlier decision may say otherwise."""
        first = self.marks[0]
        is_full = first.points is not None and first.report.points == first.report.worth
        return is_full and first.ruling.earlier.mark in (None, STANDS, RIGHT)


class PutAside(NamedTuple):
    """What the teacher has skipped or split up in this run of `grade`. It is never saved.

    Attributes:
        students: The labels of the students who were skipped.
        one_by_one: The labels of the students who get a look of their own in any case.
    """

    students: Set[str] = frozenset()
    one_by_one: Set[str] = frozenset()


_FAILED_BUILDS = "failed builds"


def _sharing_key(work: ClassWork, mark: Mark, aside: PutAside) -> object:
    """Return a value that is equal for students who share a look."""
    report = mark.report
    if mark.student in aside.one_by_one or mark.ruling.lapsed:
        return "alone", mark.student
    if any(fault.requirement == the_program_builds.id for fault in report.faults):
        return _FAILED_BUILDS
    # What a program that was not understood has printed says nothing of whether it is right.
    printed = work.files[mark.student] if report.error or not report.output else report.output
    return printed, mark.points, mark.review


def looks_at(work: ClassWork, marks: Sequence[Mark], aside: PutAside) -> list[Look]:
    """Return the remaining looks: the full proposals first, and the failed builds last.

    Among the full proposals, those with a doubt about their dice come first, so that the teacher
    has seen them before answering `all`.
    """
    groups: defaultdict[object, list[Mark]] = defaultdict(list)
    for mark in marks:
        if mark.review and mark.student not in aside.students:
            groups[_sharing_key(work, mark, aside)].append(mark)
    looks = [Look(group, key == _FAILED_BUILDS) for key, group in groups.items()]

    def order(look: Look) -> tuple[bool, ...]:
        first = look.marks[0]
        return (
            first.student not in aside.one_by_one,
            not look.is_full_proposal,
            look.is_failed_builds,
            not first.report.evidence.doubts,
        )

    return sorted(looks, key=order)
