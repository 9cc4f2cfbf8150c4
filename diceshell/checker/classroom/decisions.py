"""Reads and writes the TOML file that keeps a teacher's decisions between runs of `grade`.

A decision is either about *words* or about a student. Under `words`, each table is an outcome as
the model solution prints it, and each key is a phrase that some student printed instead:

    format = 1

    [words."The user wins."]
    "Not bad, you won!" = "right"
    "The computer won!" = "wrong"

    [students.amy]
    mark = 3.5              # or "stands", or "right"
    say = "Show the total."
    files = "3f2a..."
    differences = "9b1c..."

`files` and `differences` are checksums. If either stops matching, the decision *lapses*: it is
ignored, because it was made about different work.
"""

import math
import os
import tomllib
from collections.abc import Mapping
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
_FORMAT = 1
_LARGEST = 16 * MEBIBYTE
_NEW_FILE = f"""\
# Decisions for diceshell grade. You may edit them; delete one to be asked again.
# A phrase is "{RIGHT}" or "{_WRONG}". A mark is "{STANDS}", "{RIGHT}" or a number of points.
format = {_FORMAT}
"""


class Decision(NamedTuple):
    """A teacher's decision about one student. The fields are the keys in the file.

    Attributes:
        mark: STANDS to keep the proposed mark, RIGHT for full marks, or a number of points. None
            means that the mark has not been decided, though there may be a comment.
        out_of: What the assignment was worth when the points were given.
        say: A comment for the student's report.
        files: A checksum of the files that were handed in. If "", the decision holds for any files.
        differences: A checksum of how the program differed from what was expected. If "", the
            decision holds for any differences.
    """

    mark: str | float | None = None
    out_of: float | None = None
    say: str = ""
    files: str = ""
    differences: str = ""


class Decisions(NamedTuple):
    """All the decisions for one assignment.

    Attributes:
        words: Maps (the model's outcome, a student's phrase) to whether the phrase is accepted.
        students: Each student's decision, keyed by the label of their row.
    """

    words: Mapping[tuple[str, str], bool] = {}
    students: Mapping[str, Decision] = {}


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


def _decision(student: str, table: dict[str, Any]) -> Decision:
    """Validate one student's table from the file, and convert it to a Decision."""
    for key, value in table.items():
        if key not in Decision._fields:
            raise unknown_word_error(f"key for {quoted(student)}", key, Decision._fields)
        if key == "mark" and not (value in (STANDS, RIGHT) or _is_points(value)):
            raise DiceError(
                f'the mark of {quoted(student)} must be "{STANDS}", "{RIGHT}", or a number from 0 '
                "up without quotes"
            )
        if key == "out_of" and not _is_points(value):
            raise DiceError(f"out_of for {quoted(student)} must be a number from 0 up")
        if key not in ("mark", "out_of") and not isinstance(value, str):
            raise DiceError(f"{key} for {quoted(student)} must be text in quotes")
    return Decision(**table)


def _read(document: dict[str, Any]) -> Decisions:
    """Validate the parsed TOML file, and convert it to Decisions."""
    if document.get("format", _FORMAT) != _FORMAT:
        raise DiceError(f"its format is not {_FORMAT}; a newer diceshell may have written it")
    for key in document.keys() - {"format", "words", "students"}:
        raise unknown_word_error("key", key, ("format", "words", "students"))
    words = {
        (outcome, text): choose("decision on a phrase", verdict, (RIGHT, _WRONG)) == RIGHT
        for outcome, phrases in _table(document.get("words", {}), "words").items()
        for text, verdict in _table(phrases, f'words."{outcome}"').items()
    }
    decisions = Decisions(
        words,
        {
            student: _decision(student, _table(table, f'students."{student}"'))
            for student, table in _table(document.get("students", {}), "students").items()
        },
    )
    by_phrase = {
        (phrase_of(outcome), phrase_of(text)): is_accepted
        for (outcome, text), is_accepted in words.items()
    }
    for (outcome, text), is_accepted in words.items():
        if by_phrase[phrase_of(outcome), phrase_of(text)] != is_accepted:
            raise DiceError(f"it calls {quoted(text)} both right and wrong for {quoted(outcome)}")
    return decisions


def _text_of(path: Path) -> str:
    return read_text(path, _LARGEST) if os.path.lexists(path) else _NEW_FILE


def read_decisions(path: Path) -> Decisions:
    """Read a file of decisions. If there is none yet, nothing is decided."""
    text = _text_of(path)
    try:
        return _read(tomllib.loads(text))
    except (ValueError, RecursionError) as error:
        raise DiceError(f"cannot use the decisions in {shown_path(path)}: {error}") from None


def save_change(path: Path, old: Decisions, new: Decisions) -> None:
    """Update the file with only the decisions that differ between `old` and `new`.

    The rest of the file is left alone, so the teacher's comments survive, and so do any edits made
    since it was read.
    """
    import tomlkit  # Importing it would slow every `check`.

    read_decisions(path)  # This refuses a file that has been spoilt meanwhile.
    document: Any = tomlkit.parse(_text_of(path))
    for student in {**old.students, **new.students}:
        decision = new.students.get(student)
        if decision != old.students.get(student):
            students = document.setdefault("students", tomlkit.table(is_super_table=True))
            if decision is None:
                students.pop(student, None)
            else:
                fields = decision._asdict().items()
                students[student] = {key: value for key, value in fields if value not in (None, "")}
    write_file(Destination(path, force=True), tomlkit.dumps(document).encode())
