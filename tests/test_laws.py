"""The test of fit itself: its false alarms and its power."""

from collections import Counter
from fractions import Fraction as F

import numpy as np
import pytest

from tests import laws

#: Chances from a sixth down to 1 in 2,000, many of them too small for a cell of their own.
ZIPF = laws.weighted((rank, F(1, rank)) for rank in range(1, 301))


def draws(law, count, rng):
    counts = rng.multinomial(count, [float(chance) for chance in law.values()])
    return {outcome: times for outcome, times in zip(law, counts, strict=True) if times}


@pytest.mark.parametrize("law", [ZIPF, laws.uniform("abc")], ids=["long tail", "three outcomes"])
def test_p_values_are_seldom_small_for_true_draws(law):
    rng = np.random.default_rng(1)
    found = np.array([laws.p_value(draws(law, 5_000, rng), law) for _ in range(300)])
    assert 0 < (found < 0.05).sum() < 30  # 15 are expected at most


def test_one_wrong_outcome_among_many_is_seen():
    law = laws.uniform(range(5_000))
    counts = draws(law, 200_000, np.random.default_rng(1))
    assert laws.p_value(counts, law) > laws.ALARM
    assert laws.p_value(counts | {7: 100}, law) < laws.ALARM
    assert laws.p_value(counts | {7: 0}, law) < laws.ALARM


def test_many_small_errors_are_seen():
    law, tilted = (laws.weighted((k, 20 + k % 2 * tilt) for k in range(500)) for tilt in (0, 1))
    assert laws.p_value(draws(tilted, 600_000, np.random.default_rng(1)), law) < laws.ALARM


def test_each_way_to_fail():
    fair, biased = laws.uniform("ab"), laws.weighted([("a", 3), ("b", 2)])
    counts = Counter(a=5_000, b=5_000)
    laws.assert_follows(counts, fair, unlike=biased)
    with pytest.raises(AssertionError, match="impossible"):
        laws.assert_follows(counts + Counter(c=1), fair, unlike=biased)
    with pytest.raises(AssertionError, match="came 5000 times"):
        laws.assert_follows(counts, biased, unlike=fair)
    with pytest.raises(AssertionError, match="too weak"):
        laws.assert_follows(counts, fair, unlike=fair)
