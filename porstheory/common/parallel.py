"""Independent runs, in batches, on this machine's threads or through any executor."""

import os
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Generic, NamedTuple, TypeVar

from porstheory.common.checks import InputError, shown, whole
from porstheory.common.progress import progress

T = TypeVar("T")

#: The most threads, or batches that an executor works on at once.
MAX_WORKERS = 4096
#: The most runs of one set-up.
MAX_RUNS = 10_000_000

# A batch should outlast its overhead many times over, and still be little to lose to a kill.
_THREAD_BATCH_SECONDS = 0.05
_EXECUTOR_BATCH_SECONDS = 0.5

_default: ContextVar[tuple[int | None, Executor | None]] = ContextVar("pool", default=(None, None))
_thread = threading.local()


class Batch(NamedTuple, Generic[T]):
    """The result of a job on some consecutive runs."""

    runs: range
    result: T


@contextmanager
def running_on(workers: int | None = None, executor: Executor | None = None) -> Iterator[None]:
    """Within this block, work that names no workers and no executor uses these."""
    token = _default.set(_checked(workers, executor))
    try:
        yield
    finally:
        _default.reset(token)


def stop_flag() -> bytearray:
    """Return a byte that turns to 1 when this thread's job is no longer wanted.

    Compiled loops do not see Ctrl-C, so a long one watches this byte and returns early.
    """
    return getattr(_thread, "stop", bytearray(1))


def run_count(runs: object) -> int:
    """Return `runs` if that many runs may be asked for."""
    return whole(runs, "runs", 1, MAX_RUNS)


def worker_count(workers: int | None = None) -> int:
    """Return how many workers `batches` uses: by default, one for each usable core."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return _checked(workers, None)[0] or _default.get()[0] or cores or 1


def batches(
    job: Callable[[range], T],
    runs: range,
    *,
    workers: int | None = None,
    executor: Executor | None = None,
) -> Iterator[Batch[T]]:
    """Yield `job`'s results on consecutive parts of `runs`, in order.

    The parts' lengths follow the measured speed, so a run's result must depend on its number
    alone. `workers` is the number of threads or, with `executor`, of the executor's own workers.
    """
    workers, executor = _checked(workers, executor)
    if workers is None and executor is None:
        executor = _default.get()[1]
    workers = worker_count(workers)
    if executor is not None:
        yield from _feed(job, runs, executor, workers, _EXECUTOR_BATCH_SECONDS)
        return
    stop = bytearray(1)
    threads = ThreadPoolExecutor(workers, initializer=setattr, initargs=(_thread, "stop", stop))
    try:
        yield from _feed(job, runs, threads, workers, _THREAD_BATCH_SECONDS)
    finally:
        stop[0] = 1
        threads.shutdown(wait=False, cancel_futures=True)


def _checked(workers: int | None, executor: Executor | None) -> tuple[int | None, Executor | None]:
    if executor is not None and not isinstance(executor, Executor):
        raise InputError(f"executor must be a concurrent.futures.Executor, not {shown(executor)}")
    return None if workers is None else whole(workers, "workers", 1, MAX_WORKERS), executor


def _timed(job: Callable[[range], T], part: range) -> tuple[Batch[T], float]:
    start = time.perf_counter()
    return Batch(part, job(part)), time.perf_counter() - start


def _feed(
    job: Callable[[range], T], runs: range, executor: Executor, workers: int, seconds: float
) -> Iterator[Batch[T]]:
    busy: set[Future[tuple[Batch[T], float]]] = set()
    early: dict[int, Batch[T]] = {}
    unsent, due, length = runs, runs.start, 1
    try:
        with progress(len(runs), "run") as advance:
            while unsent or busy:
                while unsent and len(busy) < 2 * workers:
                    # Parts shrink towards the end, so that the workers finish together.
                    taken = min(length, max(len(unsent) // (2 * workers), length // 16, 1))
                    busy.add(executor.submit(_timed, job, unsent[:taken]))
                    unsent = unsent[taken:]
                finished, busy = wait(busy, timeout=0.25, return_when=FIRST_COMPLETED)
                for future in finished:
                    batch, took = future.result()
                    early[batch.runs.start] = batch
                    growth = min(8.0, seconds / max(took, 1e-9))
                    length = max(1, round(len(batch.runs) * growth))
                    advance(len(batch.runs))
                while due in early:
                    batch = early.pop(due)
                    due = batch.runs.stop
                    yield batch
    finally:
        for future in busy:
            future.cancel()
