"""Opens a log, tells which game it shows, and has it judged."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, suppress
from itertools import islice
from pathlib import Path

from diceshell.checker import gutsy, yahtzee
from diceshell.checker.checklist import Checklist
from diceshell.checker.exercise import Exercise, Given, Log
from diceshell.checker.lines import cleaned
from diceshell.checker.report import Report
from diceshell.checker.requirement import NotUnderstood, OtherGame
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
    """Return the exercise that the first telling line belongs to."""
    for _, text in lines:
        for exercise in EXERCISES.values():
            if exercise.recognises(" ".join(text.split())):
                return exercise
    return None


def _looks_binary(log: Log) -> bool:
    """Whether a log starts as pictures and Word files do, with what no program would print."""
    lines = list(islice(log(), _LINES_TO_TELL_BINARY))
    start = "".join(text for _, text in lines)
    return start.count("\ufffd") > len(start) / 20 and not _exercise_of(lines)


def _judge_as(exercise: Exercise, name: str, log: Log, given: Given) -> Report:
    checklist = Checklist(exercise.requirements, given.points)
    checklist.check(exercise.requirements, exercise.evidence(log, given))
    return checklist.report(name, exercise.name, log())


def judge_log(name: str, log: Log, game: str | None, given: Given) -> Report:
    """Judge a log as this game, or as the first game that it can be read as."""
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
    """Copy what can be read only once, such as a pipe, to a file that lasts as long as `stack`."""
    copy = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="diceshell-")), "log")
    stream = standard_input() if path is None else open_bytes(path)
    with stream, as_file_error("read", path or "standard input"), copy.open("wb") as file:
        shutil.copyfileobj(stream, file)
    return copy


def check_log(path: Path | None, game: str | None, given: Given) -> Report:
    """Check a file, or with None standard input."""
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
