"""Replays transcripts, and reports or repairs what differs."""

import os
import shutil
import tempfile
from collections.abc import Iterator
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
"""The seconds that one command may take, unless told otherwise."""


def find_transcripts(path: Path) -> list[Path]:
    """Return what to replay for a path. An empty folder stands for itself, and fails."""
    with as_file_error("read", path):
        path.stat()
    return transcripts_under(path) or [path]


def markdown_transcripts_under(folder: Path) -> list[Path]:
    """Return the Markdown files with transcripts, which a replay of their folder leaves out."""
    found = []
    for path in transcripts_under(folder, MARKDOWN_SUFFIXES):
        with suppress(DiceError):
            if path.is_file() and TranscriptFile(path).steps:
                found.append(path)
    return found


def _answer_at(body: list[str], start: int, reply: ShellOutput, question: str) -> int | None:
    """Find the line that answers a question, past any output that happens to start like it."""
    asked = (at for at in range(start, len(body)) if body[at].startswith(question))
    lookalikes = sum(line.startswith(question) for line in reply.lines)
    candidates = list(islice(asked, lookalikes + 1))
    for at in candidates:
        if matches(body[start:at], reply.lines):
            return at
    return candidates[-1] if candidates else None


def _refuse_misprinted_prompts(step: CommandStep, printed: list[str]) -> None:
    """Refuse an expected line that looks like a command, unless the shell really printed it."""
    for number, expected in enumerate(step.body, step.number + 1):
        if not NEARLY_A_PROMPT.match(expected):
            continue
        if not any(line_matches(expected.rstrip(), line.rstrip()) for line in printed):
            raise misprinted_prompt(number)


def _as_printed(expected: list[str], printed: list[str], update: bool) -> list[str]:
    """Return expected lines as they would have to be. A mere diff may show the whole output."""
    try:
        return updated(expected, printed)
    except WouldCheckLess:
        if update:
            raise
        return list(map(as_expected, printed))


def _replay_step(driver: Driver, step: CommandStep, update: bool) -> list[str]:
    """Type a command and its answers; return its body as it would have to be."""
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
    """Copy a transcript's files, writable whatever they were; links stay links."""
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
    """Return the steps as they really went, and what stopped the rest, if anything."""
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
) -> Iterator[str]:
    """Yield a line for each comment or sentence that an update drops."""
    name = shown_path(path)
    for was, now in zip(old, new, strict=True):
        for at in dropped_prose(was.body, now.body):
            yield (
                f"{name}:{was.number + at + 1}: warning: dropped what may be a comment or prose: "
                f"{was.body[at].strip()} (keep it as '{PROMPT}# ...', or between Markdown blocks)"
            )


def _unrun_warnings(path: Path, file: TranscriptFile) -> tuple[str, ...]:
    """Return a line for each command that stands where it is not run."""
    return tuple(
        f"{shown_path(path)}:{number}: warning: this command is not run; "
        f"put it in a plain fenced block that starts with '{PROMPT}'"
        for number in file.unrun
    )


def _replay(
    path: Path, file: TranscriptFile, timeout: float, update: bool, drawings: Path
) -> ReplayResult:
    """Replay a transcript that has been read. What it draws is copied to `drawings`."""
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
    # This comes last, so that a transcript that cannot be rewritten keeps nothing.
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
            # The update has moved the lines that the warnings name.
            file = TranscriptFile(path)
    except DiceError as error:
        return result_of("failed", path, str(error))
    warnings = tuple(map(printable, _unrun_warnings(path, file)))
    report = result.report + "".join(f"{warning}\n" for warning in warnings)
    return ReplayResult(result.outcome, report, warnings)
