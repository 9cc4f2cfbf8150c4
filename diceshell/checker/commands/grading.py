"""Carries out `grade`, which checks and marks a whole class's submissions.

A mark "waits" if the checker is not certain of it, so that the teacher must decide.
"""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from diceshell.checker import TIMEOUT
from diceshell.checker.classroom import overview, workers
from diceshell.checker.classroom.decisions import (
    Decisions,
    decisions_file,
    read_decisions,
    save_change,
    unusable,
)
from diceshell.checker.classroom.download import Download, open_download
from diceshell.checker.classroom.layout import LAYOUTS
from diceshell.checker.classroom.marks import Mark, accepted, checksum
from diceshell.checker.classroom.rulings import (
    ClassWork,
    for_nobody,
    refuse_unclear,
    with_classes_named,
)
from diceshell.checker.classroom.upload import Upload
from diceshell.checker.classroom.workers import Job
from diceshell.checker.commands.checking import read_assignment_options
from diceshell.checker.commands.confining import confinement_for_class
from diceshell.checker.commands.deciding import Decider
from diceshell.checker.commands.grade_files import GradeFiles
from diceshell.checker.judging.assignment import Assignment
from diceshell.checker.reporting.report import Report
from diceshell.common.ending import is_ending, undisturbed
from diceshell.common.errors import DiceError, FileError
from diceshell.common.numbers import pluralize
from diceshell.common.reading import printable, shown_path
from diceshell.common.writing import Destination
from diceshell.shell.core.arguments import Arguments, read_timeout
from diceshell.shell.core.context import Context
from diceshell.shell.core.exceptions import Quit
from diceshell.shell.core.files import is_inside
from diceshell.shell.core.questions import ask, y_or_n, yes_or_no


def _check_options(context: Context, arguments: Arguments, download: Path) -> None:
    """Raise DiceError if the options conflict, or would write to an unsafe place.

    No output may go inside `download`, the folder of submissions, and no two options may name the
    same file.
    """
    for option, needed in (("--gradebook", "--upload"), ("--column", "--gradebook")):
        if arguments.has(option) and not arguments.has(needed):
            raise DiceError(f"{option} goes with {needed}; add that, or leave it out")
    if arguments.has("--accept") and arguments.has("--decide"):
        raise DiceError("--accept leaves nothing to decide; give only one of it and --decide")
    if arguments.prints_csv and arguments.has("--decide"):
        raise DiceError("--decide and --csv - would share standard output; name a file instead")
    paths = {
        option: context.files.locate(arguments.value(option))
        for option in filter(arguments.has, ("--csv", "--feedback", "--upload", "--gradebook"))
    }
    if arguments.prints_csv:
        del paths["--csv"]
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


def _prepare_upload(context: Context, arguments: Arguments, download: Download) -> Upload | None:
    """Return the Upload that builds the course site's files, or None without `--upload`."""
    if not arguments.has("--upload"):
        return None
    has_export = arguments.has("--gradebook")
    export = context.files.to_read(arguments.value("--gradebook")) if has_export else None
    upload = Upload(download, export, arguments.value("--column"))
    if book := upload.gradebook:
        context.out.note(f"Filling in '{book.title}', out of {book.possible}.")
    return upload


def _say_what_was_found(context: Context, download: Download) -> None:
    """Print the layout of the download, and warn about any parts that were left out."""
    for line in overview.download_lines(download):
        context.out.note(line)
    for warning in download.warnings:
        context.out.warn(f"part of the download was left out: {warning}")


def _class_work(
    folder: Path, download: Download, assignment: Assignment, decisions: Path
) -> ClassWork:
    """Describe the class in `folder`, as the file of `decisions` refers to it."""
    real, beside = folder.resolve(), decisions.parent.resolve()
    name = shown_path(real.relative_to(beside) if real.is_relative_to(beside) else real)
    files = {label: checksum(each.contents()) for label, each in download.submissions.items()}
    text = assignment.as_text().encode()
    return ClassWork(printable(name), files, checksum([text]), assignment.worth)


def _prepare_decisions(context: Context, work: ClassWork, path: Path) -> None:
    """Refuse any mistake in the decisions, and tie those written by hand to this class."""
    decisions = read_decisions(path)
    try:
        refuse_unclear(work, decisions)
    except DiceError as error:
        raise unusable(path, error) from None
    named = with_classes_named(work, decisions)
    if students := [each.student for each in named.students if each not in decisions.students]:
        context.out.note(
            f"What you wrote on {printable(', '.join(students))} in {shown_path(path)} is taken to "
            f"be for this class, {work.class_name}."
        )
        try:
            save_change(path, decisions, named)
        except FileError as error:
            context.out.warn(f"{error}; so it will count in any other class too")


def _grade_all(context: Context, jobs: dict[str, Job], is_strict: bool) -> list[Report]:
    """Run all the jobs with a progress bar, and return the reports in the students' order.

    If Ctrl-C or a signal stops the work after some reports are finished, those are returned.
    """
    done: dict[str, Report] = {}
    try:
        with context.progress("Grading", "students") as progress:

            def keep(student: str, report: Report) -> None:
                done[student] = report.strict() if is_strict else report
                progress(len(done), len(jobs))

            progress(0, len(jobs))
            workers.grade(jobs, keep)
    except BaseException as stop:
        # After a hang-up, the progress bar may raise an error in place of SystemExit.
        if not done or not (isinstance(stop, KeyboardInterrupt) or is_ending()):
            raise
    return [done[student] for student in jobs if student in done]


