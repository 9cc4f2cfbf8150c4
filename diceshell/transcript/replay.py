"""Replays shell transcripts, and either reports the differences or updates the file.

Both start the same way: the replay works out what each step's body would have to be to match the
real output. Any body that differs from the file's is then shown as a diff, or written back.
"""

import os
import shutil
import tempfile
from contextlib import suppress
from itertools import islice
from pathlib import Path

from diceshell.common.errors import DiceError
from diceshell.common.reading import as_file_error, printable, shown_path
from diceshell.transcript.driver import Driver, ShellOutput, start_shell
from diceshell.transcript.file import TranscriptFile
from diceshell.transcript.format import (
    MARKDOWN_SUFFIXES,
    NEARLY_A_PROMPT,
    CommandStep,
    as_expected,
    files_folder,
    misprinted_prompt,
    transcripts_under,
)
from diceshell.transcript.matching import dropped_prose, hunks, line_matches, matches
from diceshell.transcript.pictures import keep_pictures, remove_kept_pictures
from diceshell.transcript.protocol import PROMPT
from diceshell.transcript.results import ReplayResult, result_of
from diceshell.transcript.updating import WouldCheckLess, updated

TIMEOUT = 60
"""The default time limit for one command, in seconds."""


def find_transcripts(path: Path) -> list[Path]:
    """Return the transcripts to replay for a file or a folder.

    A folder with no transcripts is returned itself, so that `replay_file` reports it as a failure.
    """
    with as_file_error("read", path):
        path.stat()
    return transcripts_under(path) or [path]


def markdown_transcripts_under(folder: Path) -> list[Path]:
    """Return the Markdown transcripts under a folder, which a replay of the folder would skip."""
    found = []
    for path in transcripts_under(folder, MARKDOWN_SUFFIXES):
        with suppress(DiceError):
            if path.is_file() and TranscriptFile(path).steps:
                found.append(path)
    return found


def _answer_at(body: list[str], start: int, reply: ShellOutput, question: str) -> int | None:
    """Return the index of the line in `body` that answers the shell's question, or None.

    That line starts with the question, but a line of ordinary output may do so too. So this prefers
    the first candidate whose preceding lines match the output. Failing that, it skips as many
    candidates as the output has such lines.

    Args:
        body: The lines that follow the command in the transcript.
        start: The index in `body` at which the output in `reply` should begin.
        reply: What the shell printed before it asked.
        question: The text of the question.
    """
    asked = (at for at in range(start, len(body)) if body[at].startswith(question))
    lookalikes = sum(line.startswith(question) for line in reply.lines)
    candidates = list(islice(asked, lookalikes + 1))
    for at in candidates:
        if matches(body[start:at], reply.lines):
            return at
    return candidates[-1] if candidates else None


def _refuse_misprinted_prompts(step: CommandStep, printed: list[str]) -> None:
    """Raise DiceError if an expected line looks like a command and the shell did not print it."""
    for number, expected in enumerate(step.body, step.number + 1):
        if not NEARLY_A_PROMPT.match(expected):
            continue
        if not any(line_matches(expected.rstrip(), line.rstrip()) for line in printed):
            raise misprinted_prompt(number)


def _as_printed(expected: list[str], printed: list[str], update: bool) -> list[str]:
    """Return the expected lines, rewritten to match the printed lines.

    If that would lose a check, an update raises WouldCheckLess. A plain replay needs the result
    only for its diff, so it gets the whole output instead.
    """
    try:
        return updated(expected, printed)
    except WouldCheckLess:
        if update:
            raise
        return list(map(as_expected, printed))


def _replay_step(driver: Driver, step: CommandStep, update: bool) -> list[str]:
    """Type a step's command and answers, and return the body that would match the output."""
    body: list[str] = []
    start = 0  # Where the latest reply should begin in the step's body.
    reply = driver.enter(step.command)
    printed = list(reply.lines)
    while reply.question is not None:
        question = reply.question.rstrip()
        at = _answer_at(step.body, start, reply, question)
        if at is None:
            said = f"after '{reply.lines[-1]}' " if reply.lines else ""
            raise DiceError(f"{said}the shell asks '{question}', but no line answers that")
        body += [*_as_printed(step.body[start:at], reply.lines, update), step.body[at]]
        answer = step.body[at].removeprefix(question).strip()
        reply = driver.enter(answer)
        printed += reply.lines
        start = at + 1
    _refuse_misprinted_prompts(step, printed)
    return body + _as_printed(step.body[start:], reply.lines, update)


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


