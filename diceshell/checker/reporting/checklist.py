"""Runs the requirements over the evidence, and collects their findings into a report."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from diceshell.checker.reporting.cases import Case, CommonGround, HasCases
from diceshell.checker.reporting.report import (
    MET,
    MOST_EXAMPLES,
    NOT_CHECKED,
    NOT_MET,
    ChecklistRow,
    Report,
    TranscriptEvidence,
    in_order,
)
from diceshell.checker.reporting.requirement import Finding, Requirement

NOTHING_SHOWN = "the output shows nothing that puts it to the test"
# The id of each game's requirement that the lines have the shape which the handout gives them.
_WORDING = "wording"
_OTHER_SHAPE = "some of its lines do not have the handout's shape, and may have been misread"
_MOST_LINES = 1_000
_LINES_AROUND = 12


class _Findings:
    """Accumulates the findings that make up one entry of the report.

    It counts them all but stores only a few, so that a huge log does not use much memory.
    """

    def __init__(self) -> None:
        self._times = 0
        self._lines: list[int] = []
        self._is_proved = True
        self._common = CommonGround()
        self._by_topic: dict[str, list[Finding]] = {}

    def add(self, finding: Finding, case: Case) -> None:
        """Record one finding, and where in its game it occurred."""
        self._times += 1
        self._is_proved &= finding.is_proved
        self._common.add(case, finding.right)
        if self._times <= _MOST_LINES:
            self._lines.append(finding.line)
            alike = self._by_topic.setdefault(finding.topic, [])
            if len(alike) < MOST_EXAMPLES:
                alike.append(finding._replace(place=case.place))

    def examples(self) -> list[Finding]:
        """Return a few examples, taking one from each topic before a second from any."""
        firsts = [alike[0] for alike in self._by_topic.values()]
        others = [each for alike in self._by_topic.values() for each in alike[1:]]
        return [*firsts, *others][:MOST_EXAMPLES]

    def entry(self, requirement: str, text_of: Mapping[int, str]) -> Finding:
        """Sum the findings up as one. `text_of` maps line numbers to their text."""
        examples = [
            example._replace(printed=text_of.get(example.line, "")) for example in self.examples()
        ]
        first = examples[0]
        like_it = " like it" if len(self._by_topic) == 1 else ""
        more = f" (and {self._times - 1:,} more{like_it})" if self._times > 1 else ""
        return first._replace(
            message=first.message + more,
            topic="; ".join(sorted(self._by_topic)),
            is_proved=self._is_proved,
            requirement=requirement,
            times=self._times,
            lines=tuple(self._lines),
            examples=tuple(examples),
            common=self._common.sentences() if first.kind == "fault" else (),
        )


def _excerpt(lines: Iterable[tuple[int, str]], quoted: set[int]) -> dict[int, str]:
    """Return the text of the lines near the `quoted` line numbers, keyed by line number.

    If no line is quoted, return the first few lines.
    """
    wanted: set[int] = set()
    for number in quoted or {1}:
        wanted.update(range(number - _LINES_AROUND, number + _LINES_AROUND))
    last = max(wanted)
    text_of = {}
    for number, text in lines:
        if number > last:
            break
        if number in wanted:
            text_of[number] = text
    return text_of


class Checklist:
    """Collects the findings on one log or program, and builds its report.

    Call `check` as often as needed, and then `report`. All the faults of one requirement become a
    single entry. Its notes become one entry for each topic.

    Attributes:
        evidence: Extra details for a teacher, which are set when transcripts are checked.
        has_usual_lines: Whether all the lines so far had the handout's shape. Any other line may
            have been misread, so that no fault is proved.
    """

    def __init__(self, requirements: Iterable[Requirement], points: Mapping[str, float]) -> None:
        self.evidence = TranscriptEvidence()
        self.has_usual_lines = True
        self._points = points
        # A requirement that is worth 0 points is left off the list.
        self._wording = {each.id: each.wording for each in requirements if points.get(each.id, 1)}
        self._passed: set[str] = set()
        self._why_inconclusive: dict[str, str] = {}
        # Each part of the output that could not be checked, and the requirement that said so.
        self._skipped_parts: dict[str, str] = {}
        self._remarks: list[str] = []
        # The key is (kind of finding, requirement id, topic). The topic is "" for a fault.
        self._mistakes: defaultdict[tuple[str, str, str], _Findings] = defaultdict(_Findings)

    def has(self, id: str) -> bool:
        """Whether a requirement is on the list."""
        return id in self._wording

    def check(self, requirements: Sequence[Requirement], evidence: Iterable[object]) -> None:
        """Check every piece of evidence against every one of these requirements."""
        # The wording is checked even if it is worth nothing, for `has_usual_lines`.
        wanted = [each for each in requirements if self.has(each.id) or each.id == _WORDING]
        for piece in evidence:
            for requirement in wanted:
                for finding in requirement.check(piece):
                    if finding.kind == "passed":
                        self._passed.add(requirement.id)
                    else:
                        self._add(requirement.id, finding, piece)

    def remark(self, text: str) -> None:
        """Add a remark about the whole program. Any remark makes the mark need a review."""
        self._remarks.append(text)

    def _add(self, requirement: str, finding: Finding, piece: object) -> None:
        """Record a finding other than a pass. `piece` is the evidence in which it was found."""
        if requirement == _WORDING:
            self.has_usual_lines = False
        if not self.has(requirement):
            return
        if finding.kind == "inconclusive":
            self._why_inconclusive.setdefault(requirement, finding.message)
        elif finding.kind == "skipped part":
            self._skipped_parts.setdefault(finding.message, requirement)
        else:
            key = (finding.kind, requirement, finding.topic if finding.kind == "note" else "")
            case = piece.case_at(finding.line) if isinstance(piece, HasCases) else Case()
            self._mistakes[key].add(finding, case)

    def _row(self, id: str, usual_reason: str) -> ChecklistRow:
        """Return a requirement's row of the checklist.

        A requirement is met only if it passed at least once, and had no fault, note or inconclusive
        finding. If it was not checked and gave no reason, `usual_reason` is used.
        """
        reason = ""
        if any(requirement == id for _, requirement, _ in self._mistakes):
            state = NOT_MET
        elif id in self._passed and id not in self._why_inconclusive:
            state = MET
        else:
            state = NOT_CHECKED
            reason = self._why_not_checked(id) or usual_reason
        return ChecklistRow(id, self._wording[id], state, reason, self._points.get(id, 1))

    def _why_not_checked(self, id: str) -> str | None:
        """Return the reason that a requirement itself gave, if it gave one."""
        if id in self._why_inconclusive:
            return self._why_inconclusive[id]
        for part, requirement in self._skipped_parts.items():
            if requirement == id:
                return f"could not check {part}"
        return None

    def _entries(self, kind: str, text_of: Mapping[int, str]) -> tuple[Finding, ...]:
        """Return the faults or the notes, in the order of their first lines."""
        entries = (
            mistake.entry(requirement, text_of)
            for (of_kind, requirement, _), mistake in self._mistakes.items()
            if of_kind == kind
        )
        if not self.has_usual_lines:
            return in_order(entry._replace(is_proved=False) for entry in entries)
        return in_order(entries)

    def report(
        self,
        path: str,
        game: str | None,
        lines: Iterable[tuple[int, str]],
        usual_reason: str = NOTHING_SHOWN,
    ) -> Report:
        """Build the report from the findings so far.

        Args:
            path: The name of the log or program.
            game: The game that it was checked as, or None for transcripts alone.
            lines: The numbered lines of output, from which the examples are quoted.
            usual_reason: The reason to show for an unchecked requirement that gave none itself.
        """
        quoted = {each.line for mistake in self._mistakes.values() for each in mistake.examples()}
        text_of = _excerpt(lines, quoted)
        faults = self._entries("fault", text_of)
        may_be_misread = [_OTHER_SHAPE] if faults and not self.has_usual_lines else []
        return Report(
            path,
            game,
            faults=faults,
            notes=self._entries("note", text_of),
            checklist=tuple(self._row(id, usual_reason) for id in self._wording),
            skipped_parts=tuple(self._skipped_parts),
            excerpt=tuple(text_of.items()),
            remarks=(*self._remarks, *may_be_misread),
            evidence=self.evidence,
        )
