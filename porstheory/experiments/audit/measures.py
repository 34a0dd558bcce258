"""What the audit measures in many trees of one size, in arrays with a column for each tree."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from porstheory.evolution.layout import MAX_SIZE as MAX_WORD_SIZE
from porstheory.theory.weights import ADDED, ROOT, STORED
from porstheory.trees.tree import ONE, PLUS, RCL, STO, trusted

Ints = NDArray[np.intp]

_BATCH_NODES = 2**19


class Nodes(NamedTuple):
    """The nodes of some trees: row i has each tree's node i, in prefix order."""

    kinds: NDArray[np.uint8]
    #: The size of the node's subtree.
    sizes: Ints
    #: The size of the left operand of a ``+``, and 0 for any other node.
    lefts: Ints

    def are(self, node: str) -> NDArray[np.bool_]:
        """Return where the nodes are of this kind."""
        return self.kinds == ord(node)

    def places(self) -> Ints:
        """Return where each node stands: at the root, under a ``Sto`` or under a ``+``."""
        places = np.where(np.roll(self.are(STO), 1, axis=0), STORED, ADDED)
        places[0] = ROOT
        return places


def batches(codes: Sequence[str]) -> Iterator[tuple[slice, Nodes]]:
    """Yield the nodes of trees of one size, some at a time, with their place in `codes`."""
    size = len(codes[0])
    step = _BATCH_NODES // size + 1
    for start in range(0, len(codes), step):
        part = slice(start, start + step)
        kinds = np.frombuffer("".join(codes[part]).encode(), np.uint8).reshape(-1, size).T.copy()
        trees = np.arange(kinds.shape[1])
        plus, store = kinds == ord(PLUS), kinds == ord(STO)
        sizes = np.zeros((size + 1, len(trees)), np.intp)
        for at in reversed(range(size)):
            first = sizes[at + 1]
            second = sizes[at + 1 + first, trees]
            sizes[at] = 1 + first * (plus[at] | store[at]) + second * plus[at]
        yield part, Nodes(kinds, sizes[:-1], sizes[1:] * plus)


def values(codes: Sequence[str]) -> NDArray[Any]:
    """Return the values of trees of one size."""
    if len(codes[0]) > MAX_WORD_SIZE:
        return np.array([trusted(code).value for code in codes], object)
    return np.concatenate([_values(nodes) for _, nodes in batches(codes)])


def _values(nodes: Nodes) -> NDArray[np.int64]:
    """A subtree's value is the sum of its leaves, and so the difference of two running sums."""
    size, count = nodes.kinds.shape
    one, recall, store = map(nodes.are, (ONE, RCL, STO))
    total, memory = np.zeros((2, count), np.int64)
    # The running sum at the start of the outermost Sto that ends before each node, or -1.
    started = np.full((size + 1, count), -1, np.int64)
    for at in range(size):
        memory = np.where(started[at] < 0, memory, total - started[at])
        total += one[at] + recall[at] * memory
        trees = np.flatnonzero(store[at])
        ends = at + nodes.sizes[at, trees]
        outer = started[ends, trees]
        started[ends, trees] = np.where(outer < 0, total[trees], outer)
    return total
