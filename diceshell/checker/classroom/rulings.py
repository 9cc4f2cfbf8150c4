"""Works out which of the teacher's decisions is about each student, and whether it still holds.

Several classes may share an assignment, and so one file of decisions. Each may have an `alex`.

- A decision that `grade` saved is about some files. It holds for whoever has that name and those
  files, until the assignment changes. Then it *lapses*.
- A decision written by hand is about a student, whatever the files. It holds in one class: the one
  that it names, or else the first in which it is used.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from diceshell.checker.classroom.decisions import STANDS, Decision, Decisions
from diceshell.common.errors import DiceError, join_words, quoted
from diceshell.common.names import name_key
from diceshell.common.reading import printable


class ClassWork(NamedTuple):
    """What is being marked.

    Attributes:
        class_name: The path of the download, from the folder of the decisions.
        files: The checksum of each student's files, keyed by the label of their row.
        assignment: The checksum of the assignment.
        out_of: The total points for all the requirements.
    """

    class_name: str
    files: Mapping[str, str]
    assignment: str
    out_of: float

    def labels_for(self, decision: Decision) -> list[str]:
        """Return the rows that a decision names. Letter case counts only between two of them."""
        if decision.student in self.files:
            return [decision.student]
        return [label for label in self.files if self._is_named(label, decision)]

    def _is_named(self, label: str, decision: Decision) -> bool:
        # Format 1 may have only the end of a Blackboard username, such as `lee` for `amy_lee`.
        if label.endswith(f"_{decision.student}") and decision.files == self.files[label]:
            return True
        return name_key(label) == name_key(decision.student)

    def may_have(self, decision: Decision) -> bool:
        """Whether a decision names this class, or none."""
        return decision.class_name in ("", self.class_name)


class Ruling(NamedTuple):
    """What the teacher's decisions say of one student.

    Attributes:
        decision: The decision that holds. It is empty if none does.
        lapsed: A sentence on an earlier decision that does not hold, or "".
        earlier: That decision.
        must_ask: Whether the mark waits because of it, even if the checker is certain.
    """

    decision: Decision = Decision()
    lapsed: str = ""
    earlier: Decision = Decision()
    must_ask: bool = False


def _why_not(work: ClassWork, label: str, decision: Decision) -> str:
    """Return why a decision does not hold for a student of its name, or "" if it does."""
    has_other_files = decision.files not in ("", work.files[label])
    if not work.may_have(decision) and (has_other_files or decision.is_by_hand):
        return f"is for the class {printable(decision.class_name)}, and does not count here"
    if has_other_files:
        return "has lapsed, since the files have changed"
    if decision.assignment not in ("", work.assignment):
        return "has lapsed, since the assignment has changed"
    if decision.mark == STANDS and decision.points is None:
        return "has lapsed, since it does not say how many points stood"
    return ""


def _ruling(work: ClassWork, label: str, decisions: Sequence[Decision]) -> Ruling:
    """Choose among the decisions that have a student's name, which are given oldest first."""

    def weight(decision: Decision) -> tuple[bool, ...]:
        has_same_files = decision.files == work.files[label]
        return decision.is_by_hand, has_same_files, decision.class_name == work.class_name

    # The weightiest comes first, and of equals the latest.
    ranked = sorted(decisions, key=weight)[::-1]
    holding = [decision for decision in ranked if not _why_not(work, label, decision)]
    marked = [decision for decision in holding if decision.mark is not None]
    said = [decision.say for decision in holding if decision.say]
    if marked:
        return Ruling(marked[0]._replace(say=marked[0].say or next(iter(said), "")))
    lapsed = [decision for decision in ranked if decision not in holding]
    if not lapsed:
        return Ruling(Decision(say=next(iter(said), "")))
    earlier = lapsed[0]
    # A comment holds for as long as the files do.
    said.append(earlier.say if earlier.files == work.files[label] else "")
    return Ruling(
        Decision(say=said[0]),
        f"your decision on {label} {_why_not(work, label, earlier)}",
        earlier,
        must_ask=earlier.mark is not None and earlier.files in ("", work.files[label]),
    )


def rulings(work: ClassWork, decisions: Decisions) -> dict[str, Ruling]:
    """Return what the decisions say of each student, keyed by the label of their row."""
    by_label: dict[str, list[Decision]] = {label: [] for label in work.files}
    for decision in (*decisions.students, *decisions.decided):
        for label in work.labels_for(decision):
            by_label[label].append(decision)
    return {label: _ruling(work, label, each) for label, each in by_label.items()}


def _by_hand(work: ClassWork, decisions: Decisions) -> list[Decision]:
    """Return the decisions that were written by hand, and may be for this class."""
    return [each for each in decisions.students if each.is_by_hand and work.may_have(each)]


def _other_classes(work: ClassWork, label: str, decisions: Decisions) -> list[str]:
    """Return the other classes that are known to have someone of a student's name."""
    return [
        decision.class_name
        for decision in (*decisions.students, *decisions.decided)
        if name_key(decision.student) == name_key(label)
        and not work.may_have(decision)
        and decision.files != work.files[label]
    ]


def refuse_unclear(work: ClassWork, decisions: Decisions) -> None:
    """Raise DiceError if it is unclear whom a decision is for, or if it gives too many points."""
    by_hand = _by_hand(work, decisions)
    for decision in by_hand:
        name = quoted(decision.student)
        labels = work.labels_for(decision)
        if len(labels) > 1:
            raise DiceError(f"{name} may be {join_words(labels)}; write it as the row has it")
        if labels and [work.labels_for(each) for each in by_hand].count(labels) > 1:
            raise DiceError(f"you have written two decisions on {name}; keep one")
        others = _other_classes(work, labels[0], decisions) if labels else []
        if others and not decision.class_name:
            lines = [f"class = '{printable(each)}'" for each in (work.class_name, others[0])]
            raise DiceError(f"two classes have {name}; add {join_words(lines)} to your decision")
    for label, ruling in rulings(work, decisions).items():
        out_of = ruling.decision.out_of or work.out_of
        if (ruling.decision.given or 0) > out_of:
            raise DiceError(f"the mark of {quoted(label)} is more than the {out_of:g} possible")


def with_classes_named(work: ClassWork, decisions: Decisions) -> Decisions:
    """Name this class in each decision by hand that names none, and fits one of its students."""
    used = [each for each in _by_hand(work, decisions) if work.labels_for(each)]
    return decisions._replace(
        students=tuple(
            each._replace(class_name=work.class_name) if each in used else each
            for each in decisions.students
        )
    )


def for_nobody(work: ClassWork, decisions: Decisions) -> Iterator[str]:
    """Yield a sentence for each decision by hand that fits none of the class."""
    for decision in _by_hand(work, decisions):
        if not work.labels_for(decision):
            name = quoted(decision.student)
            yield f"your decision on {name} is not used, since no row has that name"
