"""Where the nodes of a picture of a tree go. Lengths are in points, and y grows downwards."""

from collections.abc import Sequence
from typing import NamedTuple

#: The height of a line of text in a box, and an upper bound on the width of a character.
LINE, CHARACTER = 12.0, 6.4
_PADDING, _GAP, _DROP = 10.0, 8.0, 16.0


class Box(NamedTuple):
    """A node, by the middle of its top edge."""

    x: float
    y: float
    width: float
    height: float


def boxes(parents: Sequence[int], labels: Sequence[Sequence[str]]) -> list[Box]:
    """Return a box for the lines of each label, given each node's parent in prefix order.

    As in Reingold and Tilford's method, neighbouring subtrees stand as close as their outlines
    allow, and a parent is centred over its children. The picture's top left corner is at (0, 0).
    """
    widths = [CHARACTER * max(3, *map(len, label)) + _PADDING for label in labels]
    height = LINE * max(map(len, labels)) + 4
    children: list[list[int]] = [[] for _ in parents]
    for node in range(1, len(parents)):
        children[parents[node]].append(node)

    shifts = [0.0] * len(parents)  # from the parent
    outlines: dict[int, list[tuple[float, float]]] = {}  # the left and right end of each level
    for node in reversed(range(len(parents))):
        below: list[tuple[float, float]] = []
        shift = 0.0
        for child in children[node]:
            own = outlines.pop(child)
            pairs = list(zip(below, own, strict=False))
            shift = shifts[child] = max((a[1] + _GAP - b[0] for a, b in pairs), default=0.0)
            lower = [(left + shift, right + shift) for left, right in own[len(pairs) :]]
            below = [(a[0], b[1] + shift) for a, b in pairs] + below[len(pairs) :] + lower
        for child in children[node]:
            shifts[child] -= shift / 2
        centred = [(left - shift / 2, right - shift / 2) for left, right in below]
        outlines[node] = [(-widths[node] / 2, widths[node] / 2), *centred]

    found = [Box(-min(left for left, _ in outlines[0]), 0.0, widths[0], height)]
    for node in range(1, len(parents)):
        above = found[parents[node]]
        found.append(Box(above.x + shifts[node], above.y + height + _DROP, widths[node], height))
    return found
