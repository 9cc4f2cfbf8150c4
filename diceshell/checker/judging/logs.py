"""Checks a log, which is a saved copy of a program's output, after detecting its game."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, suppress
from itertools import islice
from pathlib import Path

from diceshell.checker.judging import gutsy, yahtzee
from diceshell.checker.judging.exercise import Exercise, Given, Log
from diceshell.checker.reporting.checklist import Checklist
from diceshell.checker.reporting.report import Report
from diceshell.checker.reporting.requirement import NotUnderstood, OtherGame
from diceshell.checker.running.lines import cleaned
from diceshell.common.errors import FileError
from diceshell.common.reading import (
    as_file_error,
    open_bytes,
    printable,
    shown_path,
    standard_input,
    stream_lines,
)

EXERCISES = {exercise.name: exercise for exercise in (gutsy.EXERCISE, yahtzee.EXERCISE)}
_LINES_TO_TELL_BINARY = 100


def _exercise_of(lines: Iterable[tuple[int, str]]) -> Exercise | None:
    """Return the exercise of the first line that any game recognises, or None."""
    for _, text in lines:
        for exercise in EXERCISES.values():
            if exercise.recognises(" ".join(text.split())):
                return exercise
    return None


def _looks_binary(log: Log) -> bool:
    """Whether a log seems to be a binary file, such as a picture or a Word document.

    It does if over 5% of its start could not be decoded, and no game recognises a line there.
    """
    lines = list(islice(log(), _LINES_TO_TELL_BINARY))
    start = "".join(text for _, text in lines)
    return start.count("\ufffd") > len(start) / 20 and not _exercise_of(lines)


def _judge_as(exercise: Exercise, name: str, log: Log, given: Given) -> Report:
    """Check a log as one particular game. Raise OtherGame if it is not that game's output.

    Args:
        exercise: The game's parser and requirements.
        name: What to call the log in the report.
        log: Yields the log's numbered lines.
        given: What is known in advance, such as the goal and the points.
    """
    checklist = Checklist(exercise.requirements, given.points)
    checklist.check(exercise.requirements, exercise.evidence(log, given))
    return checklist.report(name, exercise.name, log())


def judge_log(name: str, log: Log, game: str | None, given: Given) -> Report:
    """Check a log against a game's requirements, and return the report.

    Args:
        name: What to call the log in the report.
        log: Yields the log's numbered lines.
        game: The game to check it as. With None, the first game that can parse it is used.
        given: What is known in advance, such as the goal and the points.

    Raises:
        NotUnderstood: The log is not text, or cannot be read as the output of a game.
    """
    if _looks_binary(log):
        raise NotUnderstood(
            "no game recognised: it is not text; name the source file, or a .txt file of the output"
        )
    if game:
        return _judge_as(EXERCISES[game], name, log, given)
    # A stray line can mislead the detection, so it only decides which game is tried first.
    likeliest = _exercise_of(log())
    for exercise in sorted(EXERCISES.values(), key=lambda each: each is not likeliest):
        with suppress(OtherGame):
            return _judge_as(exercise, name, log, given)
    raise NotUnderstood(
        "no game recognised: there is no Gutsy turn and no Yahtzee roll with its hand"
    )


def _copy_to_file(path: Path | None, stack: ExitStack) -> Path:
    """Copy a pipe, or standard input if `path` is None, to a temporary file, and return its path.

    A log is read several times, but a pipe can be read only once. Closing `stack` deletes the file.
    """
    copy = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="diceshell-")), "log")
    stream = standard_input() if path is None else open_bytes(path)
    with stream, as_file_error("read", path or "standard input"), copy.open("wb") as file:
        shutil.copyfileobj(stream, file)
    return copy


def check_log(path: Path | None, game: str | None, given: Given) -> Report:
    """Check a log file, or standard input if `path` is None.

    A log that cannot be read or understood gives a report with its `error` set.
    """
    name = "-" if path is None else printable(shown_path(path))
    try:
        with ExitStack() as stack:
            with as_file_error("read", name):
                source = _copy_to_file(path, stack) if path is None or path.is_fifo() else path

            def log() -> Iterator[tuple[int, str]]:
                stream = stack.enter_context(open_bytes(source))
                return cleaned(stack.enter_context(closing(stream_lines(stream, name, "replace"))))

            return judge_log(name, log, game, given)
    except (FileError, NotUnderstood) as error:
        return Report(name, error=str(error))
