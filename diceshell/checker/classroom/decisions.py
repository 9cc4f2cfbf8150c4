"""Reads and writes the TOML file that keeps a teacher's decisions between runs of `grade`.

    format = 2

    [words."The user wins."]        # Phrases that students print in place of the model's.
    "Not bad, you won!" = "right"

    [students.amy]                  # A decision that the teacher has written by hand.
    mark = 3.5
    say = "Show the total."

    [[decided]]                     # A decision that `grade --decide` has saved.
    student = "alex"
    mark = "stands"
    points = 3
    out_of = 4
    class = "monday.zip"
    files = "3f2a..."
    assignment = "9b1c..."

`files` and `assignment` are checksums, by which `rulings.py` tells whether a decision still holds.
Several students may have one name, so saving a decision never replaces one about other files.

Format 1 saved its decisions under `[students]`, with `files` but without `points`, `class` or
`assignment`. They are read where they are, and stay there.
"""

import math
import os
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from diceshell.checker.judging.by_transcript.sentences import phrase_of
from diceshell.common.errors import DiceError, choose, quoted, unknown_word_error
from diceshell.common.limits import MEBIBYTE
from diceshell.common.reading import read_text, shown_path
from diceshell.common.writing import Destination, write_file

STANDS = "stands"
RIGHT = "right"
_WRONG = "wrong"
_FORMAT = 2
_LARGEST = 16 * MEBIBYTE
_NEW_FILE = f"""\
# Decisions for diceshell grade. You may edit them; delete one to be asked again.
# A phrase is "{RIGHT}" or "{_WRONG}". A mark is "{RIGHT}" or a number of points.
format = {_FORMAT}

"""
# A decision's keys in the file, in the order of the fields of `Decision`.
_KEYS = ("student", "mark", "points", "out_of", "say", "class", "files", "assignment")
# Only format 1 has this checksum, and nothing depends on it.
_OLD_KEY = "differences"


class Decision(NamedTuple):
    """A teacher's decision about one student.

    Attributes:
        student: The label of the student's row, in any letter case.
        mark: STANDS for the proposed mark, RIGHT for full marks, or a number of points. None means
            that the mark has not been decided, though there may be a comment.
        points: The proposal, if it stands.
        out_of: What the assignment was worth when the points were given.
        say: A comment for the student's report.
        class_name: The download that the student was in, or "" if that is not known.
        files: A checksum of the files that were handed in, or "" for any files.
        assignment: A checksum of the assignment, or "" for any.
    """

    student: str = ""
    mark: str | float | None = None
    points: float | None = None
    out_of: float | None = None
    say: str = ""
    class_name: str = ""
    files: str = ""
    assignment: str = ""

    @property
    def is_by_hand(self) -> bool:
        """Whether the teacher wrote it, for a student and not for particular files."""
        return not self.files

    @property
    def subject(self) -> tuple[str, str, str]:
        """Whose work it is about. A later decision on the same subject replaces it."""
        return self.student, self.class_name, self.files

    @property
    def given(self) -> float | None:
        """The points that it gives, unless it gives full marks or none."""
        if self.mark == STANDS:
            return self.points
        return None if isinstance(self.mark, str) else self.mark


class Decisions(NamedTuple):
    """All the decisions for one assignment.

    Attributes:
        words: Maps (the model's sentence, a student's phrase) to whether the phrase is right.
        students: The decisions under `[students]`.
        decided: The decisions under `[[decided]]`, the oldest first.
    """

    words: Mapping[tuple[str, str], bool] = {}
    students: Sequence[Decision] = ()
    decided: Sequence[Decision] = ()

    def with_decided(self, new: Sequence[Decision]) -> "Decisions":
        """Return a copy with more decisions, each in place of any on the same subject."""
        by_subject = {decision.subject: decision for decision in (*self.decided, *new)}
        return self._replace(decided=tuple(by_subject.values()))


def decisions_file(beside: Path) -> Path:
    """Return the file for the decisions on an assignment: hw1.decisions.toml for hw1.toml."""
    path = beside if beside.name not in ("", "..") else Path(os.path.abspath(beside))
    return path.with_name(f"{path.name if path.is_dir() else path.stem}.decisions.toml")