def _print_marks(context: Context, arguments: Arguments, marks: Sequence[Mark]) -> None:
    """Print each student's mark, and the commonest mistakes."""
    width = context.out.screen.width
    if not arguments.prints_csv:
        context.out.write(overview.class_text(marks, width))
        context.out.write(overview.commonest_mistakes([mark.report for mark in marks], width))


def _warn_about_decisions(
    context: Context, work: ClassWork, decisions: Decisions, marks: Sequence[Mark]
) -> None:
    """Name each decision that is not used, and each that is out of another total."""
    for warning in for_nobody(work, decisions):
        context.out.warn(warning)
    for mark in marks:
        if mark.ruling.lapsed:
            context.out.warn(mark.ruling.lapsed)
        if mark.out_of != work.out_of:
            context.out.warn(
                f"{mark.student} keeps your mark of {' of '.join(mark.points_text)}, though the "
                f"assignment is now out of {work.out_of:g}"
            )


def _waiting(marks: Sequence[Mark]) -> str:
    """Return a sentence such as "2 of 30 marks wait for you.", or "" if none waits."""
    count = sum(bool(mark.review) for mark in marks)
    verb = "waits" if count == 1 else "wait"
    return f"{count} of {pluralize(len(marks), 'mark')} {verb} for you." if count else ""


def _wants_to_decide(context: Context, arguments: Arguments, marks: Sequence[Mark]) -> bool:
    """Whether to start the dialogue about uncertain marks.

    It starts with `--decide`. Without that option, a teacher at a terminal is asked.
    """
    if not _waiting(marks) or arguments.has("--accept") or arguments.prints_csv:
        return False
    if arguments.has("--decide"):
        return True
    if context.front_end.interactive:
        with suppress(DiceError, Quit, KeyboardInterrupt):
            return ask(context, y_or_n(f"{_waiting(marks)} Decide now? (y/n) "), yes_or_no)
    return False


def _say_what_was_written(context: Context, files: GradeFiles) -> None:
    """Print which files were written, and why any others were not."""
    for note in files.notes:
        context.out.note(note)
    for error in files.errors:
        context.out.warn(error)


def _decide(context: Context, decider: Decider, files: GradeFiles) -> list[Mark]:
    """Run the teacher's dialogue, which keeps the files up to date, and return the new marks."""
    earlier = decider.decisions
    decider.run()
    if decider.decisions != earlier:
        _say_what_was_written(context, files)
        context.out.note(f"Your decisions are in {shown_path(decider.path)}.")
    return decider.marks()


def _say_what_is_left(
    context: Context, arguments: Arguments, upload: Upload | None, marks: Sequence[Mark]
) -> None:
    """Print what the teacher still has to do: problems with the upload, and marks to decide."""
    loose_ends = "".join(upload.loose_ends(marks)) if upload else ""
    if arguments.prints_csv:
        for line in loose_ends.splitlines():
            context.out.note(line)
    else:
        context.out.write(loose_ends)
    if waiting := _waiting(marks):
        left_out = " The upload leaves those out." if upload else ""
        context.out.remark(f"{waiting}{left_out} To decide, run this again with --decide.")


def grade(context: Context, arguments: Arguments) -> None:
    """Check every submission in a folder. Ctrl-C keeps those that are finished."""
    if not arguments.on_command_line:
        raise DiceError("grade works only on the command line: diceshell grade FOLDER --game GAME")
    arguments.require_words(1, "name the folder of submissions: grade FOLDER --game GAME")
    folder = context.files.locate(arguments.words[0])
    assignment = read_assignment_options(context, arguments)
    if not assignment.game and not assignment.transcripts:
        raise DiceError("grade needs --game gutsy, --game yahtzee or --assignment FILE")
    _check_options(context, arguments, folder)
    timeout = read_timeout(arguments, TIMEOUT)
    layout = (
        arguments.choice("--layout", "layout", LAYOUTS, "") if arguments.has("--layout") else ""
    )
    decisions = decisions_file(context.files.locate(arguments.value("--assignment") or folder))
    with open_download(folder, layout) as download:
        _say_what_was_found(context, download)
        upload = _prepare_upload(context, arguments, download)
        submissions = download.submissions
        has_programs = not all(each.has_only_logs for each in submissions.values())
        confinement = confinement_for_class(context, arguments, has_programs)
        writes_reports = arguments.has("--feedback") or arguments.has("--upload")
        jobs = {
            name: Job(each, assignment, timeout, confinement, writes_reports)
            for name, each in submissions.items()
        }
        files = GradeFiles(context, arguments, download, assignment, upload)
        if not any(assignment.given.points.values()):
            context.out.note(
                "Using equal points: every requirement is worth 1. "
                "An assignment's [points] can weight them."
            )
        work = _class_work(folder, download, assignment, decisions)
        _prepare_decisions(context, work, decisions)
        if arguments.has("--decide"):
            Destination(decisions).check()
        reports = _grade_all(context, jobs, arguments.has("--strict"))
        with undisturbed():
            decider = Decider(context, reports, work, submissions, decisions, files.write)
            marks = decider.marks()
            if arguments.has("--accept"):
                marks = list(map(accepted, marks))
            # The files come before any printing or question, so that a closed window loses nothing.
            files.write(marks)
            _print_marks(context, arguments, marks)
            _warn_about_decisions(context, work, decider.decisions, marks)
            _say_what_was_written(context, files)
        if len(reports) == len(jobs) and _wants_to_decide(context, arguments, marks):
            marks = _decide(context, decider, files)
    _say_what_is_left(context, arguments, upload, marks)
    if len(reports) < len(jobs):
        raise KeyboardInterrupt(f"Stopped after {len(reports)} of {len(jobs)} submissions.")
    if files.errors:
        raise FileError(f"{pluralize(len(files.errors), 'file')} could not be written")
