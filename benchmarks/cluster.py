"""Time Dask against this machine's threads, in one run: ``python benchmarks/cluster.py``.

The script starts a scheduler on 127.0.0.1 and two worker processes of one thread each, and gives
the same runs to them and to two threads. A ratio of 1 means no overhead. Connecting is timed, and
starting and compiling are not. The rounds are interleaved, and each figure is their median.
"""

import argparse
import contextlib
import statistics
import time

import distributed
import numpy as np
from tabulate import tabulate

import porstheory as pt
from porstheory import maxproblem
from porstheory.common.parallel import running_on
from porstheory.experiments.cluster import connect

WORKERS = 2


def pors(runs, seed):
    return pt.evolve(16, runs=runs, rng=seed).matings


def max_(runs, seed):
    return maxproblem.evolve(runs=runs, rng=seed).generations


LOADS = {"PORS, 16 nodes": (pors, 20_000), "MAX, depth 8": (max_, 200)}


def warm():
    with running_on(1):
        for work, _ in LOADS.values():
            work(1, 0)


def timed(place, work, runs, seed):
    start = time.perf_counter()
    with place:
        result = work(runs, seed)
    return time.perf_counter() - start, result


@contextlib.contextmanager
def scheduler():
    """Yield the address of a scheduler whose workers have compiled both engines."""
    with distributed.LocalCluster(
        n_workers=WORKERS,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
    ) as cluster:
        with distributed.Client(cluster, set_as_default=False) as client:
            client.wait_for_workers(WORKERS, timeout=120)
            pinned = [client.submit(warm, workers=[one], pure=False) for one in client.nthreads()]
            client.gather(pinned)
        yield cluster.scheduler_address


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--scale", type=float, default=1, help="multiplies the numbers of runs")
    args = parser.parse_args()
    warm()
    rows = []
    with scheduler() as address:
        for name, (work, usual) in LOADS.items():
            runs, rounds = max(round(usual * args.scale), 1), []
            for seed in range(args.rounds):
                local, ours = timed(running_on(WORKERS), work, runs, seed)
                remote, theirs = timed(connect(address), work, runs, seed)
                np.testing.assert_array_equal(ours, theirs)
                rounds.append((local, remote, remote / local))
            rows.append([name, runs, *map(statistics.median, zip(*rounds, strict=True))])
    print(tabulate(rows, ["Load", "Runs", "Threads, s", "Dask, s", "Ratio"], floatfmt=".2f"))


if __name__ == "__main__":
    main()
