"""The dialogue of `grade --decide`, in which the teacher settles the marks that are uncertain.

The dialogue shows one look at a time. A look is one screen that needs one decision, and there are
two kinds. A `WordsLook` lists the phrases that students printed for one outcome, for the teacher to
accept or reject. A `GroupLook` shows students whose programs differ from what is expected in the
same way, for the teacher to mark together.
"""

import re
from collections.abc import Mapping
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
from diceshell.checker.classroom.looks import GroupLook, Look, PutAside, WordsLook, looks_at
from diceshell.checker.classroom.marks import Mark, Marker
from diceshell.checker.classroom.submission import Submission
from diceshell.common.errors import DiceError, join_words, quoted
from diceshell.common.numbers import parse_count
from diceshell.shell.core.context import Context, Question
from diceshell.shell.core.exceptions import Quit
from diceshell.shell.core.questions import ask

_QUESTION = "decide> "
_FOR_WORDS = (RIGHT, "strike", STANDS, "skip", "more", "undo", "quit")
_FOR_GROUP = (STANDS, RIGHT, "skip", "each", "more", "source", "say", "undo", "quit")
_WORDS_HELP = """
right: accept all   strike 2 5: those are wrong, and the others right
stands: as proposed   skip   more: who printed them   undo   quit
"""
_GROUP_HELP = """
stands: as proposed   right: full marks   a number: those points   skip   undo
each: one by one   more: whole runs   source: the code   say TEXT   quit
"""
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
        marker: Marker,
        submissions: Mapping[str, Submission],
        path: Path,
    ) -> None:
        """Load any earlier decisions, ready to continue from them.

        Args:
            context: The shell, which asks the questions and prints the looks.
            marker: Works out the class's marks from its reports and the decisions.
            submissions: Each student's files, by student, for the answer `source`.
            path: The file in which the decisions are kept. It need not exist yet.
        """
        self._context = context
        self._marker = marker
        self._submissions = submissions
        self.path = path
        self._snapshots = [_Snapshot(read_decisions(path))]

    @property
    def decisions(self) -> Decisions:
        """The decisions so far."""
        return self._snapshots[-1].decisions

    def marks(self) -> list[Mark]:
        """Return the marks under the decisions so far."""
        return self._marker.marks(self.decisions)

    @property
    def _aside(self) -> PutAside:
        return self._snapshots[-1].aside

    def _save(self, decisions: Decisions) -> None:
        """Write these decisions to the file, and make them the current ones."""
        save_change(self.path, self.decisions, decisions)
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
            save_change(self.path, self.decisions, earlier)
        self._snapshots.pop()

    def _answer_words(self, look: WordsLook, word: str, rest: str) -> None:
        """Apply an answer to a look at phrases: accept them, reject some, or skip them.

        `word` is the answer's first word, and `rest` is what follows. `strike 2 5` rejects the
        second and fifth phrases, and accepts the others.
        """
        if word == "skip":
            keys = {use.phrase.key for use in look.uses}
            self._put_aside(self._aside._replace(phrases=self._aside.phrases | keys))
            return
        numbers = rest.replace(",", " ").split()
        if word == "strike" and not numbers:
            raise DiceError("give the numbers of the wrong phrases, as in strike 1")
        struck = {parse_count(each, "a phrase's number", 1, len(look.uses)) for each in numbers}
        words = dict(self.decisions.words)
        for number, use in enumerate(look.uses, 1):
            is_accepted = use.seems_right if word == STANDS else number not in struck
            words[use.phrase.outcome, use.phrase.text] = is_accepted
        self._save(self.decisions._replace(words=words))

    def _points(self, text: str) -> float:
        """Parse the points that a teacher typed. A decimal comma, as in `3,5`, is accepted."""
        points = float(text.replace(",", "."))
        if points > self._marker.out_of:
            raise DiceError(f"the assignment is out of {self._marker.out_of:g}; give up to that")
        return int(points) if points.is_integer() else points

    def _decision(self, mark: Mark, word: str, rest: str) -> Decision:
        """Return a student's decision, updated by an answer such as `right`, `3` or `say TEXT`."""
        if word == "say" and not rest:
            raise DiceError("give the comment, as in say Show the total after each throw.")
        if word == STANDS and mark.points is None:
            raise DiceError(f"no mark is proposed; type {RIGHT}, the points, or skip")
        if word == "say":
            return mark.decision._replace(say=rest)
        if word in (STANDS, RIGHT):
            return mark.decision._replace(mark=word)
        return mark.decision._replace(mark=self._points(word), out_of=mark.out_of)

    def _answer_group(self, look: GroupLook, word: str, rest: str) -> None:
        """Apply an answer to a group of students: skip it, split it up, or save a decision."""
        students = {mark.student for mark in look.marks}
        aside = self._aside
        if word == "skip":
            self._put_aside(aside._replace(students=aside.students | students))
        elif word == "each":
            self._put_aside(aside._replace(one_by_one=aside.one_by_one | students))
        else:
            new = {
                mark.student: self._marker.tied_to(mark, self._decision(mark, word, rest))
                for mark in look.marks
            }
            self._save(self.decisions._replace(students={**self.decisions.students, **new}))

    def _show_source(self, look: GroupLook, student: str) -> None:
        """Show the code of one of a look's students, by default the first."""
        if student and all(student != mark.student for mark in look.marks):
            raise DiceError(f"{quoted(student)} is not in this group; more lists those who are")
        self._context.out.write(sources_text(self._submissions[student or look.marks[0].student]))

    def _take_answer(self, look: Look, answer: str) -> bool:
        """Carry out one answer, and return whether it is time to show the next look.

        `more` and `source` only print information, so they return False.
        """
        word, _, rest = answer.partition(" ")
        word, rest = word.lower(), rest.strip()
        choices = _FOR_WORDS if isinstance(look, WordsLook) else _FOR_GROUP
        is_points = isinstance(look, GroupLook) and _POINTS.fullmatch(answer)
        if word not in choices and not is_points:
            number = [] if isinstance(look, WordsLook) else ["the points"]
            raise DiceError(f"type {join_words([*number, *choices])}")
        if rest and word not in ("strike", "source", "say"):
            raise DiceError(f"{word} stands alone on its line")
        if word == "more":
            self._context.out.write(whole_text(look))
        elif word == "undo":
            self._undo()
        elif isinstance(look, WordsLook):
            self._answer_words(look, word, rest)
        elif word == "source":
            self._show_source(look, rest)
        else:
            self._answer_group(look, word, rest)
        return word not in ("more", "source")

    def _ask_about(self, look: Look) -> None:
        """List the possible answers to a look, and ask until it is time for the next look."""
        is_words = isinstance(look, WordsLook)
        self._context.out.write((_WORDS_HELP if is_words else _GROUP_HELP).lstrip())
        choices = _FOR_WORDS if is_words else _FOR_GROUP
        question = Question(_QUESTION, "one of the answers listed", dict.fromkeys(choices, ""))
        while not ask(self._context, question, partial(self._take_answer, look)):
            pass

    def run(self) -> None:
        """Show looks until none is left.

        `quit`, Ctrl-C or the end of the input stops early, and leaves the other marks undecided.
        """
        try:
            while True:
                marks = self.marks()
                looks = looks_at(self._marker, marks, self._aside)
                if not looks:
                    return
                self._context.out.write(look_text(looks[0], marks, len(looks)))
                self._ask_about(looks[0])
        except (Quit, KeyboardInterrupt):
            pass
        except DiceError as error:
            if not isinstance(error.__cause__, EOFError):
                raise
