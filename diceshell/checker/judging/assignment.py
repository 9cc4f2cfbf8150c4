"""Reads and validates an assignment: a teacher's TOML file that says what to check.

It names a game that the checker knows, or transcripts, or both, and may set the points for each
requirement.
"""

import json
import math
import shlex
import sys
import tomllib
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from diceshell.checker import GAMES, MATCHES
from diceshell.checker.judging.by_transcript.checks import (
    requirements_for,
    the_wording_is_the_models,
)
from diceshell.checker.judging.by_transcript.comparing import FACTS
from diceshell.checker.judging.by_transcript.format import (
    Transcript,
    read_transcripts,
    refuse_drafts,
)
from diceshell.checker.judging.exercise import Given
from diceshell.checker.judging.logs import EXERCISES
from diceshell.checker.reporting.report import NOT_CHECKED, ChecklistRow, Report
from diceshell.checker.reporting.requirement import Requirement
from diceshell.checker.running.checks import the_program_builds, the_program_finishes
from diceshell.common.errors import DiceError, cause_of, choose, quoted, unknown_word_error
from diceshell.common.limits import MAX_GOAL, MEBIBYTE
from diceshell.common.numbers import check_count, refuse_quoted_number
from diceshell.common.reading import printable, read_text
from diceshell.yahtzee.hands import Hand, parse_hand

# The grade book has these columns before and after the requirements, so no id may be one of them.
MARK_COLUMNS = ("student", "result", "points", "out_of", "review")
STUDENT_COLUMNS = ("name", "id", "late")

_COMMON_KEYS = ("game", "transcripts", "match", "arguments", "answers", "points", "visibility")
_GAME_KEYS = {"gutsy": ("goal", "stop_at_goal"), "yahtzee": ("hands",)}
_ALL_KEYS = {*_COMMON_KEYS, *_GAME_KEYS["gutsy"], *_GAME_KEYS["yahtzee"]}
_VISIBILITIES = ("visible", "hidden", "after_due_date", "after_published")


class Assignment(NamedTuple):
    """What a program is checked against: a game that the checker knows, transcripts, or both.

    Attributes:
        game: "gutsy" or "yahtzee", or None if there are only transcripts.
        given: The assignment's settings, such as the goal and the points.
        transcripts: The transcripts, keyed by requirement id.
        match: How to compare output with the transcripts, such as "words" or "facts".
        arguments: The command-line arguments to pass to the program.
        visibility: When Gradescope shows the results, or None for Gradescope's default.
        words: The phrases that the teacher's decisions list as right or wrong.
    """

    game: str | None = None
    given: Given = Given()
    transcripts: Mapping[str, Transcript] = {}
    match: str = "words"
    arguments: Sequence[str] = ()
    visibility: str | None = None
    words: Mapping[tuple[str, str], bool] = {}

    def requirements(self) -> list[Requirement]:
        """Return every requirement that a program can be checked against, without duplicates."""
        listed = []
        if self.game:
            exercise = EXERCISES[self.game]
            listed += [the_program_finishes, *exercise.requirements, *exercise.program_requirements]
        listed += [the_program_builds, *requirements_for(self.transcripts)]
        # The wording is checked only if the assignment lists it under [points].
        if the_wording_is_the_models.id in self.given.points:
            listed.append(the_wording_is_the_models)
        by_id = {each.id: each for each in listed}
        return list(by_id.values())

    def marked_ids(self) -> list[str]:
        """Return the ids of the requirements that are worth points.

        Each is worth 1 by default. The exception is `builds` in an assignment with no game, which
        is worth 0 unless the assignment gives it points.
        """
        usual = {} if self.game else {the_program_builds.id: 0}
        points = {**usual, **self.given.points}
        return [each.id for each in self.requirements() if points.get(each.id) != 0]

    def unchecked_rows(self, reason: str) -> list[ChecklistRow]:
        """Return a row for each requirement that earns points, as not checked for this reason."""
        marked = self.marked_ids()
        return [
            ChecklistRow(
                each.id, each.wording, NOT_CHECKED, reason, self.given.points.get(each.id, 1)
            )
            for each in self.requirements()
            if each.id in marked
        ]

    @property
    def worth(self) -> float:
        """The total points available."""
        return sum(self.given.points.get(id, 1) for id in self.marked_ids())

    def as_text(self) -> str:
        """Return all that a mark depends on, without comments, paths or the teacher's phrases.

        Saved decisions hold a checksum of this text, so they lapse if its form is ever changed.
        """
        given = self.given
        transcripts = {
            id: [[[step.faces, step.expected, step.answer] for step in each.steps], each.must_exit]
            for id, each in self.transcripts.items()
        }
        hands = {name: hand.name for name, hand in given.hand_names.items()}
        points = {id: float(worth) for id, worth in given.points.items()}
        settings = [given.risks, given.goal, given.stop_at_goal, hands, given.answers, points]
        parts = [self.game, self.match, self.arguments, transcripts, settings]
        return json.dumps(parts, sort_keys=True)

    def log_as_submission(self, report: Report) -> Report:
        """Extend a log's report so that it is marked out of the same total as a program's.

        The requirements that need a running program are added as "not checked". A report with an
        error is returned unchanged.
        """
        own = {row.id: row for row in report.checklist}
        # Without `--game`, the log itself shows which game it is.
        of_game = self._replace(game=self.game or report.game)
        rows = of_game.unchecked_rows("only a program can show it, and this is a log")
        checklist = tuple(own.get(row.id, row) for row in rows)
        return report if report.error else report._replace(checklist=checklist)


