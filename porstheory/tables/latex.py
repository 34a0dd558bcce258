"""Tables and figures as LaTeX that is ready for ``\\input``, and that stays on the page.

Widths are estimated, and TeX then takes the largest type at which they fit the line.
What is too wide even for the smallest type wraps, or continues in a further block of columns.
A long, narrow table is folded into parts that stand side by side, if it then fits on a page.
"""

import itertools
import math
import re

from porstheory.tables import cells
from porstheory.tables import latex_fit as fit
from porstheory.tables.latex_text import MARK, Piece, joined, lines, paragraph
from porstheory.tables.model import Plot, Table

# Heights in lines: of the tallest float, and of the tallest row, since no page breaks in a row.
_FLOAT_LINES, _ROW_LINES = 38, 24

# Scales its argument down to the line, or to the cell, if it is wider.
_SHRINK = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}"

#: The packages that may be needed, each with the sign that it is.
PACKAGES = {
    "amsmath": r"\\(text\b|[dt]frac|[dt]?binom|operatorname|[lr]vert|boldsymbol|implies|mod\b)",
    "amssymb": r"\\(mathbb|mathfrak|[lg]eqslant|nmid|[ln]?subsetneq|lesssim|gtrsim|varnothing)",
    "array": r"\\arraybackslash\b",
    "booktabs": r"\\toprule\b",
    "graphicx": r"\\(resizebox|includegraphics)\b",
    "longtable": r"\\begin\{longtable\}",
}


def table_source(table: Table, name: str) -> str:
    """Return a booktabs table: a float, or a longtable if it may not fit on a page."""
    columns = [fit.measured(table, index) for index in range(len(table.columns))]
    rigid = not any(column.wraps for column in columns) and fit.need(columns) <= fit.SCALED_LINE
    note = cells.difference_note(table)
    notes = [MARK + paragraph(note)] * bool(note) + [paragraph(text) for text in table.notes]
    caption = paragraph(table.caption)
    prose = sum(text.count("\n") + 1 for text in [caption, *notes])
    label = f"\\label{{tab:{_label(name)}}}"
    caption = f"\\caption{{{caption}}}{label}"
    keys = cells.key_count(table)
    blocks = [
        _Block(part) for part in ([fit.folded(columns)] if rigid else fit.split(columns, keys))
    ]
    if any(column.wraps and column.right for column in columns):
        notes.append("A long number runs on from one line to the next.")
    if len(blocks) == 1 and blocks[0].height + 1.3 * prose <= _FLOAT_LINES:
        return _with_packages(_float(blocks[0], caption, notes))
    if rigid:  # a longtable is neither scaled nor folded
        blocks = [_Block(part) for part in fit.split(columns, keys)]
    source = []
    for number, block in enumerate(blocks):
        source += _longtable(block, caption * (number == 0))
        source += [r"\addtocounter{table}{-1}"] * (number > 0)
    return _with_packages(source + _notes(notes) + [r"\bigskip"])


def figure_source(plot: Plot, name: str) -> str:
    """Return a figure that shows the file `name`.pdf."""
    wide = f"\\ifdim\\linewidth<{plot.size[0]:g}in\\linewidth\\else{plot.size[0]:g}in\\fi"
    picture = f"\\includegraphics[width={wide},height=0.7\\textheight,keepaspectratio]"
    source = [r"\begin{figure}[htbp]", r"\centering", f"{picture}{{{name}.pdf}}"]
    source.append(f"\\caption{{{paragraph(plot.data.caption)}}}\\label{{fig:{_label(name)}}}")
    source += _notes([paragraph(note) for note in plot.data.notes])
    return _with_packages([*source, r"\end{figure}"])


def _with_packages(source: list[str]) -> str:
    text = "\n".join(source) + "\n"
    needed = [package for package, sign in PACKAGES.items() if re.search(sign, text)]
    return f"% Needs \\usepackage{{{','.join(needed)}}}\n{text}"


def _label(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_.-]", "-", name)


