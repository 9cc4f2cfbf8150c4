"""Replays shell transcripts, and either reports the differences or updates the file.

Both start the same way: the replay works out what each step's body would have to be to match the
real output. Any body that differs from the file's is then shown as a diff, or written back.

Several files are replayed at once, each in a thread. Only the main thread writes a file, and in the
files' order, so that stopping at any moment leaves no update half done.
"""

import os
import shutil
import tempfile
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event
from typing import NamedTuple, Self

from diceshell.common.errors import DiceError, join_words
from diceshell.common.interrupts import uninterrupted
from diceshell.common.reading import as_file_error, printable, shown_path
from diceshell.transcript.diffs import LEGEND, dropped_prose, hunks, needs_legend
from diceshell.transcript.driver import Driver, start_shell, warm_up
from diceshell.transcript.file import TranscriptFile
from diceshell.transcript.format import CommandStep, files_folder, is_markdown
from diceshell.transcript.pictures import keep_pictures, remove_kept_pictures
from diceshell.transcript.protocol import PROMPT
from diceshell.transcript.results import ReplayResult, result_of
from diceshell.transcript.steps import MissingLine, replay_step

TIMEOUT = 60
"""The default time limit for one command, in seconds."""


class _Replayed(NamedTuple):
    """What the replay of a file's steps found.

    Attributes:
        steps: The steps that finished, with bodies that match the real output.
        missing: The lines beside a `...` that were not found.
        answer_numbers: The line numbers of the answers.
        obstacle: The lines of the error that stopped the replay, or none if every step finished.
    """

    steps: list[CommandStep]
    missing: list[MissingLine]
    answer_numbers: set[int]
    obstacle: list[str]


def _copy_files(source: Path, scratch: Path) -> None:
    """Copy a transcript's input files to `scratch`, making them writable and keeping links."""
    shutil.copytree(
        source, scratch, symlinks=True, copy_function=shutil.copyfile, dirs_exist_ok=True
    )
    for folder, _, _ in os.walk(scratch):
        os.chmod(folder, 0o700)


def _temporary_folder() -> tempfile.TemporaryDirectory[str]:
    """Return a folder that lasts as long as its `with` block."""
    return tempfile.TemporaryDirectory(prefix="diceshell-", ignore_cleanup_errors=True)


def _has_only_spare_blanks(old: list[str], new: list[str]) -> bool:
    """Whether `old` is `new` followed by nothing but blank lines."""
    old = [line.rstrip() for line in old]
    return old[: len(new)] == [line.rstrip() for line in new] and not any(old[len(new) :])


def _replay_steps(
    path: Path, file: TranscriptFile, timeout: float, drawings: Path, abandoned: Event
) -> _Replayed:
    """Replay a file's steps in a fresh shell, which works in a scratch folder.

    Args:
        path: The transcript's file, used to find its input files and to name it in errors.
        file: Its parsed contents.
        timeout: The time limit for each command, in seconds.
        drawings: The folder that receives a copy of each picture drawn.
        abandoned: Stops the replay when it is set.
    """
    steps: list[CommandStep] = []
    missing: list[MissingLine] = []
    answer_numbers: set[int] = set()
    with _temporary_folder() as scratch:
        if files_folder(path).is_dir():
            with as_file_error("copy", files_folder(path)):
                _copy_files(files_folder(path), Path(scratch))
                remove_kept_pictures(files_folder(path), Path(scratch))
        with start_shell(Path(scratch), drawings) as connection:
            driver = Driver(connection, timeout, abandoned)
            for step in file.steps:
                try:
                    replayed = replay_step(driver, step, file.is_fixed)
                except DiceError as error:
                    obstacle = f"{shown_path(path)}:{step.number}: {step.line[:80]}: {error}"
                    return _Replayed(steps, missing, answer_numbers, obstacle.split("\n"))
                steps.append(step._replace(body=replayed.body))
                missing += replayed.missing
                answer_numbers.update(replayed.answer_numbers)
    # Editors add blank lines to the end of a file, so even a fixed format may have spare ones.
    if not is_markdown(path) and _has_only_spare_blanks(file.steps[-1].body, steps[-1].body):
        steps[-1] = file.steps[-1]
    return _Replayed(steps, missing, answer_numbers, [])


