"""The tests of whether trees are independent draws from a distribution.

Each p-value is exact or an upper bound, for a sample of any size, and none depends on a seed or on
the order of the trees.
"""

import functools
import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import special

from porstheory.experiments.audit import measures
from porstheory.experiments.audit.halving import Halving, binomial_p
from porstheory.experiments.audit.null import TALLIES, Null
from porstheory.experiments.statistics import Floats
from porstheory.theory.families import Trees
from porstheory.theory.weights import ADDED, PLACES, ROOT, STORED
from porstheory.trees.tree import ONE, RCL, Tree, trusted

#: The most nodes in a subtree whose split is tested.
MAX_SUBTREE_SIZE = 64
#: The most trees in a family in which those that were never drawn are tested and named.
MAX_LISTED_TREES = 20_000
#: How many trees, and values, are named as over-drawn, and as under-drawn.
EXTREMES = 3

_PLACES = {ROOT: "as the root", STORED: "under a Sto", ADDED: "under a +"}


class Test(NamedTuple):
    """One test, and the event that tells most against the distribution."""

    name: str
    #: Corrected for the events within this test, but not for the other tests.
    p_value: float
    event: str
    drawn: int
    expected: float
    #: The Kolmogorov distance from the exact distribution, if each tree has one outcome.
    gap: float | None = None


class Extreme(NamedTuple):
    """A tree or a value that was drawn too often or too seldom."""

    item: Tree | int
    drawn: int
    expected: float


class Choices:
    """How often each choice was made, over all the nodes of some trees of up to `size` nodes."""

    def __init__(self, size: int) -> None:
        self.top = min(size, MAX_SUBTREE_SIZE)
        self.splits = np.zeros((len(PLACES), MAX_SUBTREE_SIZE + 1, MAX_SUBTREE_SIZE))
        self.leaves = np.zeros(2)
        self.sides = np.zeros(2)

    def count(self, nodes: measures.Nodes, places: measures.Ints, times: Floats) -> None:
        """Add the choices of trees, each drawn so many `times`."""
        _, rows, columns = self.splits.shape
        cells = (places * rows + nodes.sizes) * columns + nodes.lefts
        cells[nodes.sizes > self.top] = 0  # no subtree has that cell's size
        weights = np.tile(times, len(cells))
        counts = np.bincount(cells.ravel(), weights, self.splits.size)
        self.splits += counts.reshape(self.splits.shape)
        self.leaves += [nodes.are(leaf).sum(axis=0) @ times for leaf in (ONE, RCL)]
        excess = (2 * nodes.lefts + 1 - nodes.sizes) * (nodes.lefts > 0)
        self.sides += [side.sum(axis=0) @ times for side in (excess > 0, excess < 0)]

    def add(self, other: "Choices") -> None:
        """Add the choices of other trees."""
        self.splits += other.splits
        self.leaves += other.leaves
        self.sides += other.sides

    def tests(self, null: Null, places: tuple[int, ...], top: int) -> list[Test]:
        """Test the leaves, the symmetry, and the subtrees of up to `top` nodes at `places`."""
        leaves = ["leaves that are 1", "leaves that are Rcl"]
        sides = [f"+ nodes whose {side} operand is the larger" for side in ("left", "right")]
        tests = _ordered("leaves", null.leaves, self.leaves, lambda cells: leaves[cells[0]])
        if self.top > 3:
            tests += _ordered("symmetry", np.full(2, 0.5), self.sides, lambda c: sides[c[0]])
        tests = [test._replace(gap=None) for test in tests]
        # How many subtrees have a size follows from the choices made in larger ones. Given those,
        # their own choices are multinomial.
        states, halving = _subtrees(null, places, min(top, self.top))
        if halving:
            found = halving.test(np.concatenate([self.splits[p, n, : n - 1] for p, n in states]))
            place, size = states[found.group]
            event = f"subtrees of {size} nodes {_PLACES[place]} that are {_split(found.cells)}"
            tests.append(Test("subtrees", found.p_value, event, found.drawn, found.expected))
        return tests


