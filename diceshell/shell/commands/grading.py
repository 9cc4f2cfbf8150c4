"""The command `grade`. It imports its machinery when it runs, so no other command waits for it."""

from typing import TYPE_CHECKING

from diceshell.common.errors import DiceError
from diceshell.common.interrupts import uninterrupted
from diceshell.common.numbers import pluralize
from diceshell.common.reading import as_file_error
from diceshell.common.writing import Destination, write_file
from diceshell.shell.commands.checking import (
    CHECKING_OPTIONS,
    PROGRAM_TIMEOUT,
    read_assignment_options,
    read_timeout,
)
from diceshell.shell.core.arguments import Arguments, CommandOption, file_names, read_destination
from diceshell.shell.core.command import command
from diceshell.shell.core.context import Context
from diceshell.shell.core.files import is_inside

if TYPE_CHECKING:
    from diceshell.checker.classroom.workers import Job
    from diceshell.checker.report import Report


def _feedback_files(
    context: Context, arguments: Arguments, students: list[str]
) -> dict[str, Destination]:
    """Make the `--feedback` folder, and return each student's file in it."""
    if not arguments.has("--feedback"):
        return {}
    folder = context.files.locate(arguments.value("--feedback"))
    with as_file_error("write", folder):
        folder.mkdir(parents=True, exist_ok=True)
    force = arguments.has("--force")
    return {name: context.files.to_write(str(folder / f"{name}.txt"), force) for name in students}


def _grade_all(context: Context, jobs: "dict[str, Job]", is_strict: bool) -> "dict[str, Report]":
    """Return each student's report. After Ctrl-C, return those that are finished."""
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
    return done


@command(
    name="grade",
    group="Checking",
    syntax="FOLDER",
    summary="command line only: check and mark a whole class",
    details="Each file or subfolder is one submission, and FOLDER may be a zip from Canvas or "
    "Moodle. The programs run with your rights.",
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
    ],
    completer=file_names,
)
def grade(context: Context, arguments: Arguments) -> None:
    """Check every submission in a folder. Ctrl-C keeps those that are finished."""
    from diceshell.checker.classroom import overview
    from diceshell.checker.classroom.download import open_class
    from diceshell.checker.classroom.workers import Job
    from diceshell.checker.report_text import feedback_text

    if not arguments.on_command_line:
        raise DiceError("grade works only on the command line: diceshell grade FOLDER --game GAME")
    arguments.require_words(1, "name the folder of submissions: grade FOLDER --game GAME")
    folder = context.files.locate(arguments.words[0])
    assignment = read_assignment_options(context, arguments)
    if not assignment.game and not assignment.transcripts:
        raise DiceError("grade needs --game gutsy, --game yahtzee or --assignment FILE")
    for option in filter(arguments.has, ("--csv", "--feedback")):
        if is_inside(context.files.locate(arguments.value(option)), folder):
            raise DiceError(f"grade never changes {folder}; give {option} a place outside it")
    timeout = read_timeout(arguments, PROGRAM_TIMEOUT)
    with open_class(folder) as submissions:
        jobs = {name: Job(each, assignment, timeout) for name, each in submissions.items()}
        csv_file = read_destination(context, arguments, "--csv")
        feedback_files = _feedback_files(context, arguments, list(jobs))
        if not any(assignment.given.points.values()):
            context.out.note(
                "Using equal points: every requirement is worth 1. "
                "An assignment's [points] can weight them."
            )
        done = _grade_all(context, jobs, arguments.has("--strict"))
    with uninterrupted():
        reports = [done[student] for student in jobs if student in done]
        width = context.out.screen.width
        context.out.write(overview.class_text(reports, width))
        context.out.write(overview.commonest_mistakes(reports, width))
        if csv_file:
            write_file(csv_file, overview.class_csv(reports, assignment.marked_ids(), submissions))
            context.out.note(f"Wrote {csv_file}.")
        if feedback_files:
            for report in reports:
                write_file(feedback_files[report.path], feedback_text(report).encode())
            written = pluralize(len(reports), "report")
            context.out.note(f"Wrote {written} in {arguments.value('--feedback')}.")
    if len(reports) < len(jobs):
        raise KeyboardInterrupt(f"Stopped after {len(reports)} of {len(jobs)} submissions.")
