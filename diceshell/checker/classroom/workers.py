"""Checks a class's submissions in parallel, in a worker process for each core.

A worker runs this module as a script. It reads pickled Jobs from standard input, and writes a
pickled Report for each to standard output. If it crashes or hangs, only one submission is lost, and
another worker takes its place.
"""

import pickle
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from pathlib import Path
from threading import TIMEOUT_MAX, Lock, Timer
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
    """One submission, and how to check it. Only a student's report needs a compiler's warnings."""

    submission: Submission
    assignment: Assignment
    timeout: float
    confinement: Confinement
    wants_warnings: bool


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
    return check_program(folder, job.assignment, job.timeout, wants_warnings=job.wants_warnings)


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


class _Worker:
    """A worker process, which checks one submission at a time."""

    def __init__(self) -> None:
        self._complaints = tempfile.TemporaryFile()  # noqa: SIM115
        # -P keeps files in the current folder from being imported.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._complaints,
            start_new_session=True,
        )

    @property
    def is_running(self) -> bool:
        """Whether it can take another job."""
        return self._process.poll() is None

    def stop(self) -> None:
        """End the worker. Any thread may call this."""
        self._process.terminate()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(timeout=10)
        self._process.kill()

    def close(self) -> None:
        """End the worker, and close its files."""
        self.stop()
        with suppress(OSError), self._complaints, self._process:
            pass

    def _exchange(self, job: Job, scratch: str) -> Report:
        """Send a job, and wait for its report or for the worker's end."""
        assert self._process.stdin and self._process.stdout
        try:
            pickle.dump((job, scratch), self._process.stdin)
            self._process.stdin.flush()
            report: Report = pickle.load(self._process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self.stop()
            self._complaints.seek(0)
            return _no_verdict_report(self._complaints.read().decode(errors="replace"))
        return report

    def check(self, job: Job) -> Report:
        """Return a job's report. The worker is stopped if it overruns."""
        limit = min(_SPARE_SECONDS + _MOST_TIMEOUTS * job.timeout, TIMEOUT_MAX)
        watchdog = Timer(limit, self.stop)
        with tempfile.TemporaryDirectory(
            prefix="diceshell-", ignore_cleanup_errors=True
        ) as scratch:
            watchdog.start()
            report = self._exchange(job, scratch)
            watchdog.cancel()
            if not self.is_running:
                # It may have had no chance to end the student's processes itself.
                end_leftover_processes(Path(scratch))
        return report


class _Workers:
    """Starts workers as they are needed, and gives each job to one that is free."""

    def __init__(self) -> None:
        self.started: list[_Worker] = []
        self._free: list[_Worker] = []
        self._is_stopped = False
        self._lock = Lock()

    def check(self, job: Job) -> Report:
        """Return a job's report. Several threads may call this at once."""
        with self._lock:
            if self._is_stopped:
                return _no_verdict_report("")
            if not self._free:
                self.started.append(_Worker())
                self._free.append(self.started[-1])
            worker = self._free.pop()
        report = worker.check(job)
        if worker.is_running:
            self._free.append(worker)
        return report

    def stop(self) -> None:
        """End all the workers, and start no more."""
        with self._lock:
            self._is_stopped = True
        for worker in self.started:
            worker.stop()


def grade(jobs: Mapping[str, Job], on_report: Callable[[str, Report], None]) -> None:
    """Check all the jobs in parallel, one for each core.

    Args:
        jobs: Each student's job, keyed by their label.
        on_report: Called with a student's label and report as soon as their check has finished.
    """
    workers = _Workers()
    pool = ThreadPoolExecutor(core_count())
    try:
        students = {pool.submit(workers.check, job): name for name, job in jobs.items()}
        for finished in as_completed(students):
            student = students[finished]
            report = finished.result()
            submission = jobs[student].submission
            remarks = (*submission.remarks, *submission.links(), *report.remarks)
            on_report(student, report._replace(path=student, remarks=remarks))
    finally:
        workers.stop()
        pool.shutdown(cancel_futures=True)
        for worker in workers.started:
            worker.close()


def _report_on(job: Job, scratch: str) -> Report:
    """Check a submission, using no other folder than `scratch`, which the grader then deletes."""
    tempfile.tempdir = scratch
    try:
        with confining(job.confinement):
            report = _check(job, Path(tempfile.mkdtemp()))
    except DiceError as error:
        report = Report("", error=str(error))
    except OSError as error:
        report = Report("", error=f"cannot copy it: {cause_of(error)}")
    # A class's outputs could fill the memory, and only whether two are the same is needed.
    output = checksum([report.output.encode(errors="replace")]) if report.output else ""
    return report._replace(output=output)


def _work() -> None:
    """Act as a worker: read jobs from standard input, and write their reports to standard output.

    SIGTERM is turned into SystemExit, so that the `with` blocks end the student's program too.
    """
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(1))
    while True:
        try:
            job, scratch = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        pickle.dump(_report_on(job, scratch), sys.stdout.buffer)
        sys.stdout.flush()


if __name__ == "__main__":
    _work()
