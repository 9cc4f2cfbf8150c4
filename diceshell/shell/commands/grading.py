"""The command `grade`. It imports its machinery when it runs, so no other command waits for it."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from diceshell.common.errors import DiceError
from diceshell.common.interrupts import uninterrupted
from diceshell.common.numbers import pluralize
from diceshell.common.reading import as_file_error
from diceshell.common.writing import Destination, beside_finished, write_file
from diceshell.shell.commands.checking import (
    CHECKING_OPTIONS,
    PROGRAM_TIMEOUT,
    read_assignment_options,
    read_timeout,
)
from diceshell.shell.commands.confining import confinement_for_class
from diceshell.shell.core.arguments import Arguments, CommandOption, file_names, read_destination
from diceshell.shell.core.command import command
from diceshell.shell.core.context import Context
from diceshell.shell.core.files import is_inside

if TYPE_CHECKING:
    from diceshell.checker.assignment import Assignment
    from diceshell.checker.classroom.download import Download
    from diceshell.checker.classroom.upload import Upload
    from diceshell.checker.classroom.workers import Job
    from diceshell.checker.report import Report


class _Outputs(NamedTuple):
    """The files that were asked for. `feedback` has one for each student."""

    csv: Destination | None
    feedback: dict[str, Destination]
    site_marks: Destination | None
    site_feedback: Destination | None


def _check_options(context: Context, arguments: Arguments, download: Path) -> None:
    """Refuse options that need another, and files that would be written where others are."""
    for option, needed in (("--gradebook", "--upload"), ("--column", "--gradebook")):
        if arguments.has(option) and not arguments.has(needed):
            raise DiceError(f"{option} goes with {needed}; add that, or leave it out")
    paths = {
        option: context.files.locate(arguments.value(option))
        for option in filter(arguments.has, ("--csv", "--feedback", "--upload", "--gradebook"))
    }
    for option, path in paths.items():
        if option != "--gradebook" and is_inside(path, download):
            raise DiceError(f"grade never changes {download}; give {option} a place outside it")
    files = [paths.get("--csv"), paths.get("--gradebook")]
    if "--gradebook" in paths:
        files.append(paths["--upload"] / "marks.csv")
    real_paths = [os.path.realpath(path) for path in files if path]
    if len(set(real_paths)) < len(real_paths):
        raise DiceError(
            "--csv, --gradebook and the upload's marks.csv must be three different files"
        )


def _files_in_folder(
    context: Context, arguments: Arguments, option: str, names: Sequence[str]
) -> list[Destination]:
    """Make the folder that an option names, and return the files in it, if they may be written."""
    folder = context.files.locate(arguments.value(option))
    with as_file_error("write", folder):
        folder.mkdir(parents=True, exist_ok=True)
    return [context.files.to_write(str(folder / name), arguments.has("--force")) for name in names]


def _prepare_outputs(context: Context, arguments: Arguments, students: list[str]) -> _Outputs:
    """Return the files to write. Any that cannot be is refused now, before the slow work."""
    outputs = _Outputs(read_destination(context, arguments, "--csv"), {}, None, None)
    if arguments.has("--feedback"):
        names = [f"{student}.txt" for student in students]
        files = _files_in_folder(context, arguments, "--feedback", names)
        outputs = outputs._replace(feedback=dict(zip(students, files, strict=True)))
    if arguments.has("--upload"):
        (file,) = _files_in_folder(context, arguments, "--upload", ["feedback.zip"])
        outputs = outputs._replace(site_feedback=file)
    if arguments.has("--gradebook"):
        (file,) = _files_in_folder(context, arguments, "--upload", ["marks.csv"])
        outputs = outputs._replace(site_marks=file)
    return outputs


def _prepare_upload(
    context: Context, arguments: Arguments, download: "Download"
) -> "Upload | None":
    """Return the upload, if one is asked for."""
    from diceshell.checker.classroom.upload import Upload

    if not arguments.has("--upload"):
        return None
    has_export = arguments.has("--gradebook")
    export = context.files.to_read(arguments.value("--gradebook")) if has_export else None
    upload = Upload(download, export, arguments.value("--column"))
    if book := upload.gradebook:
        context.out.note(f"Filling in '{book.title}', out of {book.possible}.")
    return upload


def _say_what_was_found(context: Context, download: "Download") -> None:
    """Say how the download is laid out, and what of it was left out."""
    from diceshell.checker.classroom.overview import download_lines

    for line in download_lines(download):
        context.out.note(line)
    for warning in download.warnings:
        context.out.warn(f"part of the download was left out: {warning}")


def _grade_all(context: Context, jobs: "dict[str, Job]", is_strict: bool) -> "list[Report]":
    """Return the reports in the students' order. After Ctrl-C, return those that are finished."""
    from diceshell.checker.classroom import workers

    done: dict[str, Report] = {}
    try:
        with context.progress("Grading", "students") as progress:

            def keep(student: str, report: "Report") -> None:
                done[student] = report.strict() if is_strict else report
                progress(len(done), len(jobs))

            progress(0, len(jobs))
            workers.grade(jobs, keep)
    except KeyboardInterrupt:
        if not done:
            raise
    return [done[student] for student in jobs if student in done]


