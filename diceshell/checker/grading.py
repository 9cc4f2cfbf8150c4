"""Checks a folder of submissions side by side, each in a process of its own."""

import os
import pickle
import signal
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from pathlib import Path
from threading import Event
from typing import NamedTuple

from diceshell.checker.exercise import Given
from diceshell.checker.logs import check_log
from diceshell.checker.programs import check_program
from diceshell.checker.report import Report
from diceshell.common.errors import DiceError
from diceshell.common.reading import as_file_error, printable
from diceshell.common.slow_work import core_count

_SPARE_SECONDS = 240
_LOG_SUFFIXES = (".log", ".txt")
_HIDDEN = (".", "__MACOSX")


class Job(NamedTuple):
    """One submission, and how to check it."""

    path: Path
    game: str
    given: Given
    timeout: float


def find_submissions(folder: Path) -> dict[str, Path]:
    """Return each student's file or subfolder. Files that share a stem keep their whole names."""
    with as_file_error("read", folder):
        paths = sorted(path for path in folder.iterdir() if not path.name.startswith(_HIDDEN))
    if not paths:
        raise DiceError(f"{folder} holds no submissions")
    stems = [path.name if path.is_dir() else path.stem for path in paths]
    counts = Counter(stems)
    return {
        printable(stem if counts[stem] == 1 else path.name): path
        for stem, path in zip(stems, paths, strict=True)
    }


def _check(job: Job) -> Report:
    """Check a submission, which may be a log."""
    if job.path.suffix.lower() in _LOG_SUFFIXES and job.path.is_file():
        return check_log(job.path, job.game, job.given)
    if not (job.path.is_file() or job.path.is_dir()):
        return Report(job.path.name, error="it is not an ordinary file or a folder")
    return check_program(job.path, job.game, job.given, job.timeout)


def _check_apart(job: Job, abandoned: Event) -> Report:
    """Check a submission in another process, so that nothing it does can harm the others."""
    deadline = time.monotonic() + _SPARE_SECONDS + 3 * job.timeout
    request = pickle.dumps(job)
    # The worker is this module. -P keeps files in the current folder from being imported.
    with subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as worker:
        while not abandoned.is_set() and time.monotonic() < deadline:
            with suppress(subprocess.TimeoutExpired):
                answer, _ = worker.communicate(request, timeout=0.1)
                if worker.returncode == 0:
                    report: Report = pickle.loads(answer)
                    return report
                break
            # `communicate` takes its input only on the first call.
            request = b""
        with suppress(ProcessLookupError):
            os.killpg(worker.pid, signal.SIGTERM)
    return Report(job.path.name, error="its check broke off before there was a verdict")


def grade(jobs: Mapping[str, Job], on_report: Callable[[str, Report], None]) -> None:
    """Check every job, and pass on each student's report as soon as it is ready."""
    abandoned = Event()
    pool = ThreadPoolExecutor(core_count())
    try:
        students = {pool.submit(_check_apart, job, abandoned): name for name, job in jobs.items()}
        for finished in as_completed(students):
            student = students[finished]
            on_report(student, finished.result()._replace(path=student))
    finally:
        abandoned.set()
        pool.shutdown(cancel_futures=True)


def _work() -> None:
    """Check the job on standard input. SIGTERM unwinds, so the student's program is ended too."""
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(1))
    job = pickle.load(sys.stdin.buffer)
    pickle.dump(_check(job), sys.stdout.buffer)


if __name__ == "__main__":
    _work()
