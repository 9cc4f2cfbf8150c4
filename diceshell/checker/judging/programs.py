"""Checks a student's program: finds it in the submission, builds it, runs it and reports.

A submission may contain several programs, such as a game and its tests. Each one that might be the
intended program is a *candidate*.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from diceshell.checker import TIMEOUT
from diceshell.checker.judging.assignment import Assignment
from diceshell.checker.judging.by_transcript import checks as transcript_checks
from diceshell.checker.judging.logs import EXERCISES
from diceshell.checker.reporting.checklist import NOTHING_SHOWN, Checklist
from diceshell.checker.reporting.report import MET, Report
from diceshell.checker.reporting.requirement import BuildError, NotUnderstood
from diceshell.checker.running.building import Candidate, candidates
from diceshell.checker.running.checks import the_program_builds
from diceshell.checker.running.languages.language import Built
from diceshell.checker.running.lines import cleaned, quote
from diceshell.checker.running.scratch import full_disk_error, scratch_folder
from diceshell.checker.running.screen import FULL_SCREEN, is_full_screen
from diceshell.common.errors import DiceError, cause_of
from diceshell.common.reading import printable

if TYPE_CHECKING:
    from diceshell.checker.running.program import Program

_MOST_CANDIDATES = 4
_MOST_LINES_SHOWN = 60


@contextmanager
def _candidates(
    program: str | Path, assignment: Assignment
) -> Iterator[tuple[Sequence[Candidate], Path]]:
    """Provide a submission's candidates, likeliest first, and a scratch folder to run them in."""
    if os.name != "posix":
        raise DiceError("running a program needs a POSIX system; on Windows, use WSL")
    with scratch_folder() as scratch:
        yield candidates(program, assignment.arguments, assignment.game or "", scratch), scratch


def _runner(
    built: Built, scratch: Path, timeout: float, seed: int = 0, is_patient: bool = False
) -> "Program":
    """Return a Program that can run a build.

    Args:
        built: The built program.
        scratch: The folder in which its runs take place.
        timeout: The time limit for one run, in seconds.
        seed: Seeds the checker's own random choices, so that a check can be repeated.
        is_patient: Whether to wait longer before treating a silence as a request for input.
    """
    # Imported here because it needs POSIX, and checking logs must also work on Windows.
    from diceshell.checker.running.program import Program

    return Program(built, scratch, timeout, seed, is_patient)


@contextmanager
def model_solution(program: str, timeout: float) -> "Iterator[Program]":
    """Build a teacher's model solution, and provide it for the length of a `with` block."""
    try:
        with (
            _candidates(program, Assignment()) as (found, scratch),
            # The model's output is saved in transcripts, so never risk typing an answer too early.
            _runner(found[0].build(), scratch, timeout, is_patient=True) as model,
        ):
            yield model
    except BuildError as error:
        (finding,) = the_program_builds.check(str(error))
        raise DiceError(f"cannot use {program}: {finding.message}") from None
    except NotUnderstood as error:
        raise DiceError(f"cannot use {program}: {error}") from None


def _not_understood(name: str, error: Exception, running: "Program | None" = None) -> Report:
    """Return the report for a program that cannot be judged, with the start of its last run."""
    lines = running.runs[-1].lines() if running and running.runs else iter(())
    cause = cause_of(error) if isinstance(error, OSError) else str(error)
    excerpt = tuple(islice(lines, _MOST_LINES_SHOWN))
    output = running.output() if running else ""
    return Report(name, error=printable(cause), excerpt=excerpt, output=output)


def _unbuilt(name: str, assignment: Assignment, error: BuildError) -> Report:
    """Return the report for a program that does not compile.

    That is a fault, which quotes the compiler's messages. But if an assignment for a game sets
    `builds` to 0 points, the program is reported as not understood.
    """
    remark = f"it does not build with this machine's {error.version}"
    if assignment.game and assignment.given.points.get(the_program_builds.id) == 0:
        return Report(name, error="it does not compile, so nothing was checked", remarks=(remark,))
    points = {**assignment.given.points}
    points[the_program_builds.id] = points.get(the_program_builds.id) or 1
    checklist = Checklist(assignment.requirements(), points)
    checklist.check([the_program_builds], [str(error)])
    checklist.remark(remark)
    messages = cleaned(iter(str(error).strip().split("\n")))
    report = checklist.report(name, assignment.game, messages, "the program does not build")
    return report._replace(is_program=True)


def _judge(name: str, running: "Program", assignment: Assignment) -> Report:
    """Check a built program against the assignment's game and transcripts, and report."""
    checklist = Checklist(assignment.requirements(), assignment.given.points)
    checklist.check([the_program_builds], [""])
    try:
        if assignment.game:
            EXERCISES[assignment.game].try_out(running, assignment.given, checklist)
        if assignment.transcripts:
            rules = transcript_checks.Rules(
                assignment.transcripts, assignment.match, assignment.given.answers, assignment.words
            )
            transcript_checks.try_out(running, rules, checklist)
    except (NotUnderstood, DiceError, OSError) as error:
        is_hidden = any(is_full_screen(run.screen) for run in running.runs[-1:])
        return _not_understood(name, NotUnderstood(FULL_SCREEN) if is_hidden else error, running)
    has_broken_off = any(run.trouble for run in running.runs)
    reason = "the program broke off first" if has_broken_off else NOTHING_SHOWN
    report = checklist.report(name, assignment.game, running.lines(), reason)
    if report.faults and any(is_full_screen(run.screen) for run in running.runs):
        return _not_understood(name, NotUnderstood(FULL_SCREEN), running)
    return report._replace(is_program=True, output=running.output())


