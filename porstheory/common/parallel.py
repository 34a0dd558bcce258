"""Independent runs, in batches, on this machine's threads or through any executor."""

import os
import pickle
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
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
# A job is pickled for each batch, so a large one gets batches long enough to stay below this.
_BYTES_A_SECOND = 20e6
# Runs vary in length, so a batch is at most this many times the one that was measured.
_GROWTH = 8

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
    with closing(rounds([(job, runs)], len(runs), workers=workers, executor=executor)) as ready:
        for finished in ready:
            yield from (batch for _, batch in finished)


def rounds(
    tasks: Iterable[tuple[Callable[[range], T], range]],
    total: int,
    *,
    workers: int | None = None,
    executor: Executor | None = None,
) -> Generator[list[tuple[int, Batch[T]]], None, None]:
    """Do `batches` for several pairs of a job and its runs, with no idle workers between them.

    At least four times a second, this yields the batches that have become ready, each with the
    position of its task. A task is not taken from `tasks` until there is room for it. `total` is
    the number of all runs. Closing the generator stops the work.
    """
    workers, executor = _checked(workers, executor)
    if workers is None and executor is None:
        executor = _default.get()[1]
    workers = worker_count(workers)
    waiting = (
        _Task(position, job, _batch_seconds(job, executor, workers), runs, runs.start)
        for position, (job, runs) in enumerate(tasks)
        if runs
    )
    if executor is not None:
        yield from _feed(waiting, total, executor, workers)
        return
    stop = bytearray(1)
    threads = ThreadPoolExecutor(workers, initializer=setattr, initargs=(_thread, "stop", stop))
    try:
        yield from _feed(waiting, total, threads, workers)
    finally:
        stop[0] = 1
        threads.shutdown(wait=False, cancel_futures=True)


def _checked(workers: int | None, executor: Executor | None) -> tuple[int | None, Executor | None]:
    if executor is not None and not isinstance(executor, Executor):
        raise InputError(f"executor must be a concurrent.futures.Executor, not {shown(executor)}")
    return None if workers is None else whole(workers, "workers", 1, MAX_WORKERS), executor


def _batch_seconds(job: object, executor: Executor | None, workers: int) -> float:
    if executor is None:
        return _THREAD_BATCH_SECONDS
    try:
        size = len(pickle.dumps(job))
    except (pickle.PicklingError, AttributeError, TypeError):  # not every executor needs to
        size = 0
    return max(_EXECUTOR_BATCH_SECONDS, workers * size / _BYTES_A_SECOND)


@dataclass
class _Task(Generic[T]):
    position: int
    job: Callable[[range], T]
    #: How long a batch should last.
    seconds: float
    unsent: range
    #: The first run that has not been handed back, and the finished batches that wait for it.
    due: int
    early: dict[int, Batch[T]] = field(default_factory=dict)
    length: int = 1
    #: Whether `length` is still too short, and whether a batch is out to measure the speed.
    growing: bool = True
    measuring: bool = False

    def take(self, count: int) -> range:
        part, self.unsent = self.unsent[:count], self.unsent[count:]
        self.measuring = self.growing
        return part

    def receive(self, batch: Batch[T], took: float) -> Iterator[tuple[int, Batch[T]]]:
        speedup = self.seconds / max(took, 1e-9)
        self.length = max(1, round(len(batch.runs) * min(speedup, _GROWTH)))
        self.growing, self.measuring = speedup > _GROWTH, False
        self.early[batch.runs.start] = batch
        while self.due in self.early:
            batch = self.early.pop(self.due)
            self.due = batch.runs.stop
            yield self.position, batch


def _timed(job: Callable[[range], T], part: range) -> tuple[Batch[T], float]:
    start = time.perf_counter()
    return Batch(part, job(part)), time.perf_counter() - start


def _feed(
    waiting: Iterator[_Task[T]], total: int, executor: Executor, workers: int
) -> Iterator[list[tuple[int, Batch[T]]]]:
    busy: dict[Future[tuple[Batch[T], float]], _Task[T]] = {}
    begun: list[_Task[T]] = []
    unsent = total
    try:
        with progress(total, "run") as advance:
            while True:
                while len(busy) < 2 * workers and (task := _next_task(begun, waiting)):
                    # Parts shrink towards the end, so that the workers finish together.
                    share = max(unsent // (2 * workers), task.length // 16, 1)
                    part = task.take(min(task.length, share))
                    busy[executor.submit(_timed, task.job, part)] = task
                    unsent -= len(part)
                if not busy:
                    return
                ready: list[tuple[int, Batch[T]]] = []
                for future in wait(busy, timeout=0.25, return_when=FIRST_COMPLETED).done:
                    batch, took = future.result()
                    ready += busy.pop(future).receive(batch, took)
                    advance(len(batch.runs))
                yield ready
    finally:
        for future in busy:
            future.cancel()


def _next_task(begun: list[_Task[T]], waiting: Iterator[_Task[T]]) -> _Task[T] | None:
    """Return the task to take a batch from. One of unknown speed gives way to any other."""
    begun[:] = [task for task in begun if task.unsent]
    for task in begun:
        if not task.measuring:
            return task
    if fresh := next(waiting, None):
        begun.append(fresh)
    return fresh or max(begun, key=lambda task: task.length, default=None)
