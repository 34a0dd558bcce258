import numpy as np
import pytest

import porstheory as pt
from porstheory.common.checks import InputError
from porstheory.experiments import audit, cluster, statistics, store
from porstheory.experiments.pors import PORS


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: statistics.success_rate(np.ma.array([1, 0], mask=[0, 1])), "masked"),
        (lambda: statistics.holm(range(10**12)), "length of p_values"),
        (lambda: store.read("pors", "."), "must be a Problem"),
        (lambda: store.read(PORS, "a\0"), "must be a path"),
        (lambda: store.results(None, {}, seed=1, runs=1), "must be a Problem"),
        (lambda: store.results(PORS, {"a": pt.Setup}, seed=1, runs=1), "not a set-up"),
        (lambda: audit.read_trees(""), "must be a path"),
        (lambda: audit.times_verdict([([1], [1])], ([1], [1])), "must map labels"),
        (lambda: audit.times_verdict({}, ([1], [1])), "must map labels"),
        (lambda: cluster.connect("tcp://127.0.0.1:0", timeout=np.nan).__enter__(), "timeout"),
    ],
)
def test_the_cause_is_named(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
