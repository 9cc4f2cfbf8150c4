"""Groups the marks that are waiting for the teacher into looks.

A *look* is one screen that needs one decision. A WordsLook asks which of the students' phrases are
acceptable for an *outcome*: a result that the model solution prints, such as "The user wins." A
GroupLook asks for one mark for all the students whose programs went wrong in the same way.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

from diceshell.checker.classroom.marks import Mark, Marker, differences_checksum
from diceshell.checker.reporting.report import Phrase, PhraseKey
from diceshell.checker.reporting.review import other_reasons, undecided_phrases
from diceshell.checker.running.checks import the_program_builds

_PHRASES_A_SCREEN = 16


class PhraseUse(NamedTuple):
    """A phrase, and the students who printed it for one outcome.

    Attributes:
        phrase: The phrase, as the first of these students printed it.
        students: The labels of the students.
        seems_right: Whether the checker thinks that the phrase is right for most of them.
        elsewhere: A different outcome for which more students print the same phrase, or "". If
            there is one, these students may have their outcomes mixed up.
    """

    phrase: Phrase
    students: Sequence[str]
    seems_right: bool
    elsewhere: str


class WordsLook(NamedTuple):
    """The phrases that the class printed for one outcome, the commonest first."""

    uses: Sequence[PhraseUse]


class GroupLook(NamedTuple):
    """Students whose programs differ from what is expected in exactly the same ways.

    If `is_failed_builds` is true, they are instead all the students whose programs do not build.
    """

    marks: Sequence[Mark]
    is_failed_builds: bool = False


Look = WordsLook | GroupLook


class PutAside(NamedTuple):
    """What the teacher has skipped or split up in this run of `grade`. It is never saved.

    Attributes:
        phrases: The phrases that were skipped.
        students: The labels of the students who were skipped.
        one_by_one: The labels of the students to show separately from their group.
    """

    phrases: Set[PhraseKey] = frozenset()
    students: Set[str] = frozenset()
    one_by_one: Set[str] = frozenset()


def _words_looks(marks: Sequence[Mark], aside: PutAside) -> Iterator[WordsLook]:
    """Yield a look for each outcome with undecided phrases, or several if they overflow one."""
    printed_by: defaultdict[PhraseKey, dict[str, Phrase]] = defaultdict(dict)
    for mark in marks:
        for phrase in undecided_phrases(mark.report) if mark.review else ():
            if phrase.key not in aside.phrases:
                printed_by[phrase.key][mark.student] = phrase
    commonest_use: dict[str, dict[str, Phrase]] = {}
    for (_, words), students in sorted(printed_by.items(), key=lambda item: -len(item[1])):
        commonest_use.setdefault(words, students)
    by_outcome: defaultdict[str, list[PhraseUse]] = defaultdict(list)
    for (outcome, words), students in printed_by.items():
        phrases = list(students.values())
        seems_right = 2 * sum(each.seems_right for each in phrases) > len(phrases)
        others = list(commonest_use[words].values())
        elsewhere = others[0].outcome if words and len(others) > len(phrases) else ""
        by_outcome[outcome].append(PhraseUse(phrases[0], list(students), seems_right, elsewhere))
    for uses in by_outcome.values():
        uses.sort(key=lambda use: -len(use.students))
        for start in range(0, len(uses), _PHRASES_A_SCREEN):
            yield WordsLook(uses[start : start + _PHRASES_A_SCREEN])


def _fails_to_build(mark: Mark) -> bool:
    return any(each.requirement == the_program_builds.id for each in mark.report.faults)


def _group_looks(marker: Marker, marks: Sequence[Mark], aside: PutAside) -> list[GroupLook]:
    """Group the students who still need a decision, and return a look for each group.

    Students who are being taken one by one come first, then the groups from largest to smallest,
    and then the failed builds.
    """
    groups: defaultdict[object, list[Mark]] = defaultdict(list)
    for mark in marks:
        is_open = mark.decision.mark is None and other_reasons(mark.report)
        if not is_open or mark.student in aside.students:
            continue
        if mark.student in aside.one_by_one:
            groups["student", mark.student].append(mark)
        elif _fails_to_build(mark):
            groups["builds"].append(mark)
        elif mark.report.error:
            # These were not understood, so their behaviour is unknown. Group only identical files.
            groups["files", marker.files[mark.student], mark.report.error].append(mark)
        else:
            groups["differences", differences_checksum(mark.report)].append(mark)
    looks = [GroupLook(group, key == "builds") for key, group in groups.items()]

    def order(look: GroupLook) -> tuple[bool, bool, int]:
        return (
            look.marks[0].student not in aside.one_by_one,
            look.is_failed_builds,
            -len(look.marks),
        )

    return sorted(looks, key=order)


def looks_at(marker: Marker, marks: Sequence[Mark], aside: PutAside) -> list[Look]:
    """Return all the remaining looks. Words come first, as deciding them can change the groups."""
    return [*_words_looks(marks, aside), *_group_looks(marker, marks, aside)]
