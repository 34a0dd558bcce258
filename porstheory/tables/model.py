"""What a table or a plot is, apart from how it is written.

Captions, notes and headings are *markup*: text in which LaTeX mathematics stands between dollar
signs, and in which everything else is literal. A cell that is a plain ``str`` is literal
throughout, so users' text is safe in it.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure

#: The formats in which a table can be written, each with the ending of its files.
FORMATS = {
    "latex": ".tex",
    "csv": ".csv",
    "json": ".json",
    "markdown": ".md",
    "rst": ".rst",
    "plain": ".txt",
}


class Markup(str):
    """A cell that is markup."""


class Code(str):
    """A literal cell that is set in a typewriter face, such as a tree."""


Value = int | float | Fraction | str | None


@dataclass(frozen=True)
class Differs:
    """A cell whose computed value is not the paper's. It is marked, and a note gives both."""

    value: Value
    printed: Value


Cell = Value | Differs


def literal(text: str) -> str:
    """Return markup that shows `text` as it is: for a user's label in a caption or heading."""
    return text.replace("$", "$\\$$")


@dataclass(frozen=True)
class Column:
    """A column, known as `key` in CSV and JSON, and by `heading` to a reader."""

    key: str
    heading: str
    #: A heading shared with neighbouring columns.
    group: str = ""
    #: The format specification of floats and fractions for a reader, such as ".3f".
    #: Without one, a fraction is shown exactly.
    spec: str = ""
    #: For text that wraps, the column's share of the line's width.
    width: float | None = None


@dataclass(frozen=True)
class Table:
    """Rows under a caption that stands alone."""

    caption: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class Plot:
    """A picture of `data`, whose caption it shares."""

    data: Table
    draw: Callable[[Figure], None]
    #: Width and height in inches.
    size: tuple[float, float] = (6.0, 3.8)