def _table(value: object, name: str, keys: Collection[str] = ()) -> dict[str, Any]:
    """Check that a value is a TOML table, and return it. If given, `keys` are all it may have."""
    if not isinstance(value, dict):
        raise DiceError(f"{name} must be a table, written under the line [{name}]")
    for key in value:
        if keys and key not in keys:
            if key in _ALL_KEYS:
                raise DiceError(f"{key} belongs above the line [{name}]")
            raise unknown_word_error(f"key in {name}", key, keys)
    return value


def _as_list(value: object) -> list[object]:
    """Return a TOML array, or a single value as a list of one."""
    return value if isinstance(value, list) else [value]


def _text(value: object, what: str) -> str:
    """Check that a value is one line of printable text or a whole number, and return a string."""
    if type(value) not in (str, int) or not str(value).isprintable():
        raise DiceError(f"{what} must be text in quotes, on one line")
    return str(value)


def _hand_names(table: dict[str, Any]) -> dict[str, Hand]:
    """Read the `[hands]` table into a map from the assignment's name for a hand to that hand."""
    names = {}
    for word, value in table.items():
        hand = parse_hand(word.replace("_", "-"))
        for name in _as_list(value):
            if not isinstance(name, str) or not any(map(str.isalnum, name)):
                raise DiceError(f'the names of {word} must be text, as in {word} = ["Name"]')
            names[name] = hand
    return names


def _answers(table: dict[str, Any]) -> dict[str, str]:
    """Read the `[answers]` table, which maps words in a question to the answer to type."""
    for words in table:
        if not any(map(str.isalnum, words)):
            raise DiceError(f"the key {quoted(words)} in answers must be words of a question")
        if words in _ALL_KEYS and "_" in words:
            raise DiceError(f"{words} belongs above the line [answers]")
    return {words: _text(value, f"the answer to {quoted(words)}") for words, value in table.items()}


def _arguments(value: object) -> list[str]:
    """Return the words of a command line, given as a list or as one line."""
    if not isinstance(value, str):
        return [_text(each, "each of the arguments") for each in _as_list(value)]
    try:
        return shlex.split(_text(value, "arguments"))
    except ValueError as error:
        raise DiceError(f"cannot split the arguments: {cause_of(error)}") from None


def _points(table: dict[str, Any]) -> dict[str, float]:
    """Check the values in the `[points]` table, and return it."""
    for key, points in table.items():
        refuse_quoted_number(points, f"the points for {key}")
        if type(points) not in (int, float) or not 0 <= points <= sys.float_info.max:
            raise DiceError(f"the points for {key} must be a number from 0 up")
    if math.isinf(sum(map(float, table.values()))):
        raise DiceError("the points are too large to add up")
    return table


