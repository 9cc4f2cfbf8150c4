"""Slow work: how it reports its progress, and how it is spread over a few threads."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from threading import Event
from typing import TypeVar

from diceshell.common.errors import DiceError

Job = TypeVar("Job")
Result = TypeVar("Result")

Progress = Callable[[int, int], None]
"""A callback that is given the number of steps done, and the number in all."""

# NumPy releases the interpreter lock only inside each call, so more threads just queue for it.
_MOST_THREADS = 4


def no_progress(done: int, total: int) -> None:
    """Ignore a progress report. This is the default callback."""


def check_progress(progress: Progress) -> None:
    """Refuse a `progress` argument of the Python API that cannot be called."""
    if not callable(progress):
        raise DiceError("progress must be a function of the steps done and the steps in all")


def core_count() -> int:
    """Return how many processor cores this process may use."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return cores or 1


def thread_count() -> int:
    """Return how many threads are worth running here."""
    return min(core_count(), _MOST_THREADS)


def split_range(numbers: range, size: int) -> Generator[range, None, None]:
    """Cut `numbers` into runs of at most `size`."""
    for start in range(0, len(numbers), size):
        yield numbers[start : start + size]


def in_parallel(
    work: Callable[[Job], Result], jobs: Iterable[Job], abandoned: Event | None = None
) -> Generator[Result, None, None]:
    """Yield `work(job)` for each job in order, running only a few ahead to keep memory flat.

    `abandoned` is set when the generator is closed, so that long jobs can stop early.
    """
    from concurrent.futures import Future, ThreadPoolExecutor  # It would slow the start.

    threads = thread_count()
    pool = ThreadPoolExecutor(threads)
    started: deque[Future[Result]] = deque()
    try:
        for job in jobs:
            started.append(pool.submit(work, job))
            if len(started) > threads:
                yield started.popleft().result()
        while started:
            yield started.popleft().result()
    finally:
        if abandoned is not None:
            abandoned.set()
        pool.shutdown(cancel_futures=True)