def _replay_steps(
    path: Path, steps: list[CommandStep], timeout: float, update: bool, drawings: Path
) -> tuple[list[CommandStep], str]:
    """Replay the steps in a fresh shell, which works in a scratch folder.

    Args:
        path: The transcript's file, used to find its input files and to name it in errors.
        steps: The steps to replay.
        timeout: The time limit for each command, in seconds.
        update: Whether the result will be saved, in which case it must not lose any check.
        drawings: The folder that receives a copy of each picture drawn.

    Returns:
        The steps that finished, with bodies that match the real output, and the error message that
        stopped the replay, or "" if every step finished.
    """
    replayed: list[CommandStep] = []
    with _temporary_folder() as scratch:
        if files_folder(path).is_dir():
            with as_file_error("copy", files_folder(path)):
                _copy_files(files_folder(path), Path(scratch))
                remove_kept_pictures(files_folder(path), Path(scratch))
        with start_shell(Path(scratch), drawings) as connection:
            driver = Driver(connection, timeout)
            for step in steps:
                try:
                    replayed.append(step._replace(body=_replay_step(driver, step, update)))
                except DiceError as error:
                    return replayed, f"{shown_path(path)}:{step.number}: {step.line[:80]}: {error}"
    return replayed, ""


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


def _dropped_prose_warnings(
    path: Path, old: list[CommandStep], new: list[CommandStep]
) -> list[str]:
    """Return one warning that lists the dropped lines which may be comments, if there are any.

    Output that has been reworded can look like a comment too, so there may be dozens.
    """
    numbers = [
        str(was.number + at + 1)
        for was, now in zip(old, new, strict=True)
        for at in dropped_prose(was.body, now.body)
    ]
    if not numbers:
        return []
    lines = "line" if len(numbers) == 1 else "lines"
    return [
        f"{shown_path(path)}: warning: dropped {lines} {', '.join(numbers)}, as the diff shows. "
        f"To keep a comment, write it as '{PROMPT}# ...', or between Markdown blocks."
    ]


def _unrun_warnings(path: Path, file: TranscriptFile) -> tuple[str, ...]:
    """Return a warning for each command in a Markdown file that is outside the replayed blocks."""
    return tuple(
        f"{shown_path(path)}:{number}: warning: this command is not run; "
        f"put it in a plain fenced block that starts with '{PROMPT}'"
        for number in file.unrun
    )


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
    steps, obstacle = _replay_steps(path, file.steps, timeout, update, drawings)
    diff = _diff(path, file.steps, steps)
    if obstacle:
        return result_of("failed", path, *diff, obstacle)
    if not update:
        return result_of("failed" if diff else "passed", path, *diff)
    name = shown_path(path)
    remarks: list[str] = []
    if diff:
        remarks += _dropped_prose_warnings(path, file.steps, steps)
        if note := file.update(steps):
            remarks.append(f"{name}: note: {note}")
    # Keep the pictures last, so that none is saved if the transcript cannot be rewritten.
    remarks += [f"{name}: {remark}" for remark in keep_pictures(drawings, files_folder(path))]
    return result_of("updated" if diff else "passed", path, *diff, *remarks)


def replay_file(path: Path, timeout: float = TIMEOUT, update: bool = False) -> ReplayResult:
    """Replay one transcript in a fresh shell. With `update`, rewrite it and keep its pictures."""
    if path.is_dir():
        return result_of("failed", path, "no transcript (*.txt) is under this folder")
    try:
        file = TranscriptFile(path)
        with _temporary_folder() as drawings:
            result = _replay(path, file, timeout, update, Path(drawings))
        if result.outcome == "updated":
            # Read the file again, because the update may have changed the warnings' line numbers.
            file = TranscriptFile(path)
    except DiceError as error:
        return result_of("failed", path, str(error))
    warnings = tuple(map(printable, _unrun_warnings(path, file)))
    report = result.report + "".join(f"{warning}\n" for warning in warnings)
    return ReplayResult(result.outcome, report, warnings)
