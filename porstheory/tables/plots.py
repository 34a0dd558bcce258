"""Plots as PDF, PNG and SVG, in one style that reads in grey scale."""

import os
from pathlib import Path

from porstheory.common.checks import instance
from porstheory.common.figures import figure_bytes, picture_format
from porstheory.common.files import write_atomically
from porstheory.tables.model import Plot

#: Colours of different lightness, each with its own dashes.
COLOURS = ("#000000", "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#777777")
DASHES = (
    "-",
    "--",
    "-.",
    ":",
    (0, (8, 2)),
    (0, (5, 1.5, 1, 1.5, 1, 1.5)),
    (0, (2, 3)),
    (0, (9, 1.5, 3, 1.5)),
)


def plot_bytes(plot: Plot, format: str) -> bytes:
    """Return `plot` as the contents of a ``pdf``, ``png`` or ``svg`` file."""
    from matplotlib.rcsetup import cycler

    instance(plot, "a plot", Plot)
    style = {
        "axes.prop_cycle": cycler(color=COLOURS, linestyle=DASHES),
        "axes.spines.right": False,
        "axes.spines.top": False,
        "figure.constrained_layout.use": True,
        "font.size": 9,
        "image.cmap": "cividis",
        "legend.frameon": False,
        "legend.handlelength": 3.2,
        "lines.linewidth": 1.3,
        "lines.markersize": 4,
    }
    return figure_bytes(plot.draw, plot.size, format, style)


def save_plot(plot: Plot, path: str | os.PathLike[str]) -> None:
    """Write `plot` to `path`, whose ending is ``.pdf``, ``.png`` or ``.svg``."""
    data = plot_bytes(plot, picture_format(path))
    write_atomically(Path(path), data)
