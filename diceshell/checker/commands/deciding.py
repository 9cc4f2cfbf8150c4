"""The dialogue of `grade --decide`, in which the teacher settles the marks that are uncertain.

The dialogue shows one look at a time. A look is one screen that needs one decision.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from diceshell.checker.classroom.decisions import (
    RIGHT,
    STANDS,
    Decision,
    Decisions,
    read_decisions,
    save_change,
)
from diceshell.checker.classroom.look_text import look_text, sources_text, whole_text
from diceshell.checker.classroom.looks import Look, PutAside, looks_at
from diceshell.checker.classroom.marks import Mark, marks_of
from diceshell.checker.classroom.rulings import ClassWork
from diceshell.checker.classroom.submission import Submission
from diceshell.checker.reporting.report import Report
from diceshell.common.ending import undisturbed
from diceshell.common.errors import DiceError, join_words, quoted
from diceshell.shell.core.context import Context, Question
from diceshell.shell.core.exceptions import Quit
from diceshell.shell.core.questions import ask

_QUESTION = "decide> "
_YES = "y"
_ANSWERS = (_YES, STANDS, "all", RIGHT, "skip", "each", "more", "source", "say", "undo", "quit")
_HELP = """\
y: as proposed   all: so do all full proposals   right: full marks   or points
skip   more: whole runs   source: the code   say TEXT   each   undo   quit
"""
# For example, `3`, `3.5` or `3,5`.
_POINTS = re.compile(r"[0-9]{1,9}(?:[.,][0-9]{1,2})?")


class _Snapshot(NamedTuple):
    """The teacher's answers up to one point. `undo` goes back to the previous snapshot.

    Attributes:
        decisions: The decisions, which are saved in a file.
        aside: What was skipped or split out of its group, which lasts only for this run.
    """

    decisions: Decisions
    aside: PutAside = PutAside()


class Decider:
    """Takes a teacher through the looks, and saves each decision at once."""

    def __init__(
        self,
        context: Context,
        reports: Sequence[Report],
        work: ClassWork,
        submissions: Mapping[str, Submission],
        path: Path,
        write_marks: Callable[[Sequence[Mark]], None],
    ) -> None:
        """Load any earlier decisions, ready to continue from them.

        Args:
            context: The shell, which asks the questions and prints the looks.
            reports: The checker's report for each student.
            work: What is being marked, which each decision records.
            submissions: Each student's files, by student, for the answer `source`.
            path: The file in which the decisions are kept. It need not exist yet.
            write_marks: Brings the output files up to date, so that no ending leaves them stale.
        """
        self._context = context
        self._reports = reports
        self._work = work
        self._submissions = submissions
        self.path = path
        self._write_marks = write_marks
        self._snapshots = [_Snapshot(read_decisions(path))]

    @property
    def decisions(self) -> Decisions:
        """The decisions so far."""
        return self._snapshots[-1].decisions

    def marks(self) -> list[Mark]:
        """Return the marks under the decisions so far."""
        return marks_of(self._reports, self._work, self.decisions)

    @property
    def _aside(self) -> PutAside:
        return self._snapshots[-1].aside

    def _store(self, decisions: Decisions) -> None:
        """Write other decisions to their file, and the marks that they give to theirs."""
        with undisturbed():
            save_change(self.path, self.decisions, decisions)
            self._write_marks(marks_of(self._reports, self._work, decisions))

    def _save(self, decisions: Decisions) -> None:
        """Save these decisions, and make them the current ones."""
        self._store(decisions)
        self._snapshots.append(_Snapshot(decisions, self._aside))

    def _put_aside(self, aside: PutAside) -> None:
        """Record what has been skipped or split up, without changing any decision."""
        self._snapshots.append(_Snapshot(self.decisions, aside))

    def _undo(self) -> None:
        """Take back the latest answer."""
        if len(self._snapshots) == 1:
            raise DiceError(f"there is nothing to undo; earlier decisions are in {self.path}")
        earlier = self._snapshots[-2].decisions
        if earlier != self.decisions:
            self._store(earlier)
        self._snapshots.pop()

    def _points(self, text: str) -> float:
        """Parse the points that a teacher typed. A decimal comma, as in `3,5`, is accepted."""
        points = float(text.replace(",", "."))
        if points > self._work.out_of:
            raise DiceError(f"the assignment is out of {self._work.out_of:g}; give up to that")
        return int(points) if points.is_integer() else points

    def _decision(self, mark: Mark, word: str, rest: str) -> Decision:
        """Return the decision on a student for an answer such as `right`, `3` or `say TEXT`."""
        if word == "say" and not rest:
            raise DiceError("give the comment, as in say Show the total after each throw.")
        if word == STANDS and mark.points is None:
            raise DiceError(f"no mark is proposed; type {RIGHT}, the points, or skip")
        decision = Decision(
            mark.student,
            say=rest or mark.ruling.decision.say,
            class_name=self._work.class_name,
            files=self._work.files[mark.student],
            assignment=self._work.assignment,
        )
        if word == "say":
            return decision
        if word == RIGHT:
            return decision._replace(mark=RIGHT)
        if word == STANDS:
            return decision._replace(mark=STANDS, points=mark.points, out_of=mark.out_of)
        return decision._replace(mark=self._points(word), out_of=mark.out_of)

    def _decide(self, marks: Sequence[Mark], word: str, rest: str) -> None:
        """Save the same answer, such as `right`, `3` or `say TEXT`, for some students."""
        new = [self._decision(mark, word, rest) for mark in marks]
        self._save(self.decisions.with_decided(new))

    def _let_full_proposals_stand(self, look: Look) -> None:
        """Let every full proposal stand that is neither decided nor skipped."""
        if not look.is_full_proposal:
            raise DiceError("all is for plain proposals of full marks; y lets this one stand")
        looks = looks_at(self._work, self.marks(), self._aside)
        marks = [mark for full in looks if full.is_full_proposal for mark in full.marks]
        self._decide(marks, STANDS, "")
        self._context.out.note(f"Full marks for {', '.join(mark.student for mark in marks)}.")

    def _show_source(self, look: Look, student: str) -> None:
        """Show the code of one of a look's students, by default the first."""
        if student and all(student != mark.student for mark in look.marks):
            raise DiceError(f"{quoted(student)} is not in this look; more lists those who are")
        self._context.out.write(sources_text(self._submissions[student or look.marks[0].student]))

    def _take_answer(self, look: Look, answer: str) -> bool:
        """Carry out one answer, and return whether it is time to show the next look.

        `more` and `source` only print information, so they return False.
        """
        word, _, rest = answer.partition(" ")
        word, rest = word.lower(), rest.strip()
        if word not in _ANSWERS and not _POINTS.fullmatch(answer):
            raise DiceError(f"type {join_words(['the points', *_ANSWERS])}")
        if rest and word not in ("source", "say"):
            raise DiceError(f"{word} stands alone on its line")
        students = {mark.student for mark in look.marks}
        aside = self._aside
        if word == "more":
            self._context.out.write(whole_text(look))
        elif word == "source":
            self._show_source(look, rest)
        elif word == "undo":
            self._undo()
        elif word == "skip":
            self._put_aside(aside._replace(students=aside.students | students))
        elif word == "each":
            self._put_aside(aside._replace(one_by_one=aside.one_by_one | students))
        elif word == "all":
            self._let_full_proposals_stand(look)
        else:
            self._decide(look.marks, STANDS if word == _YES else word, rest)
        return word not in ("more", "source")

    def _ask_about(self, look: Look) -> None:
        """List the possible answers to a look, and ask until it is time for the next look."""
        self._context.out.write(_HELP)
        question = Question(_QUESTION, "one of the answers above", dict.fromkeys(_ANSWERS, ""))
        while not ask(self._context, question, partial(self._take_answer, look)):
            pass

    def run(self) -> None:
        """Show looks until none is left.

        `quit`, Ctrl-C or the end of the input stops early, and leaves the other marks undecided.
        """
        try:
            while True:
                looks = looks_at(self._work, self.marks(), self._aside)
                if not looks:
                    return
                self._context.out.write(look_text(looks[0], len(looks)))
                self._ask_about(looks[0])
        except (Quit, KeyboardInterrupt):
            pass
        except DiceError as error:
            if not isinstance(error.__cause__, EOFError):
                raise
