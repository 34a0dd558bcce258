"""What test_mpi.py runs on four ranks. Each rank leaves its findings in a JSON file."""

import json
import time
from pathlib import Path
from unittest import mock

from mpi4py import MPI

from porstheory import maxproblem
from porstheory.common.checks import InputError
from porstheory.maxproblem import Setup, messages, mpi, ranks
from tests.command_line import run

WORLD = MPI.COMM_WORLD
RANK = WORLD.Get_rank()
SMALL = {"depth": 5, "population": 12, "islands": 3, "max_generations": 100}
SETTINGS = [
    {"send_interval": 3, "accept_after": 8},
    {"send_interval": 0, "accept_after": 0, "send_rate": 1, "max_generations": 25},
    {"send_interval": 10**9, "max_generations": 10**9},
    {"population": 3000, "send_interval": 9, "accept_after": 0},  # several turns to a send
    {"depth": 11, "send_interval": 4, "accept_after": 4, "max_generations": 20, "max_nodes": 90},
    {"depth": 4, "population": 400},  # islands tie
    {"depth": 0},
    {"max_generations": 0},
]


def both_ways(**settings):
    if found := mpi.evolve(runs=4, **settings):
        alone = maxproblem.evolve(found.setup, runs=4, rng=found.seed)
        return [
            [runs.solved.tolist(), runs.generations.tolist(), list(map(str, runs.best_trees))]
            for runs in (found, alone)
        ]


def timed(**settings):
    if found := mpi.evolve_async(runs=3, rng=1, **SMALL | settings):
        names = "solved", "seconds", "offspring", "sends"
        values = [float(tree.value) for tree in found.best_trees]
        return {name: getattr(found, name).tolist() for name in names} | {"values": values}


def loading():
    """Return when this rank began and ended its first loading of the kernels."""
    moments, load = [], ranks._load_kernels

    def watched():
        moments.append(time.monotonic())
        load()
        moments.append(time.monotonic())

    with mock.patch.object(ranks, "_load_kernels", watched):
        mpi.evolve(**SMALL, runs=1)
    return moments[:2]


def waiting():
    """Return the probes of a rank, and the seconds that they took, while the master is busy."""
    link, began = messages.Link, time.monotonic()
    with (
        mock.patch.object(link, "_take", autospec=True, side_effect=link._take) as probes,
        mpi.master() as master,
    ):
        if master:
            time.sleep(0.3)
    return probes.call_count, time.monotonic() - began


def offers():
    """Return how often an island is offered the global best, by the rate of sends."""
    counts = {}
    for rate in (0, 1):
        with mock.patch.object(ranks, "offer", side_effect=ranks.offer) as offer:
            timed(depth=11, send_seconds=0, send_rate=rate, max_generations=200 + 1800 * rate)
        counts[rate] = offer.call_count
    return counts


def refused(function, **settings):
    try:
        function(**settings)
    except InputError as error:
        return str(error)


def cut_short():
    with mpi.master() as master:
        if master:
            job = master.job(Setup(**SMALL), 1)
            with mock.patch.object(ranks, "consider", side_effect=InputError):
                refused(job, runs=range(1))
            return refused(job, runs=range(1))


def failing():
    broken = mock.Mock(side_effect=ValueError("no\nluck")) if RANK > 1 else ranks.advance
    with mock.patch.object(ranks, "advance", broken):
        return [command("--mpi"), command("--mpi", "--async")]


def command(*args):
    return run("max", "--depth", 5, "--islands", 3, "--population", 20, "--format", "csv", *args)


found = {"loading": loading(), "waiting": waiting(), "offers": offers()}
found["in step"] = [both_ways(**SMALL | settings, rng=2) for settings in SETTINGS]
found["unseeded"] = both_ways(**SMALL)
found["rank 0 decides"] = both_ways(**SMALL | {"depth": 5 + RANK}, rng=RANK)
found["refused"] = [
    refused(mpi.evolve, islands=2),
    refused(mpi.evolve, islands=3, runs=0),
    refused(mpi.evolve_async, islands=3, send_seconds=-1),
    refused(mpi.evolve_async, islands=3, send_interval=3),
    refused(mpi.evolve, comm="world"),
]
found["cut short"] = cut_short()
found["solved"] = timed(send_seconds=0.001, accept_after=0, max_generations=10**9)
found["unsolved"] = timed(depth=9, max_generations=15)
found["failing"] = failing()
found["stored"] = [
    command("--mpi", "--tournament", "3,5", "--runs", runs, "--out", "runs") for runs in (2, 5)
]
found["timed"] = command("--mpi", "--async", "--send-seconds", "0,1", "--runs", 2, "--out", "timed")
found["misused"] = [
    command("--mpi", *args)
    for args in (
        ["--runs", "x"],
        ["--nonsense"],
        ["--workers", 2],
        ["--depth", 12],
        ["--islands", 4],
    )
]
found["half"] = both_ways(**SMALL | {"islands": 1}, rng=1, comm=WORLD.Split(RANK // 2))
Path(f"{RANK}.json").write_text(json.dumps(found))
