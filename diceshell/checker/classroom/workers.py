"""Checks a class's submissions in parallel, each in its own worker process.

A worker runs this module as a script. It reads a pickled Job from standard input, and writes a
pickled Report to standard output.
"""

import os
import pickle
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from pathlib import Path
from threading import Event
from typing import NamedTuple

from diceshell.checker.classroom.marks import checksum
from diceshell.checker.classroom.submission import Submission
from diceshell.checker.judging.assignment import Assignment
from diceshell.checker.judging.logs import check_log
from diceshell.checker.judging.programs import check_program
from diceshell.checker.reporting.report import Report
from diceshell.checker.running.copying import copy_submission, is_document, is_log
from diceshell.checker.running.leftovers import end_leftover_processes
from diceshell.checker.running.sandbox.starting import Confinement, confining
from diceshell.common.errors import DiceError, cause_of
from diceshell.common.reading import printable
from diceshell.common.slow_work import core_count

# A worker may take this many times `--timeout`, plus the spare seconds. Each run of a program has
# its own limit, so this one only catches a checker that has itself got stuck.
_MOST_TIMEOUTS = 500
_SPARE_SECONDS = 600


class Job(NamedTuple):
    """One submission, and how to check it."""

    submission: Submission
    assignment: Assignment
    timeout: float
    confinement: Confinement


def _check_log(path: Path, assignment: Assignment) -> Report:
    """Check a log. That needs an assignment with a game, since transcripts need the program."""
    if not assignment.game:
        return Report("", error="it is a log, and transcripts need the program itself")
    return assignment.log_as_submission(check_log(path, assignment.game, assignment.given))


def _check(job: Job, folder: Path) -> Report:
    """Check a submission's program, or its log if that is all that it contains."""
    files = job.submission.files()
    originals = list(files.values())
    if not all(map(Path.is_file, originals)):
        return Report("", error="it is not an ordinary file or a folder")
    if len(originals) == 1 and is_log(originals[0]):
        return _check_log(originals[0], job.assignment)
    copies = copy_submission(files, folder)
    logs = list(filter(is_log, copies))
    if len(logs) == 1 and all(map(is_document, copies)):
        return _check_log(logs[0], job.assignment)
    return check_program(folder, job.assignment, job.timeout)


def _no_verdict_report(traceback: str) -> Report:
    """Return the report for a worker that crashed or was stopped before it gave a verdict.

    Any traceback is also printed to standard error, so that it can go into a bug report.
    """
    error = "its check broke off before there was a verdict"
    lines = list(map(printable, traceback.strip().splitlines()))
    if not lines:
        return Report("", error=error)
    print(*lines, sep="\n", file=sys.stderr)
    return Report("", error=f"{error}, through a fault in diceshell: {lines[-1]}")


def _await_report(worker: "subprocess.Popen[bytes]", job: Job, abandoned: Event) -> Report:
    """Send a worker its job and wait for its report. Stop it if it overruns or is abandoned."""
    deadline = time.monotonic() + _SPARE_SECONDS + _MOST_TIMEOUTS * job.timeout
    request = pickle.dumps(job)
    complaint = b""
    while not abandoned.is_set() and time.monotonic() < deadline:
        with suppress(subprocess.TimeoutExpired):
            answer, complaint = worker.communicate(request, timeout=0.1)
            if worker.returncode == 0:
                report: Report = pickle.loads(answer)
                return report
            break
        # `communicate` takes its input only on the first call.
        request = b""
    worker.terminate()
    with suppress(subprocess.TimeoutExpired):
        worker.wait(timeout=10)
    worker.kill()
    return _no_verdict_report(complaint.decode(errors="replace"))


def _check_in_worker(job: Job, abandoned: Event) -> Report:
    """Check a submission in a worker process, so that a crash or a hang cannot affect others."""
    with tempfile.TemporaryDirectory(prefix="diceshell-", ignore_cleanup_errors=True) as scratch:
        # The worker is this module. -P keeps files in the current folder from being imported.
        with subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=os.environ | {"TMPDIR": scratch},
            start_new_session=True,
        ) as worker:
            report = _await_report(worker, job, abandoned)
        # A worker that was killed had no chance to end the student's processes itself.
        end_leftover_processes(Path(scratch))
    return report


def grade(jobs: Mapping[str, Job], on_report: Callable[[str, Report], None]) -> None:
    """Check all the jobs in parallel, one for each core.

    Args:
        jobs: Each student's job, keyed by their label.
        on_report: Called with a student's label and report as soon as their check has finished.
    """
    abandoned = Event()
    pool = ThreadPoolExecutor(core_count())
    try:
        students = {
            pool.submit(_check_in_worker, job, abandoned): name for name, job in jobs.items()
        }
        for finished in as_completed(students):
            student = students[finished]
            report = finished.result()
            submission = jobs[student].submission
            remarks = (*submission.remarks, *submission.links(), *report.remarks)
            on_report(student, report._replace(path=student, remarks=remarks))
    finally:
        abandoned.set()
        pool.shutdown(cancel_futures=True)


def _work() -> None:
    """Act as a worker: read a job from standard input, and write its report to standard output.

    SIGTERM is turned into SystemExit, so that the `with` blocks end the student's program too.
    """
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(1))
    job = pickle.load(sys.stdin.buffer)
    try:
        # The new folder is inside TMPDIR, which the parent deletes when this worker has ended.
        with confining(job.confinement):
            report = _check(job, Path(tempfile.mkdtemp()))
    except DiceError as error:
        report = Report("", error=str(error))
    except OSError as error:
        report = Report("", error=f"cannot copy it: {cause_of(error)}")
    # A class's outputs could fill the memory, and only whether two are the same is needed.
    output = checksum([report.output.encode(errors="replace")]) if report.output else ""
    pickle.dump(report._replace(output=output), sys.stdout.buffer)


if __name__ == "__main__":
    _work()
