"""Pictures of trees, with the value at each node, as in Figure 1 of Ashlock and Lathrop (1996)."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from porstheory.common.checks import InputError, one_of, whole
from porstheory.common.figures import PICTURE_FORMATS, figure_bytes
from porstheory.trees import layout, shape
from porstheory.trees.notation import Language

if TYPE_CHECKING:
    from matplotlib.figure import Figure

#: The formats of a picture, which are the endings of their files. ``tex`` is for LaTeX's forest.
FORMATS = (*PICTURE_FORMATS, "tex")
#: The most nodes in a picture.
MAX_SIZE = 1_000
#: The most nodes for forest, which takes minutes over a deep tree of 200.
MAX_FOREST_SIZE = 64
#: The most nodes that a notebook draws unasked.
MAX_INLINE_SIZE = 200
#: The most pixels in a PNG.
MAX_PIXELS = 40_000_000

_LARGEST_PAGE = 14_400  # points, by the PDF standard
_MARGIN = 2.0
_INK, _PAPER = "#005a8f", "#f2f2f2"


def checked_format(size: int, format: str) -> str:
    """Return `format`, if a tree of `size` nodes can be drawn in it."""
    format = one_of(format, "picture format", FORMATS)
    whole(size, "the number of nodes in a picture", 1, MAX_SIZE)
    if format == "tex":
        whole(size, "the number of nodes for forest", 1, MAX_FOREST_SIZE, "draw a PDF instead")
    return format


def picture(code: str, language: Language, values: Sequence[str] | None, format: str) -> bytes:
    """Return the file that shows a tree, with `values` under the names of its nodes."""
    format = checked_format(len(code), format)
    names = [language.names[node] for node in code]
    labels = list(zip(names, values, strict=True) if values else zip(names))
    if format == "tex":
        return _forest(shape.depths(code, language.arity), labels).encode()
    return _drawn(shape.parents(code, language.arity), labels, format)


def _forest(depths: list[int], labels: Sequence[Sequence[str]]) -> str:
    source = [
        r"% Needs \usepackage{forest}",
        r"\begin{forest}",
        "for tree={draw, rounded corners, align=center, minimum width=2.4em, inner sep=2pt,",
        "  parent anchor=south, child anchor=north}",
    ]
    for depth, following, (name, *value) in zip(depths, [*depths[1:], 0], labels, strict=True):
        text = name + "".join(rf"\\\textbf{{{digits}}}" for digits in value)
        source.append(f"{'  ' * depth}[{{{text}}}{']' * (depth - following + 1)}")
    return "\n".join([*source, r"\end{forest}", ""])


def _drawn(parents: list[int], labels: Sequence[Sequence[str]], format: str) -> bytes:
    boxes = layout.boxes(parents, labels)
    width = max(box.x + box.width / 2 for box in boxes) + 2 * _MARGIN
    height = max(box.y + box.height for box in boxes) + 2 * _MARGIN
    scale = min(1, _LARGEST_PAGE / max(width, height))
    inches = (scale * width / 72, scale * height / 72)
    dpi = min(200, math.floor(math.sqrt(MAX_PIXELS / math.prod(inches))))
    if format == "png" and dpi * scale < 60:
        raise InputError("this tree is too large to be read in a PNG; draw a PDF or an SVG")

    def draw(figure: Figure) -> None:
        from matplotlib.collections import LineCollection, PatchCollection
        from matplotlib.patches import FancyBboxPatch

        axes = figure.add_axes((0, 0, 1, 1))
        axes.set(xlim=(-_MARGIN, width - _MARGIN), ylim=(height - _MARGIN, -_MARGIN))
        axes.set_axis_off()
        edges = [
            [(boxes[parent].x, boxes[parent].y + box.height), (box.x, box.y)]
            for parent, box in zip(parents[1:], boxes[1:], strict=True)
        ]
        frames = [
            FancyBboxPatch((x - wide / 2, y), wide, tall, "round,pad=0,rounding_size=4")
            for x, y, wide, tall in boxes
        ]
        pen = 0.7 * scale
        axes.add_collection(LineCollection(edges, colors="black", linewidths=pen))
        axes.add_collection(PatchCollection(frames, fc=_PAPER, ec="black", lw=pen))
        for box, (name, *value) in zip(boxes, labels, strict=True):
            axes.text(box.x, box.y + layout.LINE, name, ha="center")
            for digits in value:
                baseline = box.y + 2 * layout.LINE - 1
                axes.text(box.x, baseline, digits, ha="center", color=_INK, weight="bold")

    return figure_bytes(draw, inches, format, {"font.size": 9 * scale, "savefig.dpi": dpi})