def _diff(path: Path, old: list[CommandStep], new: list[CommandStep]) -> list[str]:
    """Return a unified diff of the steps that differ."""
    lines: list[str] = []
    drift = 0  # How many lines the changes so far have added.
    for was, now in zip(old, new, strict=False):
        if was.body != now.body:
            lines += hunks(
                [was.line, *was.body], [now.line, *now.body], was.number, was.number + drift
            )
            drift += len(now.body) - len(was.body)
    name = shown_path(path)
    return [f"--- {name} (expected)", f"+++ {name} (actual)", *lines] if lines else []


def _failure(path: Path, diff: list[str], replayed: _Replayed, *remarks: str) -> ReplayResult:
    """Build the result of a transcript that differs, or that could not be replayed to its end."""
    missing = [f"{shown_path(path)}:{line.number}: {line.message}" for line in replayed.missing]
    legend = [LEGEND] if needs_legend([*diff, *missing]) else []
    return result_of("failed", path, *diff, *missing, *legend, *replayed.obstacle, *remarks)


def _dropped_prose_warnings(path: Path, old: list[CommandStep], new: _Replayed) -> list[str]:
    """Return one warning that lists the dropped lines which may be comments, if there are any.

    Output that has been reworded can look like a comment too, so there may be dozens.
    """
    dropped = [
        was.number + at + 1
        for was, now in zip(old, new.steps, strict=True)
        for at in dropped_prose(was.body, now.body)
    ]
    numbers = [str(number) for number in dropped if number not in new.answer_numbers]
    if not numbers:
        return []
    lines = "line" if len(numbers) == 1 else "lines"
    return [
        f"{shown_path(path)}: warning: dropped {lines} {', '.join(numbers)}, as the diff shows. "
        f"To keep a comment, write it as '{PROMPT}# ...', or between Markdown blocks."
    ]


def _update(
    path: Path, file: TranscriptFile, replayed: _Replayed, diff: list[str], drawings: Path
) -> ReplayResult:
    """Rewrite a transcript if any step has changed, and keep the pictures that it drew.

    Args:
        path: The transcript's path.
        file: Its contents before the update.
        replayed: What its replay found.
        diff: How that differs from the file.
        drawings: The folder with a copy of each picture drawn.
    """
    name = shown_path(path)
    remarks: list[str] = []
    if diff:
        remarks += _dropped_prose_warnings(path, file.steps, replayed)
        if note := file.update(replayed.steps):
            remarks.append(f"{name}: note: {note}")
    # Keep the pictures last, so that none is saved if the transcript cannot be rewritten.
    remarks += [f"{name}: {remark}" for remark in keep_pictures(drawings, files_folder(path))]
    legend = [LEGEND] if needs_legend(diff) else []
    result = result_of("updated" if diff else "passed", path, *diff, *legend, *remarks)
    return result._replace(warnings=tuple(map(printable, remarks)))


def _conclude(
    path: Path, file: TranscriptFile, replayed: _Replayed, update: bool, drawings: Path
) -> ReplayResult:
    """Turn what a replay found into its result, and update the file if asked to.

    Args:
        path: The transcript's path.
        file: Its parsed contents.
        replayed: What its replay found.
        update: Whether to rewrite the expected output and keep the pictures.
        drawings: The folder with a copy of each picture drawn.
    """
    diff = _diff(path, file.steps, replayed.steps)
    differs = bool(diff or replayed.missing)
    if replayed.obstacle or (differs and not update):
        return _failure(path, diff, replayed)
    if not update:
        return result_of("passed", path)
    if differs and file.is_fixed:
        return _failure(path, diff, replayed, "It says update: never, so it was left alone.")
    if lost := [str(line.number) for line in replayed.missing if not line.can_be_mended]:
        advice = f"Correct or delete line {join_words(lost, 'and')} yourself."
        refusal = "An update never checks less, so the file was left alone."
        return _failure(path, diff, replayed, f"{refusal} {advice}")
    with uninterrupted():
        return _update(path, file, replayed, diff, drawings)


