"""The number of runs that should decide a finding does decide it."""

import numpy as np
import pytest

from porstheory.claims.intervals import POWER, judged, runs_to_decide
from porstheory.experiments.statistics import Estimate


def share_decided(runs, gap):
    """Return how often the mean of `runs` normal values of deviation 1 is shown to exceed 0."""
    error = 1 / np.sqrt(runs)
    means = np.random.default_rng(1).normal(gap, error, 4000)
    found = [
        judged([Estimate(x, x - 2.576 * error, x + 2.576 * error)], (0, np.inf), "") for x in means
    ]
    return np.mean([one.verdict == "reproduced" for one in found])


def test_the_stated_runs_have_the_stated_power():
    runs = runs_to_decide(100, half_width=0.2576, gap=0.07)
    # 0.03 is over four standard errors: a false alarm has a chance below 1 in 10,000.
    assert share_decided(runs, 0.07) == pytest.approx(POWER, abs=0.03)
    assert share_decided(runs // 2, 0.07) < POWER - 0.2


def test_only_an_open_finding_says_what_would_decide_it():
    found = [
        judged([Estimate(x, x - 1, x + 1)], (0, np.inf), "", if_open="More.") for x in (-2, 0, 2)
    ]
    assert [one.evidence.endswith("More.") for one in found] == [False, True, False]


def test_one_narrow_miss_among_many_contradicts_nothing():
    open, narrow, plain = (Estimate(x, x - 1, x + 1) for x in (0, -1.01, -1.5))
    assert judged([narrow], (0, np.inf), "").verdict == "contradicted"
    found = judged([open] * 3 + [narrow], (0, np.inf), "")
    assert found.verdict == "inconclusive"
    assert "One lies outside, but not when they are widened" in found.evidence
    assert "outside" not in judged([open] * 4, (0, np.inf), "").evidence
    assert judged([open] * 3 + [plain], (0, np.inf), "").verdict == "contradicted"