class _Block:
    """Columns that stand side by side."""

    def __init__(self, columns: list[fit.SetColumn]) -> None:
        self.columns = columns
        self.gap = fit.gap(columns)
        self.widths = fit.shared_widths(columns)
        #: The width below which the line is too short, and the wrapping columns' part of it.
        self.width = sum(self.widths) + self.gap * len(columns)
        self.shared = sum(room for c, room in zip(columns, self.widths, strict=True) if c.wraps)
        self.dense = sum(column.wraps for column in columns) > 2  # prose in narrow columns
        sources = (piece.source for column in columns for text in column.body for piece in text)
        self.tall = any(r"frac{" in source for source in sources)
        self.height = 0.0
        self.body = [line for index in range(len(columns[0].body)) for line in self._row(index)]

    def type_size(self) -> list[str]:
        """Return the commands that choose the largest type that fits."""
        test = f"\\ifdim\\linewidth<{self.width * (1.25 if self.dense else 1):.1f}em"
        sizes = ("small", "footnotesize", "scriptsize") * (self.width > fit.NARROW_LINE)
        return [
            *(f"{test}\\{size}\\fi" for size in sizes),
            f"\\setlength{{\\tabcolsep}}{{{self.gap / 2}em}}",
        ]

    def preamble(self) -> str:
        """Return the specification of the columns."""
        letters = []
        for column, room in zip(self.columns, self.widths, strict=True):
            if column.wraps:
                length = self._length(room)
                side = "raggedleft" if column.right else "raggedright"
                letters.append(f">{{\\{side}\\arraybackslash}}p{{{length}}}")
            else:
                letters.append("r" if column.right else "l")
        return "".join(letters)

    def head(self) -> list[str]:
        """Return the headings between their rules."""
        source = [r"\toprule"]
        spans, rules = [], ""
        for heading, places in fit.groups(self.columns):
            room = sum(self.widths[at] + self.gap for at in places) - self.gap
            if heading:
                spans.append(f"\\multicolumn{{{len(places)}}}{{c}}{{{_stack(heading, room, 'c')}}}")
                rules += f"\\cmidrule(lr){{{places.start + 1}-{places.stop}}}"
            else:
                spans += [""] * len(places)
        if rules:
            source += [_line(spans), rules]
        headings = []
        for column, room in zip(self.columns, self.widths, strict=True):
            side = "r" if column.right else "l"
            text = _stack(column.heading, room, side)
            headings.append(f"\\multicolumn{{1}}{{{side}}}{{{text}}}" if column.wraps else text)
        return [*source, _line(headings), r"\midrule"]

    def _length(self, room: float) -> str:
        """Return the width of a wrapping column, which grows with the line."""
        if not self.dense:
            share = math.floor(1000 * room / (self.shared or 1)) / 1000
            return f"{share}\\dimexpr\\linewidth-{self.width - self.shared + 0.05:.1f}em\\relax"
        # What a longer line adds goes mostly to the widest columns, which hold the prose.
        rooms = zip(self.columns, self.widths, strict=True)
        share = room**2 / (sum(other**2 for column, other in rooms if column.wraps) or 1)
        surplus = f"\\dimexpr\\linewidth-{self.width + 0.2:.1f}em\\relax"
        return f"\\dimexpr{room:.2f}em+{share:.3f}{surplus}\\relax"

    def _row(self, index: int) -> list[str]:
        """Return one row, as several if it is too tall."""
        texts, tallest = [], 1
        for column, room in zip(self.columns, self.widths, strict=True):
            broken = [column.body[index]]
            if column.wraps:
                broken = lines([_shrunk(piece, room) for piece in broken[0]], room)
            tallest = max(tallest, len(broken))
            parts = [
                joined(list(itertools.chain(*broken[at : at + _ROW_LINES])), column.wraps)
                for at in range(0, len(broken), _ROW_LINES)
            ]
            texts.append([f"\\texttt{{{part}}}" for part in parts] if column.code[index] else parts)
        self.height += tallest + 0.35 * bool(self.shared) + self.tall
        source = [_line(list(row)) for row in itertools.zip_longest(*texts, fillvalue="")]
        spaced = index > 0 and (self.shared > 0 or self.tall)
        return [r"\addlinespace[0.4em]"] * spaced + source


def _shrunk(piece: Piece, room: float) -> Piece:
    if piece.width <= room:
        return piece
    return piece._replace(source=f"{_SHRINK}{{{piece.source}}}", width=room)


def _stack(heading: list[Piece], room: float, side: str) -> str:
    texts = [joined(line, False) for line in lines(heading, room)]
    if len(texts) == 1:
        return texts[0]
    stacked = r"\\{}".join(texts)
    return f"\\begin{{tabular}}[b]{{@{{}}{side}@{{}}}}{stacked}\\end{{tabular}}"


def _line(texts: list[str]) -> str:
    line = " & ".join(texts) + r" \\"
    return "{}" + line if line[0] in "[*" else line  # else they would belong to the \\ before


def _notes(notes: list[str]) -> list[str]:
    if not notes:
        return []
    paragraphs = [f"\\noindent {note}\\par" for note in notes]
    return [r"\par\smallskip{\footnotesize\raggedright", *paragraphs, "}"]


def _float(block: _Block, caption: str, notes: list[str]) -> list[str]:
    tabular = [f"\\begin{{tabular}}{{{block.preamble()}}}", *block.head(), *block.body]
    tabular += [r"\bottomrule", r"\end{tabular}%"]
    if block.width > fit.NARROW_LINE:
        tabular = [_SHRINK + "{%", *tabular, "}"]
    source = [r"\begin{table}[htbp]", r"\centering", caption, r"\medskip", *block.type_size()]
    return [*source, *tabular, *_notes(notes), r"\end{table}"]


def _longtable(block: _Block, caption: str) -> list[str]:
    continued = f"\\multicolumn{{{len(block.columns)}}}{{l}}{{\\emph{{(continued)}}}} \\\\"
    return [
        r"\begingroup\setlength{\LTcapwidth}{\linewidth}\setlength{\LTpost}{0pt}",
        *block.type_size(),
        f"\\begin{{longtable}}{{{block.preamble()}}}",
        caption + r" \\" if caption else continued,
        *block.head(),
        r"\endfirsthead",
        continued,
        *block.head(),
        r"\endhead",
        r"\bottomrule",
        r"\endfoot",
        *block.body,
        r"\end{longtable}",
        r"\endgroup",
    ]
