"""Checks a class's submissions side by side, each in a process of its own."""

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

from diceshell.checker.assignment import Assignment
from diceshell.checker.classroom.submission import Submission
from diceshell.checker.copying import copy_submission, is_document, is_log
from diceshell.checker.logs import check_log
from diceshell.checker.programs import check_program
from diceshell.checker.report import Report
from diceshell.checker.running.leftovers import end_leftover_processes
from diceshell.checker.running.sandbox.starting import Confinement, confining
from diceshell.common.errors import DiceError, cause_of
from diceshell.common.reading import printable
from diceshell.common.slow_work import core_count

# Every run has its own limit, so this only ends a check that has itself got stuck.
_MOST_TIMEOUTS = 500
_SPARE_SECONDS = 600


class Job(NamedTuple):
    """One submission, and how to check it."""

    submission: Submission
    assignment: Assignment
    timeout: float
    confinement: Confinement


def _check_log(path: Path, assignment: Assignment) -> Report:
    """Check a log, which only an assignment with a game can do."""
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


def _broken_off(traceback: str) -> Report:
    """Report a worker that gave no verdict. Its traceback is what a report of the fault needs."""
    error = "its check broke off before there was a verdict"
    lines = list(map(printable, traceback.strip().splitlines()))
    if not lines:
        return Report("", error=error)
    print(*lines, sep="\n", file=sys.stderr)
    return Report("", error=f"{error}, through a fault in diceshell: {lines[-1]}")


def _await_report(worker: "subprocess.Popen[bytes]", job: Job, abandoned: Event) -> Report:
    """Give a worker its job, and return its report."""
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
    return _broken_off(complaint.decode(errors="replace"))


def _check_apart(job: Job, abandoned: Event) -> Report:
    """Check a submission in another process, so that nothing it does can harm the others."""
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
        # A worker that was killed has had no chance to do this.
        end_leftover_processes(Path(scratch))
    return report


def grade(jobs: Mapping[str, Job], on_report: Callable[[str, Report], None]) -> None:
    """Check every job, and pass on each student's report as soon as it is ready."""
    abandoned = Event()
    pool = ThreadPoolExecutor(core_count())
    try:
        students = {pool.submit(_check_apart, job, abandoned): name for name, job in jobs.items()}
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
    """Check the job on standard input. SIGTERM unwinds, so the student's program is ended too."""
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(1))
    job = pickle.load(sys.stdin.buffer)
    try:
        # This lies in TMPDIR, which is removed when the worker has ended.
        with confining(job.confinement):
            report = _check(job, Path(tempfile.mkdtemp()))
    except DiceError as error:
        report = Report("", error=str(error))
    except OSError as error:
        report = Report("", error=f"cannot copy it: {cause_of(error)}")
    pickle.dump(report._replace(output=""), sys.stdout.buffer)


if __name__ == "__main__":
    _work()
