"""Exact distributions, and the one test of whether draws follow them.

A *law* is a dict from each possible outcome to its chance, a Fraction.

`assert_follows` raises a false alarm with a chance of about `ALARM` at most, whatever the random
stream. It refuses to be called more than `MAX_CHECKS` times in a process, so a correct engine fails
the whole suite with at most about one stream in a thousand.
"""

import itertools
from collections import Counter
from fractions import Fraction

import numpy as np
from scipy import stats

MAX_CHECKS = 500
ALARM = 1e-3 / MAX_CHECKS
#: The least expected count in a cell, so that Pearson's statistic is chi-squared far into its tail.
LEAST_EXPECTED = 50

_checks = itertools.count(1)


class Settings:
    """An oracle's settings. The class holds the defaults, and ``vars()`` what was given."""

    def __init__(self, **given):
        assert all(hasattr(self, name) for name in given), given
        vars(self).update(given)

    def but(self, **changes):
        return type(self)(**vars(self) | changes)

    def __repr__(self):
        return f"{type(self).__name__}({', '.join(f'{k}={v}' for k, v in vars(self).items())})"


def surely(outcome):
    return {outcome: Fraction(1)}


def weighted(pairs):
    """Return the law in which outcomes are as likely as their weights, given as pairs."""
    pairs = list(pairs)
    total = sum(weight for _, weight in pairs)
    return _summed((outcome, Fraction(weight) / total) for outcome, weight in pairs if weight)


def uniform(outcomes):
    return weighted((outcome, 1) for outcome in outcomes)


def either(chance, law, other):
    """Return `law` with this chance, and otherwise `other`."""
    return then(weighted([(0, chance), (1, 1 - chance)]), (law, other).__getitem__)


def then(law, step):
    """Return the law of a draw from ``step(x)``, where x follows `law`."""
    return _summed((y, p * q) for x, p in law.items() for y, q in step(x).items())


def image(law, function):
    """Return the law of ``function(x)``. It serves for counts as well."""
    return _summed((function(outcome), chance) for outcome, chance in law.items())


def independent(*laws):
    """Return the law of a tuple of independent draws."""
    joint = image(laws[0], lambda x: (x,)) if laws else surely(())
    for law in laws[1:]:
        joint = {(*xs, y): p * q for xs, p in joint.items() for y, q in law.items()}
    return joint


def _summed(pairs):
    found = {}
    for outcome, chance in pairs:
        before = found.get(outcome)
        found[outcome] = chance if before is None else before + chance
    return found


def tally(*arrays):
    """Return the first index and the count of each distinct row of these arrays, side by side."""
    keys, rng = np.zeros(len(arrays[0]), np.uint64), np.random.default_rng(0)
    for array in arrays:
        rows = np.ascontiguousarray(array).reshape(len(keys), -1).view(np.uint8)
        rows = rows if rows.shape[1] % 2 else rows.view(np.uint16)
        factors = rng.integers(2**64, size=rows.shape[1], dtype=np.uint64)
        keys += np.einsum("ij,j->i", rows, factors)  # two rows collide with a chance under 2^-48
    _, firsts, counts = np.unique(keys, return_index=True, return_counts=True)
    return zip(firsts.tolist(), counts.tolist(), strict=True)


def p_value(counts, law):
    """Return how well the counts of independent draws fit a law; 0 if one is impossible.

    It joins two tests by Bonferroni's bound: Pearson's, which sees many small errors, and an exact
    binomial test of each outcome, which sees one wrong outcome among thousands.
    """
    if any(outcome not in law for outcome in counts):
        return 0.0
    chances = np.array([float(chance) for chance in law.values()])
    assert abs(chances.sum() - 1) < 1e-9, "the chances do not sum to 1"
    found = np.array([counts.get(outcome, 0) for outcome in law])
    total = found.sum()
    assert total >= 2 * LEAST_EXPECTED, "too few draws"
    cases = np.unique(np.column_stack([found, chances]), axis=0).T
    below = stats.binom.cdf(cases[0], total, cases[1])
    above = stats.binom.sf(cases[0] - 1, total, cases[1])
    each = 2 * len(law) * min(below.min(), above.min())

    cells = [[0, 0.0]]  # rare outcomes are pooled, in an order that the draws have no part in
    order = np.argsort(chances, kind="stable")
    for count, chance in zip(found[order].tolist(), chances[order].tolist(), strict=True):
        if cells[-1][1] >= LEAST_EXPECTED:
            cells.append([0, 0.0])
        cells[-1][0] += count
        cells[-1][1] += chance * total
    if cells[-1][1] < LEAST_EXPECTED:
        cells[-2:] = [np.sum(cells[-2:], axis=0)]
    seen, expected = np.array(cells).T
    pearson = stats.chi2.sf(((seen - expected) ** 2 / expected).sum(), max(len(cells) - 1, 1))
    return min(1.0, 2 * min(each, pearson))


def assert_follows(draws, law, *, unlike):
    """Assert that the draws, or their counts, fit `law`, and that they reject the law `unlike`."""
    assert next(_checks) <= MAX_CHECKS, "the suite's false-alarm rate no longer holds"
    counts = Counter(draws)
    impossible = [outcome for outcome in counts if outcome not in law]
    assert not impossible, f"{len(impossible)} impossible outcomes, such as {impossible[0]}"
    total = counts.total()

    def worst():
        expected = {outcome: float(chance) * total for outcome, chance in law.items()}
        outcome = max(law, key=lambda x: (counts[x] - expected[x]) ** 2 / (expected[x] + 1))
        return f"{outcome} came {counts[outcome]} times, not about {expected[outcome]:.1f}"

    p = p_value(counts, law)
    assert p > ALARM, f"p = {p:.2g}: in {total} draws, {worst()}"
    assert p_value(counts, unlike) <= ALARM, "the test is too weak to reject the wrong law"
