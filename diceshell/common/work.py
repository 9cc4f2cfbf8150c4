"""Long work: reporting its progress and spreading it over threads."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from threading import Event
from typing import TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

Progress = Callable[[int, int], None]
"""Told now and then how many steps are done, and how many there are in all."""

# NumPy releases the interpreter lock only inside each call, so more threads just queue for it.
_MOST_THREADS = 4


def unwatched(done: int, total: int) -> None:
    """Stand in for a Progress that nobody is watching."""


def thread_count() -> int:
    """Return how many threads are worth running here."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_THREADS)


def in_parallel(
    work: Callable[[Job], Result], jobs: Iterable[Job], abandoned: Event | None = None
) -> Generator[Result, None, None]:
    """Yield each job's result in order, working only a few jobs ahead to keep memory flat.

    `abandoned` is set when the caller stops listening; long jobs should watch it.
    """
    from concurrent.futures import Future, ThreadPoolExecutor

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


def blocks(numbers: range, size: int) -> Generator[range, None, None]:
    """Cut `numbers` into runs of at most `size`."""
    for start in range(0, len(numbers), size):
        yield numbers[start : start + size]