def _transcripts(paths: Sequence[Path], game: str | None) -> dict[str, Transcript]:
    """Read the transcripts, keyed by id. An id is the file name without its suffix.

    Each id becomes a column of the grade book, so it must not clash with any other column.
    """
    transcripts = read_transcripts(paths)
    refuse_drafts(transcripts)
    taken = {
        *MARK_COLUMNS,
        *STUDENT_COLUMNS,
        the_wording_is_the_models.id,
        *(each.id for each in Assignment(game).requirements()),
    }
    by_id: dict[str, Transcript] = {}
    for transcript in transcripts:
        id = printable(transcript.path.stem)
        if id in taken or id in by_id:
            raise DiceError(
                f"the transcript {transcript.path} needs another name, "
                f"since the grade book already has a column called {id}"
            )
        by_id[id] = transcript
    return by_id


def _game(document: dict[str, Any], game: str | None) -> str | None:
    """Return the assignment's game, or None, and reject any key that does not apply to it.

    `game` is the value of `--game`, if that was given. The file must not contradict it.
    """
    named = choose("game", document["game"], GAMES) if "game" in document else game
    if game not in (None, named):
        raise DiceError(f"it is for {named}, but --game says {game}")
    if not named and not document.get("transcripts"):
        raise DiceError(
            'it names no game and no transcripts; add game = "gutsy", game = "yahtzee" '
            'or transcripts = ["FOLDER"]'
        )
    if foreign := document.keys() - {*_COMMON_KEYS, *_GAME_KEYS.get(named or "", ())}:
        raise DiceError(
            f"{min(foreign)} does not go with {named or 'transcripts alone'}; leave it out"
        )
    if "match" in document and not document.get("transcripts"):
        raise DiceError("match goes only with transcripts; leave it out")
    return named


def _given(document: dict[str, Any]) -> Given:
    """Read the assignment's settings: the goal, `stop_at_goal`, hand names and extra answers."""
    stop_at_goal = document.get("stop_at_goal", False)
    if not isinstance(stop_at_goal, bool):
        raise DiceError("stop_at_goal must be true or false, without quotes")
    return Given(
        goal=check_count(document["goal"], "goal", 1, MAX_GOAL) if "goal" in document else None,
        stop_at_goal=stop_at_goal,
        hand_names=_hand_names(_table(document.get("hands", {}), "hands")),
        answers=_answers(_table(document.get("answers", {}), "answers")),
    )


def _read(document: dict[str, Any], game: str | None, locate: Callable[[str], Path]) -> Assignment:
    """Validate a parsed TOML document, and build the Assignment.

    `game` is the value of `--game`, and `locate` turns a transcript's name into its path.
    """
    _table(document, "the file", _ALL_KEYS)
    game = _game(document, game)
    names = [
        _text(each, "each of the transcripts") for each in _as_list(document.get("transcripts", []))
    ]
    assignment = Assignment(
        game,
        _given(document),
        _transcripts(list(map(locate, names)), game),
        choose("match", document.get("match", "words"), MATCHES),
        _arguments(document.get("arguments", [])),
    )
    if "visibility" in document:
        visibility = choose("visibility", document["visibility"], _VISIBILITIES)
        assignment = assignment._replace(visibility=visibility)
    ids = [requirement.id for requirement in assignment.requirements()]
    listed = _table(document.get("points", {}), "points")
    wording = the_wording_is_the_models.id
    if assignment.match == FACTS:
        ids.append(wording)
    elif wording in listed:
        raise DiceError(f'{wording} goes only with match = "{FACTS}"')
    points = _points(_table(listed, "points", ids))
    return assignment._replace(given=assignment.given._replace(points=points))


def read_assignment(
    path: Path, game: str | None, allow: Callable[[Path], Path] = Path
) -> Assignment:
    """Read an assignment file, or raise DiceError if it is not valid.

    Args:
        path: The TOML file. The paths of its transcripts are relative to its folder.
        game: The game given with `--game`, or None.
        allow: Is called with each path that the assignment names. It returns the path to use, or
            raises DiceError to forbid it.
    """
    text = read_text(path, MEBIBYTE)
    try:
        return _read(tomllib.loads(text), game, lambda name: allow(path.parent / name))
    except RecursionError:
        raise DiceError(f"cannot use the assignment {path}: it is nested too deeply") from None
    except ValueError as error:
        # ValueError covers DiceError, TOML syntax errors, and numbers too long for Python to read.
        raise DiceError(f"cannot use the assignment {path}: {error}") from None