def _why_nothing_runs(file: TranscriptFile) -> str:
    """Return why a file has nothing to replay, or "" if it has a command."""
    if any(step.command and not step.command.startswith("#") for step in file.steps):
        return ""
    if any(line.startswith(("rig>", "type>")) for line in file.plain):
        return "it is another program's transcript; add --program"
    return f"no command: no line has one after '{PROMPT}'"


def _with_warnings(result: ReplayResult, file: TranscriptFile) -> ReplayResult:
    """Add a warning to a result for each part of its file that looks like a command."""
    warnings = file.unrun_warnings()
    report = result.report + "".join(f"{warning}\n" for warning in warnings)
    return result._replace(report=report, warnings=result.warnings + warnings)


class _Replay:
    """The replay of one file. `run` may be called in any thread, and then `result` in the main."""

    def __init__(self, path: Path, timeout: float, drawings: Path) -> None:
        """`drawings` names a new folder, which receives a copy of each picture drawn."""
        self.path = path
        self._timeout = timeout
        self._drawings = drawings
        self._file: TranscriptFile | None = None
        self._replayed: _Replayed | None = None
        self._error = ""

    def run(self, abandoned: Event) -> Self:
        """Read the file and replay it, unless `abandoned` is set meanwhile. Change nothing."""
        try:
            if self.path.is_dir():
                raise DiceError("no transcript is under this folder")
            # The first file takes a tenth of a second to read, and the shell can load meanwhile.
            warm_up()
            self._file = TranscriptFile(self.path)
            if reason := _why_nothing_runs(self._file):
                raise DiceError(reason)
            self._drawings.mkdir()
            self._replayed = _replay_steps(
                self.path, self._file, self._timeout, self._drawings, abandoned
            )
        except DiceError as error:
            self._error = str(error)
        return self

    def result(self, update: bool) -> ReplayResult:
        """Return the result. With `update`, rewrite the file and keep its pictures."""
        path, file = self.path, self._file
        if file is None or self._replayed is None:
            failure = result_of("failed", path, self._error)
            return _with_warnings(failure, file) if file else failure
        try:
            result = _conclude(path, file, self._replayed, update, self._drawings)
            # An update may have changed the warnings' line numbers.
            is_updated = result.outcome == "updated"
            return _with_warnings(result, TranscriptFile(path) if is_updated else file)
        except DiceError as error:
            return result_of("failed", path, str(error))


def replay_file(path: Path, timeout: float = TIMEOUT, update: bool = False) -> ReplayResult:
    """Replay one transcript in a fresh shell. With `update`, rewrite it and keep its pictures."""
    with _temporary_folder() as folder:
        return _Replay(path, timeout, Path(folder, "drawings")).run(Event()).result(update)


def replay_files(
    paths: Sequence[Path], timeout: float, update: bool, jobs: int
) -> Generator[ReplayResult, None, None]:
    """Do as `replay_file` does for each path, `jobs` at a time, and yield the results in order.

    Closing the generator stops the replays that are under way.
    """
    abandoned = Event()
    updated = set()
    with _temporary_folder() as folder, ThreadPoolExecutor(jobs) as pool:
        replays = (_Replay(path, timeout, Path(folder, str(at))) for at, path in enumerate(paths))
        try:
            for replay in pool.map(lambda each: each.run(abandoned), replays):
                # A file that is named twice may have been rewritten since this replay read it.
                if replay.path.resolve() in updated:
                    result = replay_file(replay.path, timeout, update)
                else:
                    result = replay.result(update)
                if result.outcome == "updated":
                    updated.add(replay.path.resolve())
                yield result
        finally:
            abandoned.set()
            pool.shutdown(cancel_futures=True)
