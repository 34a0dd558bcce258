"""How much of the GA's uneven difficulty a property of the sizes accounts for."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from porstheory.experiments.statistics import Estimate

_RESAMPLES = 1000


def explained_share(
    sizes: Sequence[int], times: NDArray[np.int64], ease: ArrayLike, confidence: float, seed: int
) -> Estimate:
    """Return the share of the variance of log mean time, about its line in size, that `ease` fits.

    `times` has a row of runs for each size. The share is the squared partial correlation, negated
    if more ease goes with more time. The interval is the percentile bootstrap's, over the runs of
    each size: it holds the sizes fixed, and says nothing of others.
    """
    line = np.vander(np.array(sizes, float), 2)
    off_line = np.eye(len(sizes)) - line @ np.linalg.pinv(line)
    rng = np.random.default_rng(seed)
    means = [[row.mean(), *rng.choice(row, (_RESAMPLES, len(row))).mean(1)] for row in times]
    time, cause = off_line @ np.log(means), off_line @ np.asarray(ease, float)
    correlation = cause @ time / (np.linalg.norm(cause) * np.linalg.norm(time, axis=0))
    shares = -correlation * abs(correlation)
    low, high = np.quantile(shares[1:], [(1 - confidence) / 2, (1 + confidence) / 2])
    return Estimate(float(shares[0]), float(low), float(high))