def _as_far_as_repeated(first: Report, second: Report) -> Report:
    """Merge two reports on the same program, keeping only the failures that happened both times.

    The result is the second report, except that a requirement counts as met if the first met it. A
    remark names each requirement on which the two disagree. If either has an error, the second is
    returned unchanged.
    """
    if first.error or second.error:
        return second
    rows = []
    remarks = list(second.remarks)
    for earlier, later in zip(first.checklist, second.checklist, strict=True):
        rows.append(earlier if earlier.state == MET else later)
        if earlier.state != later.state:
            remarks.append(f"{later.id}: its verdict did not repeat in a second run")
    met = {row.id for row in rows if row.state == MET}
    return second._replace(
        checklist=tuple(rows),
        faults=tuple(each for each in second.faults if each.requirement not in met),
        notes=tuple(each for each in second.notes if each.requirement not in met),
        remarks=tuple(remarks),
    )


def _judge_surely(
    name: str, built: Built, assignment: Assignment, scratch: Path, timeout: float, seed: int
) -> Report:
    """Judge a program, and confirm any failure that our own timing might have caused.

    Where the system cannot show that a program is waiting for input, we type after a silence, which
    may have been only a pause. If such a program fails, it is judged again with longer waits, and
    only the failures that repeat count.

    Args:
        name: What to call the program in the report.
        built: The built program.
        assignment: What to check it against.
        scratch: The folder in which its runs take place.
        timeout: The time limit for one run, in seconds.
        seed: Seeds the checker's own random choices. Both rounds use the same seed.
    """
    with _runner(built, scratch, timeout, seed) as running:
        report = _judge(name, running, assignment)
    is_flawless = not report.error and all(row.state == MET for row in report.checklist)
    if running.lacked_room and not is_flawless:
        raise full_disk_error()
    if running.refusal and not is_flawless:
        cause = f"the sandbox refused it something, so it was not judged: {quote(running.refusal)}"
        return _not_understood(name, NotUnderstood(cause), running)
    if is_flawless or not running.is_unsure:
        return report
    with _runner(built, scratch, timeout, seed, is_patient=True) as patiently:
        return _as_far_as_repeated(report, _judge(name, patiently, assignment))


def _is_mostly_right(report: Report) -> bool:
    """Whether a program meets at least half of the requirements, unlike starter code or tests."""
    met = sum(row.state == MET for row in report.checklist)
    return not report.error and 2 * met >= len(report.checklist)


def _best_of(reports: Sequence[Report], candidates: Sequence[Candidate]) -> Report:
    """Return the likeliest candidate's report, unless another is mostly right and scores higher.

    A remark names the other complete programs, since the student may have meant one of them.
    """
    places = [at for at, report in enumerate(reports) if at == 0 or _is_mostly_right(report)]
    best = max(places, key=lambda at: reports[at].points)
    others = [each.name for at, each in enumerate(candidates) if at != best and each.is_complete]
    if not others:
        return reports[best]
    remark = f"it holds several programs: marked {candidates[best].name}, not {', '.join(others)}"
    return reports[best]._replace(remarks=(remark, *reports[best].remarks))


def check_program(
    program: str | Path,
    assignment: Assignment,
    timeout: float = TIMEOUT,
    seed: int = 0,
    wants_warnings: bool = True,
) -> Report:
    """Build, run and check a program, and return its report.

    A program that cannot be judged gives a report with its `error` set.

    Args:
        program: The path of a submission, or a command line. A submission is always copied to a
            scratch folder and run there.
        assignment: What to check it against.
        timeout: The time limit for one run, in seconds.
        seed: Seeds the checker's own random choices, so that a check can be repeated.
        wants_warnings: Whether a faulty program's report gets the compiler's warnings. The best of
            those need an optimising build, which would change what a faulty program does, so they
            take a second one.
    """
    name = printable(str(program))
    marked = assignment.marked_ids()
    reports = []
    try:
        with _candidates(program, assignment) as (found, scratch):
            for candidate in found[:_MOST_CANDIDATES]:
                try:
                    built = candidate.build()
                    report = _judge_surely(name, built, assignment, scratch, timeout, seed)
                    if report.faults and wants_warnings:
                        report = report._replace(warnings=tuple(built.warnings()))
                except BuildError as error:
                    report = _unbuilt(name, assignment, error)
                except NotUnderstood as error:
                    report = _not_understood(name, error)
                rows = tuple(row for row in report.checklist if row.id in marked)
                reports.append(report._replace(checklist=rows))
                if report.status == 0 and _is_mostly_right(report):
                    break
    except (NotUnderstood, DiceError, OSError) as error:
        return _not_understood(name, error)
    return _best_of(reports, found)