def _write_for_class(context: Context, file: Destination, data: bytes, is_finished: bool) -> None:
    """Write a file about the whole class. That of an unfinished run replaces no older one."""
    place = file if is_finished else beside_finished(file)
    write_file(place, data)
    context.out.note(
        f"Wrote {place}." if place == file else f"Wrote {place}, and left {file} alone."
    )


def _write_results(
    context: Context,
    reports: "list[Report]",
    download: "Download",
    assignment: "Assignment",
    outputs: _Outputs,
    upload: "Upload | None",
) -> None:
    """Print the marks, and write the files."""
    from diceshell.checker.classroom import overview
    from diceshell.checker.report_text import feedback_text

    width = context.out.screen.width
    context.out.write(overview.class_text(reports, width))
    context.out.write(overview.commonest_mistakes(reports, width))
    is_finished = len(reports) == len(download.submissions)
    if outputs.csv:
        data = overview.class_csv(reports, assignment.marked_ids(), download.submissions)
        _write_for_class(context, outputs.csv, data, is_finished)
    if outputs.feedback:
        for report in reports:
            write_file(outputs.feedback[report.path], feedback_text(report).encode())
        folder = outputs.feedback[reports[0].path].path.parent
        context.out.note(f"Wrote {pluralize(len(reports), 'report')} in {folder}.")
    if upload and outputs.site_marks:
        _write_for_class(context, outputs.site_marks, upload.marks_csv(reports), is_finished)
    if upload and outputs.site_feedback:
        _write_for_class(context, outputs.site_feedback, upload.feedback_zip(reports), is_finished)
        context.out.write("".join(upload.loose_ends(reports)))


@command(
    name="grade",
    group="Checking",
    syntax="FOLDER",
    summary="command line only: check and mark a whole class",
    details="Each file or subfolder is one submission, and FOLDER may be a zip from Canvas, Moodle "
    "or Blackboard. Each program runs in a sandbox, with nothing but its own copy.",
    example="diceshell grade handins --game yahtzee --csv marks.csv --feedback reports",
    max_words=1,
    options=[
        *CHECKING_OPTIONS,
        CommandOption(
            "--feedback",
            "write each student's report into this folder",
            "DIR",
            file_names,
            writes=True,
        ),
        CommandOption(
            "--layout", "if it is unclear: files, folders, canvas, moodle or blackboard", "KIND"
        ),
        CommandOption(
            "--upload",
            "write what Canvas or Moodle takes back into this folder",
            "DIR",
            file_names,
            writes=True,
        ),
        CommandOption(
            "--gradebook",
            "the site's export of its marks, for --upload to fill in",
            "FILE",
            file_names,
        ),
        CommandOption("--column", "the assignment, if that export has several", "TEXT"),
    ],
    completer=file_names,
)
def grade(context: Context, arguments: Arguments) -> None:
    """Check every submission in a folder. Ctrl-C keeps those that are finished."""
    from diceshell.checker.classroom.download import open_download
    from diceshell.checker.classroom.layout import LAYOUTS
    from diceshell.checker.classroom.workers import Job

    if not arguments.on_command_line:
        raise DiceError("grade works only on the command line: diceshell grade FOLDER --game GAME")
    arguments.require_words(1, "name the folder of submissions: grade FOLDER --game GAME")
    folder = context.files.locate(arguments.words[0])
    assignment = read_assignment_options(context, arguments)
    if not assignment.game and not assignment.transcripts:
        raise DiceError("grade needs --game gutsy, --game yahtzee or --assignment FILE")
    _check_options(context, arguments, folder)
    timeout = read_timeout(arguments, PROGRAM_TIMEOUT)
    layout = (
        arguments.choice("--layout", "layout", LAYOUTS, "") if arguments.has("--layout") else ""
    )
    with open_download(folder, layout) as download:
        _say_what_was_found(context, download)
        upload = _prepare_upload(context, arguments, download)
        submissions = download.submissions
        has_programs = not all(each.has_only_logs for each in submissions.values())
        confinement = confinement_for_class(context, arguments, has_programs)
        jobs = {
            name: Job(each, assignment, timeout, confinement) for name, each in submissions.items()
        }
        outputs = _prepare_outputs(context, arguments, list(jobs))
        if not any(assignment.given.points.values()):
            context.out.note(
                "Using equal points: every requirement is worth 1. "
                "An assignment's [points] can weight them."
            )
        reports = _grade_all(context, jobs, arguments.has("--strict"))
    with uninterrupted():
        _write_results(context, reports, download, assignment, outputs, upload)
    if len(reports) < len(jobs):
        raise KeyboardInterrupt(f"Stopped after {len(reports)} of {len(jobs)} submissions.")
