"""Replays shell transcripts, and either reports the differences or updates the file.

Both start the same way: the replay works out what each step's body would have to be to match the
real output. Any body that differs from the file's is then shown as a diff, or written back.
"""

import os
import shutil
import tempfile
from pathlib import Path
from typing import NamedTuple

from diceshell.common.errors import DiceError, join_words
from diceshell.common.reading import as_file_error, printable, shown_path
from diceshell.transcript.diffs import LEGEND, dropped_prose, hunks, needs_legend
from diceshell.transcript.driver import Driver, start_shell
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


def _replay_steps(path: Path, file: TranscriptFile, timeout: float, drawings: Path) -> _Replayed:
    """Replay a file's steps in a fresh shell, which works in a scratch folder.

    Args:
        path: The transcript's file, used to find its input files and to name it in errors.
        file: Its parsed contents.
        timeout: The time limit for each command, in seconds.
        drawings: The folder that receives a copy of each picture drawn.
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
            driver = Driver(connection, timeout)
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


def _update(path: Path, file: TranscriptFile, replayed: _Replayed, drawings: Path) -> ReplayResult:
    """Rewrite a transcript if any step has changed, and keep the pictures that it drew.

    Args:
        path: The transcript's path.
        file: Its contents before the update.
        replayed: What its replay found.
        drawings: The folder with a copy of each picture drawn.
    """
    name = shown_path(path)
    diff = _diff(path, file.steps, replayed.steps)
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


def _replay(
    path: Path, file: TranscriptFile, timeout: float, update: bool, drawings: Path
) -> ReplayResult:
    """Replay a transcript that has already been read, and update its file if asked to.

    Args:
        path: The transcript's path.
        file: Its parsed contents.
        timeout: The time limit for each command, in seconds.
        update: Whether to rewrite the expected output and keep the pictures.
        drawings: An empty folder that receives a copy of each picture drawn.
    """
    if not any(step.command and not step.command.startswith("#") for step in file.steps):
        if any(line.startswith(("rig>", "type>")) for line in file.plain):
            return result_of("failed", path, "it is another program's transcript; add --program")
        return result_of("failed", path, f"no command: no line has one after '{PROMPT}'")
    replayed = _replay_steps(path, file, timeout, drawings)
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
    return _update(path, file, replayed, drawings)


def replay_file(path: Path, timeout: float = TIMEOUT, update: bool = False) -> ReplayResult:
    """Replay one transcript in a fresh shell. With `update`, rewrite it and keep its pictures."""
    if path.is_dir():
        return result_of("failed", path, "no transcript is under this folder")
    try:
        file = TranscriptFile(path)
        with _temporary_folder() as drawings:
            result = _replay(path, file, timeout, update, Path(drawings))
        if result.outcome == "updated":
            # Read the file again, because the update may have changed the warnings' line numbers.
            file = TranscriptFile(path)
    except DiceError as error:
        return result_of("failed", path, str(error))
    warnings = file.unrun_warnings()
    report = result.report + "".join(f"{warning}\n" for warning in warnings)
    return result._replace(report=report, warnings=result.warnings + warnings)
