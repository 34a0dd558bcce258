import functools
import threading
from concurrent.futures import Executor, Future, ThreadPoolExecutor

import numpy as np
import pytest

from porstheory.common import parallel
from porstheory.common.checks import InputError


class Simulated(Executor):
    """Does each batch at once, and reports the time that it would take at `cost` a run."""

    def __init__(self, cost):
        self.cost, self.parts = cost, []

    def submit(self, timed, job, part):
        self.parts.append(part)
        future = Future()
        future.set_result((timed(job, part)[0], self.cost * len(part)))
        return future


def nothing(*_):
    return None


@pytest.mark.parametrize("workers", [1, 2, 7])
@pytest.mark.parametrize("runs", [range(0), range(1), range(5, 6), range(3, 5000)])
def test_batches_cover_the_runs_in_order(runs, workers):
    done = list(parallel.batches(list, runs, workers=workers))
    assert [run for batch in done for run in batch.result] == list(runs)
    assert all(batch.result == list(batch.runs) for batch in done)


def test_a_late_first_batch_still_comes_first():
    overtaken = threading.Event()

    def job(part):
        if 0 in part:
            assert overtaken.wait(30)
        elif 99 in part:
            overtaken.set()
        return list(part)

    done = parallel.batches(job, range(100), workers=2)
    assert [run for batch in done for run in batch.result] == list(range(100))


def test_rounds_keep_each_task_apart_and_in_order():
    spans = [range(300), range(0), range(7, 9), range(1000, 3000)]
    tasks = [(lambda part, k=k: [(k, run) for run in part], span) for k, span in enumerate(spans)]
    found = [[] for _ in spans]
    for ready in parallel.rounds(tasks, sum(map(len, spans)), workers=3):
        for position, batch in ready:
            found[position] += batch.result
    assert found == [[(k, run) for run in span] for k, span in enumerate(spans)]


@pytest.mark.parametrize(
    ("setups", "runs", "cost", "workers"),
    [(1, 100_000, 1e-3, 2), (1, 10**7, 1e-4, 64), (45, 500, 0.05, 16), (1000, 1000, 1e-3, 64)],
)
def test_batches_outlast_their_overhead(setups, runs, cost, workers):
    """At 10 ms a batch, which is ten times what Dask documents, the overhead is under 10%."""
    executor = Simulated(cost)
    tasks = [(nothing, range(runs))] * setups
    list(parallel.rounds(tasks, setups * runs, workers=workers, executor=executor))
    assert sum(map(len, executor.parts)) == setups * runs
    assert 0.01 * len(executor.parts) < 0.1 * setups * runs * cost
    assert max(map(len, executor.parts)) * cost <= 0.51  # and a kill loses little


def test_a_job_that_is_large_to_pickle_gets_longer_batches():
    executor = Simulated(0.01)
    job = functools.partial(nothing, bytes(4_000_000))
    list(parallel.batches(job, range(10**6), workers=50, executor=executor))
    assert max(map(len, executor.parts)) == 1000


def test_closing_tells_running_jobs_to_stop():
    flags, release = [], threading.Event()

    def job(part):
        flags.append(parallel.stop_flag())
        assert 0 in part or release.wait(30)

    done = parallel.batches(job, range(10), workers=1)
    next(done)
    assert not flags[0][0]
    done.close()
    release.set()
    assert flags[0][0]
    assert not parallel.stop_flag()[0]


def test_a_jobs_error_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        list(parallel.batches(lambda part: 1 // (7 not in part), range(50)))


def test_running_on_is_a_default_for_its_block():
    def thread(**where):
        [batch] = parallel.batches(lambda _: threading.current_thread().name, range(1), **where)
        return batch.result

    before = parallel.worker_count()
    with ThreadPoolExecutor(1, "given") as pool, parallel.running_on(np.int64(37), pool):
        assert parallel.worker_count() == 37
        assert thread().startswith("given")
        assert not thread(workers=1).startswith("given")
    assert parallel.worker_count() == before
    assert not thread().startswith("given")


@pytest.mark.parametrize(
    "where", [{"workers": 0}, {"workers": 1.5}, {"workers": 10**6}, {"executor": "dask"}]
)
def test_bad_workers_are_refused(where):
    with pytest.raises(InputError, match=next(iter(where))):
        list(parallel.batches(list, range(3), **where))


@pytest.mark.parametrize(("share", "together"), [(0.4, 2), (1.5, 1)])
def test_threads_share_a_bounded_memory(share, together):
    meeting, inside, crowds = threading.Barrier(together, timeout=60), [], []

    def job(part):
        with parallel.room_for(int(share * parallel.MAX_WORKING_BYTES)):
            inside.append(part)
            meeting.wait()
            threading.Event().wait(0.02)  # time for an intruder
            crowds.append(len(inside))
            inside.remove(part)

    list(parallel.batches(job, range(4), workers=4))
    assert max(crowds) == together


def test_a_thread_that_cannot_start_is_one_line(monkeypatch):
    def fail(_):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", fail)
    with pytest.raises(InputError, match="fewer workers"):
        list(parallel.batches(list, range(3)))