def size_tests(
    null: Null, codes: Sequence[str], times: Floats, values: NDArray[Any], pooled: Choices
) -> tuple[list[Test], list[Extreme]]:
    """Test distinct trees of one size, each drawn so many `times`, and add to `pooled`."""
    size, total = len(codes[0]), int(times.sum())
    choices = Choices(size)
    logs, roots = np.empty(len(codes)), np.zeros(size)
    tallies = {name: np.zeros(size // 2 + 1) for name in TALLIES}
    for part, nodes in measures.batches(codes):
        places = nodes.places()
        choices.count(nodes, places, times[part])
        logs[part] = null.log_chances(nodes, places)
        roots += np.bincount(nodes.lefts[0], times[part], size)
        for name, counts in tallies.items():
            found = TALLIES[name](nodes.sizes, nodes.lefts).sum(axis=0)
            counts += np.bincount(found, times[part], len(counts))
    pooled.add(choices)

    tests = []
    if (impossible := logs == -math.inf).any():
        drawn = int(times[impossible].sum())
        event = f"trees that cannot be drawn, such as {trusted(codes[impossible.argmax()])}"
        tests.append(Test("possible", 0.0, event, drawn, 0.0, drawn / total))
    single, extremes = _single_trees(null, codes, times, logs)
    if null.coincidences[size] < 1:
        tests += [*single, _repeats(null, size, times)]
    if chances := null.values(size):
        known, cells = list(chances), np.array(list(chances.values()))
        counts = np.bincount(values, times, known[-1] + 1)[known].astype(float)
        tests += _ordered("value", cells, counts, lambda c: f"trees of value {_span(c, known)}")
        if len(known) > 1:
            extremes += _extremes(known.__getitem__, counts, total, cells)
    root = null.choices[ROOT, size, : max(size - 1, 1)]
    tests += _ordered("root", root, roots[: len(root)], lambda c: f"roots that are {_split(c)}")
    for name, counts in tallies.items():
        cells = null.tallies[name][size, : len(counts)]
        tests += _ordered(name, cells, counts, functools.partial(_with, name))
    return tests + choices.tests(null, (STORED, ADDED), size - 1), extremes


def _ordered(name: str, chances: Floats, counts: Floats, say: Callable[[range], str]) -> list[Test]:
    """Return the test of counts in ordered cells, or none if the outcome is certain."""
    if chances.max() > 1 - 1e-12:
        return []
    found = Halving([chances]).test(counts)
    gap = float(np.abs(np.cumsum(counts / max(counts.sum(), 1) - chances)).max())
    return [Test(name, found.p_value, say(found.cells), found.drawn, found.expected, gap)]


@functools.lru_cache(maxsize=4)
def _subtrees(
    null: Null, places: tuple[int, ...], top: int
) -> tuple[list[tuple[int, int]], Halving | None]:
    rows = {(p, n): null.choices[p, n, : n - 1] for p in places for n in range(3, top + 1)}
    rows = {state: row for state, row in rows.items() if np.count_nonzero(row) > 1}
    return list(rows), Halving(list(rows.values())) if rows else None


def _single_trees(
    null: Null, codes: Sequence[str], times: Floats, logs: Floats
) -> tuple[list[Test], list[Extreme]]:
    """Test each tree's own count. Its share of the false-alarm rate is its chance."""
    total, family = int(times.sum()), Trees(len(codes[0]), null.family.name)
    if family.size <= 30 and family.cardinality() <= MAX_LISTED_TREES:
        drawn = dict(zip(codes, times, strict=True))
        codes, logs = _all_trees(null, family)
        times = np.array([drawn.get(code, 0) for code in codes], float)
    chances = np.exp(logs)
    telling = np.flatnonzero(
        (times > 1) | (chances * total > 1) | (logs == -math.inf) & (times > 0)
    )
    if not len(telling):
        return [Test("trees", 1.0, "trees drawn more often than once", 0, 0.0)], []
    times, chances = times[telling], chances[telling]
    floored = chances.clip(1e-100, 1)  # which can only raise the p-value
    p_values = binomial_p(times, total, floored) / floored
    at = int(p_values.argmin())
    event = f"draws of {trusted(codes[telling[at]])}"
    test = Test("trees", min(float(p_values[at]), 1), event, int(times[at]), chances[at] * total)
    return [test], _extremes(lambda at: trusted(codes[telling[at]]), times, total, chances)


@functools.lru_cache(maxsize=16)
def _all_trees(null: Null, family: Trees) -> tuple[list[str], Floats]:
    codes = list(family.codes())
    logs = [null.log_chances(nodes, nodes.places()) for _, nodes in measures.batches(codes)]
    return codes, np.concatenate(logs)


def _repeats(null: Null, size: int, times: Floats) -> Test:
    """Test the number of trees that were drawn twice or more.

    The counts of a multinomial are negatively associated, so Chernoff's bound holds as it would
    for independent trees. Where the mean is not known, the mean number of equal pairs bounds it.
    """
    total, repeated = float(times.sum()), int((times > 1).sum())
    exact = size in null.classes
    mean = total * (total - 1) / 2 * null.coincidences[size]
    if exact and total > 1:
        chances, trees = null.classes[size]
        mean = trees @ special.betainc(2, total - 1, chances.clip(0, 1))
    p_value = 2 * math.exp(-special.kl_div(repeated, mean)) if exact or repeated > mean else 1
    return Test("repeats", min(p_value, 1), "trees drawn more than once", repeated, float(mean))


def _extremes(
    item: Callable[[int], Tree | int], counts: Floats, total: int, chances: Floats
) -> list[Extreme]:
    """Return the items that were most over-drawn, and then most under-drawn, by their deviance."""
    expected = total * chances
    scores = np.sign(counts - expected) * special.kl_div(counts, expected)
    order = np.argsort(-scores, kind="stable")
    over = [at for at in order[:EXTREMES] if scores[at] > 0.5]
    under = [at for at in order[::-1][:EXTREMES] if scores[at] < -0.5]
    return [Extreme(item(at), int(counts[at]), float(expected[at])) for at in over + under]


def _span(cells: range, labels: Sequence[int] | None = None) -> str:
    first, last = (labels[at] if labels else at for at in (cells[0], cells[-1]))
    return f"{first} to {last}" if first < last else f"{first}"


def _with(name: str, cells: range) -> str:
    return f"trees with {_span(cells)} {name}"


def _split(cells: range) -> str:
    kinds = ["a Sto"] if 0 in cells else []
    if lefts := cells[len(kinds) :]:
        kinds.append(f"a + with a left operand of size {_span(lefts)}")
    return ", or ".join(kinds)
