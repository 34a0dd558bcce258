"""matplotlib figures as bytes that are the same at every run, with no pyplot and no display."""

from __future__ import annotations

import io
import os
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from porstheory.common.checks import InputError, one_of, shown

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# For each format, the metadata that would hold a date or a version.
_NO_METADATA = {
    "pdf": ("CreationDate", "Creator", "Producer"),
    "png": ("Software",),
    "svg": ("Date", "Creator"),
}
PICTURE_FORMATS = tuple(_NO_METADATA)


def picture_format(path: str | os.PathLike[str], endings: Collection[str] = PICTURE_FORMATS) -> str:
    """Return the member of `endings` with which the name of the file `path` ends."""
    name = os.fspath(path) if isinstance(path, os.PathLike) else path
    ending = Path(name).suffix[1:].lower() if isinstance(name, str) and "\0" not in name else ""
    if ending not in endings:
        allowed = ", ".join(f".{known}" for known in endings)
        raise InputError(f"a picture's file must end in one of {allowed}, not {shown(name)}")
    return ending


def figure_bytes(
    draw: Callable[[Figure], None], size: tuple[float, float], format: str, style: Mapping[str, Any]
) -> bytes:
    """Return the file of what `draw` draws on a figure of `size` inches.

    `style` holds matplotlib's settings; the user's own are ignored, and left as they were.
    """
    format = one_of(format, "picture format", PICTURE_FORMATS)
    import matplotlib.style
    from matplotlib.figure import Figure

    # Journals refuse Type 3 fonts, which are matplotlib's default.
    fixed = {"pdf.fonttype": 42, "savefig.dpi": 200, "svg.hashsalt": "porstheory"}
    file = io.BytesIO()
    with matplotlib.style.context(["default", {**fixed, **style}]):
        figure = Figure(figsize=size)
        draw(figure)
        figure.savefig(file, format=format, metadata=dict.fromkeys(_NO_METADATA[format]))
    return file.getvalue()
