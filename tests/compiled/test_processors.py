"""Results do not depend on the processor's vector instructions."""

import os
import subprocess
import sys

import pytest

PROGRAM = """
import porstheory as pt
from porstheory import maxproblem

for size in (16, 70, 188):
    print(pt.MarkovSampler("Ts*").sample(size, 5, rng=1))
    for crossover in ("plain", "Ts", "Ts*", "inherited"):
        runs = pt.evolve(size, crossover=crossover, max_matings=5_000, runs=4, rng=1)
        print(runs.matings, runs.best_values, runs.best_trees)
for depth in (2, 5, 8, 11):
    runs = maxproblem.evolve(depth, islands=2, max_generations=100, runs=3, rng=1)
    print(runs.generations, runs.best_values.tolist(), runs.best_trees)
"""


def printed(**variables):
    command = [sys.executable, "-c", PROGRAM]
    return subprocess.check_output(command, env=os.environ | variables, text=True).splitlines()


@pytest.mark.deep
def test_a_generic_processor_gives_the_same_runs(tmp_path):
    generic = printed(NUMBA_CPU_NAME="generic", NUMBA_CACHE_DIR=str(tmp_path))
    assert len(generic) == 19
    assert generic == printed()