def _table(value: object, name: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise DiceError(f"{name} must be a table, written under the line [{name}]")
    return value


def _is_points(value: Any) -> bool:
    return type(value) in (int, float) and 0 <= value < 10**100 and math.isfinite(value)


def _decision(table: Mapping[str, Any]) -> Decision:
    """Validate one student's table from the file, and convert it to a Decision."""
    student = quoted(str(table.get("student", "")))
    for key, value in table.items():
        if key not in (*_KEYS, _OLD_KEY):
            raise unknown_word_error(f"key for {student}", key, _KEYS)
        if key == "mark":
            if value not in (STANDS, RIGHT) and not _is_points(value):
                raise DiceError(
                    f'the mark of {student} must be "{RIGHT}", or a number from 0 up without quotes'
                )
        elif key in ("points", "out_of"):
            if not _is_points(value):
                raise DiceError(f"{key} for {student} must be a number from 0 up")
        elif not isinstance(value, str):
            raise DiceError(f"{key} for {student} must be text in quotes")
    if "points" in table and "mark" not in table:
        raise DiceError(f"to give {student} points, write mark = {table['points']}")
    fields = dict(zip(_KEYS, Decision._fields, strict=True))
    return Decision(**{fields[key]: value for key, value in table.items() if key in fields})


def _words(document: Mapping[str, Any]) -> dict[tuple[str, str], bool]:
    """Validate the file's `[words]`, and return whether each phrase is right."""
    words = {
        (outcome, text): choose("decision on a phrase", verdict, (RIGHT, _WRONG)) == RIGHT
        for outcome, phrases in _table(document.get("words", {}), "words").items()
        for text, verdict in _table(phrases, f'words."{outcome}"').items()
    }
    by_phrase = {
        (phrase_of(outcome), phrase_of(text)): is_right
        for (outcome, text), is_right in words.items()
    }
    for (outcome, text), is_right in words.items():
        if by_phrase[phrase_of(outcome), phrase_of(text)] != is_right:
            raise DiceError(f"it calls {quoted(text)} both right and wrong for {quoted(outcome)}")
    return words


def _read(document: dict[str, Any]) -> Decisions:
    """Validate the parsed TOML file, and convert it to Decisions."""
    if document.get("format", _FORMAT) not in (1, _FORMAT):
        raise DiceError(f"its format is not {_FORMAT}; a newer diceshell may have written it")
    keys = ("format", "words", "students", "decided")
    for key in document.keys() - keys:
        raise unknown_word_error("key", key, keys)
    students = [
        _table(table, f'students."{student}"') | {"student": student}
        for student, table in _table(document.get("students", {}), "students").items()
    ]
    decided = document.get("decided", [])
    if not isinstance(decided, list) or not all(
        isinstance(table, dict) and table.get("student") and table.get("files") for table in decided
    ):
        raise DiceError("each [[decided]] needs its student and files; use [students.NAME] instead")
    return Decisions(
        _words(document), tuple(map(_decision, students)), tuple(map(_decision, decided))
    )


def _text_of(path: Path) -> str:
    return read_text(path, _LARGEST) if os.path.lexists(path) else _NEW_FILE


def unusable(path: Path, reason: object) -> DiceError:
    """Build the error for a mistake in a file of decisions."""
    return DiceError(f"cannot use the decisions in {shown_path(path)}: {reason}")


def read_decisions(path: Path) -> Decisions:
    """Read a file of decisions. If there is none yet, nothing is decided."""
    text = _text_of(path)
    try:
        return _read(tomllib.loads(text))
    except (ValueError, RecursionError) as error:
        raise unusable(path, error) from None


def _as_table(decision: Decision) -> dict[str, object]:
    pairs = zip(_KEYS, decision, strict=True)
    return {key: value for key, value in pairs if value not in (None, "")}


def save_change(path: Path, old: Decisions, new: Decisions) -> None:
    """Update the file with only the decisions that differ between `old` and `new`.

    The rest of the file is left alone, so the teacher's comments survive, and so do any edits made
    since it was read. Of a decision under `[students]`, only the class is ever written.
    """
    import tomlkit  # Importing it would slow every `check`.

    saved = read_decisions(path)  # This refuses a file that has been spoilt meanwhile.
    document: Any = tomlkit.parse(_text_of(path))
    if "format" in document:
        document["format"] = _FORMAT
    for decision in set(new.students) - set(old.students):
        if decision.student in document.get("students", {}):
            document["students"][decision.student]["class"] = decision.class_name
    changed = {decision.subject for decision in set(old.decided) ^ set(new.decided)}
    for place, decision in reversed(list(enumerate(saved.decided))):
        if decision.subject in changed:
            del document["decided"][place]
    for decision in new.decided:
        if decision.subject in changed:
            table = tomlkit.item(_as_table(decision)).add(tomlkit.nl())
            document.setdefault("decided", tomlkit.aot()).append(table)
    write_file(Destination(path, force=True), tomlkit.dumps(document).encode())
