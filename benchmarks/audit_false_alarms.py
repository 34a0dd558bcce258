"""Measure the audit's false-alarm rate on correct samples, and its power against wrong ones.

    python benchmarks/audit_false_alarms.py [null | power] [--repeats N] [--seed N]

The samples come from `Trees.sample` and from the GA's compiled generators. The audit uses neither.
"""

import argparse
import itertools

import numpy as np
from tabulate import tabulate

import porstheory as pt
from porstheory.experiments.audit import audit_trees
from porstheory.experiments.statistics import success_rate

FAMILIES = ("T", "T*", "Ts", "Ts*")
# The sizes in one sample, and the number of trees of each.
SHAPES = [((5,), 2000), ((9,), 20), ((9,), 3000), ((16,), 100), ((16,), 2000), ((60,), 300)]
SHAPES += [((7, 10, 13, 16, 19), 100)]


def uniform(count, rng, size=16):
    return pt.Trees(size).sample(count, rng=rng)


def generator(size=16, **settings):
    return lambda count, rng: pt.MarkovSampler(**settings).sample(size, count, rng=rng)


def mixed(count, rng):
    foreign = rng.binomial(count, 0.1)
    return uniform(count - foreign, rng) + generator()(foreign, rng)


def copied(count, rng):
    trees = uniform(count - count // 100, rng)
    return trees + trees[: count // 100]


def distinct(count, rng):
    return list(dict.fromkeys(generator(12)(3 * count, rng)))[:count]


def selected(count, rng):
    """One tree in five is the fitter of two."""
    pairs = zip(uniform(count, rng), uniform(count, rng), rng.random(count), strict=True)
    return [b if draw < 0.2 and b.value > a.value else a for a, b, draw in pairs]


WRONG = {
    "the paper's generator, against uniform": (generator(), "uniform"),
    "uniform, against the paper's generator": (uniform, "markov"),
    "a tenth from the generator, against uniform": (mixed, "uniform"),
    "one tree in five is the fitter of two": (selected, "uniform"),
    "one tree in 100 is a copy": (copied, "uniform"),
    "repeats removed, 12 nodes": (distinct, "markov"),
    "no Sto at the root": (generator(root_store=False), "markov"),
    "Sto with chance 0.48": (generator(store=0.48), "markov"),
    "1 with chance 0.48": (generator(one=0.48), "markov"),
    "Sto with chance 0.48, 60 nodes": (generator(60, store=0.48), "markov"),
}


def false_alarms(repeats, rng):
    rows, everything = [], []
    for (sizes, count), against in itertools.product(SHAPES, ("uniform", "markov")):
        found = []
        for family, _ in itertools.product(FAMILIES, range(repeats)):
            trees = []
            for size in sizes:
                if against == "uniform":
                    trees += pt.Trees(size, family).sample(count, rng=rng)
                else:
                    trees += pt.MarkovSampler(family).sample(size, count, rng=rng)
            found.append(audit_trees(trees, family, against).p_value)
        alarms = [sum(p <= alpha for p in found) for alpha in (0.01, 0.05)]
        rows.append([against, " ".join(map(str, sizes)), count, len(found), *alarms])
        everything += found
    print(tabulate(rows, ["against", "sizes", "trees", "audits", "at 1%", "at 5%"]))
    for alpha in 0.01, 0.05:
        alarms = np.array(everything) <= alpha
        rate, low, high = success_rate(alarms)
        print(
            f"At {alpha:.0%}: {alarms.sum()} of {len(alarms)} audits, {rate:.2%} "
            f"(95% interval {low:.2%} to {high:.2%})"
        )


def power(repeats, rng):
    counts = 100, 1000, 10_000
    rows = [[name] for name in WRONG]
    for row, count in itertools.product(rows, counts):
        draw, against = WRONG[row[0]]
        audits = (audit_trees(draw(count, rng), "T", against) for _ in range(repeats))
        row.append(sum(audit.verdict == "finding" for audit in audits))
    print(tabulate(rows, [f"Findings in {repeats} audits; T, 16 nodes", *counts]))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("part", nargs="?", choices=("null", "power"))
    parser.add_argument("--repeats", type=int, help="audits of each kind: by default 50 and 20")
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    if given.part != "power":
        false_alarms(given.repeats or 50, np.random.default_rng(given.seed))
    if given.part != "null":
        power(given.repeats or 20, np.random.default_rng(given.seed))


if __name__ == "__main__":
    main()
