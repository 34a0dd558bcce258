"""Tables and figures as LaTeX that is ready for ``\\input``, and that stays on the page.

Widths are estimated here, in ems, and TeX then takes the largest type at which they fit the line.
What is too wide even for the smallest type wraps, or continues in a further block of columns.
"""

import itertools
import math
import re
from dataclasses import dataclass

from porstheory.tables import cells
from porstheory.tables.latex_text import MARK, Piece, joined, lines, paragraph, pieces, width
from porstheory.tables.model import Code, Column, Markup, Plot, Table

# Widths in ems: of the article class's line in the smallest type that is used; of a float that
# may be scaled down; of a column of a two-column page; and of the gap between columns.
_LINE, _SCALED_LINE, _NARROW_LINE, _GAP = 42.0, 54.0, 22.0, 1.0
# A wider column wraps, if the table would not fit otherwise.
_WIDE = 14.0
# Heights in lines: of the tallest float, and of the tallest row, since no page breaks in a row.
_FLOAT_LINES, _ROW_LINES = 38, 24

#: The packages that may be needed, each with the sign that it is.
PACKAGES = {
    "amsmath": r"\\(text|[dt]frac|[dt]?binom|operatorname|[lr]vert|boldsymbol|iff|implies|dots)\b",
    "amssymb": r"\\(mathbb|mathfrak|[lg]eqslant|nmid|[ln]?subsetneq|lesssim|gtrsim|varnothing)\b",
    "array": r"\\arraybackslash\b",
    "booktabs": r"\\toprule\b",
    "graphicx": r"\\(resizebox|includegraphics)\b",
    "longtable": r"\\begin\{longtable\}",
}


@dataclass
class _Column:
    """A column as it is set."""

    spec: Column
    heading: list[Piece]
    body: list[list[Piece]]
    code: list[bool]
    right: bool
    #: The width of its widest cell, and of the widest piece in it or in its heading.
    natural: float
    least: float
    wraps: bool = False

    @property
    def need(self) -> float:
        """The least width at which it reads well."""
        if self.wraps:
            return max(self.least, min(self.natural, 10.0))
        return max(self.least, self.natural, min(width(self.heading), 3.5), width(self.heading) / 4)


def table_source(table: Table, name: str) -> str:
    """Return a booktabs table: a float, or a longtable if it may not fit on a page."""
    columns = [_measured(table, index) for index in range(len(table.columns))]
    rigid = not any(column.wraps for column in columns) and _need(columns) <= _SCALED_LINE
    blocks = [_Block(columns, _SCALED_LINE)] if rigid else _blocks(columns)
    note = cells.difference_note(table)
    notes = [MARK + paragraph(note)] * bool(note) + [paragraph(text) for text in table.notes]
    caption = paragraph(table.caption)
    prose = sum(text.count("\n") + 1 for text in [caption, *notes])
    label = f"\\label{{tab:{_label(name)}}}"
    if len(blocks) == 1 and blocks[0].height + 1.3 * prose <= _FLOAT_LINES:
        return _with_packages(_float(blocks[0], f"\\caption{{{caption}}}{label}", notes))
    source = []
    for number, block in enumerate(_blocks(columns)):
        source += _longtable(block, f"\\caption{{\\normalsize {caption}}}{label}" * (number == 0))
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


def _measured(table: Table, index: int) -> _Column:
    column = table.columns[index]
    own = [row[index] for row in table.rows]
    body = [pieces(cell, column.spec) for cell in own]
    heading = pieces(Markup(column.heading))
    return _Column(
        column,
        heading,
        body,
        code=[isinstance(cells.computed(cell), Code) for cell in own],
        right=cells.is_numeric(table, index),
        natural=max(map(width, body), default=0.0),
        least=max((piece.width for text in [heading, *body] for piece in text), default=0.0),
        wraps=column.width is not None,
    )


def _groups(columns: list[_Column]) -> list[tuple[list[Piece], range]]:
    """Return the heading of each group of neighbouring columns, with their positions."""
    found = []
    for group, run in itertools.groupby(range(len(columns)), lambda at: columns[at].spec.group):
        places = list(run)
        found.append((pieces(Markup(group)), range(places[0], places[-1] + 1)))
    return found


def _needs(columns: list[_Column]) -> list[float]:
    """Return the least width of each column, with room for the heading of its group."""
    needs = [column.need for column in columns]
    for heading, places in _groups(columns):
        least = max([width(heading) / 3, *(piece.width for piece in heading)])
        lack = least - sum(needs[at] + _GAP for at in places) + _GAP
        for at in places:
            needs[at] += max(lack, 0) / len(places)
    return needs


def _need(columns: list[_Column]) -> float:
    return sum(_needs(columns)) + _GAP * len(columns)


def _blocks(columns: list[_Column]) -> list["_Block"]:
    """Fit the columns to the line: wrap the widest, then split them, repeating the first."""
    for column in sorted(columns, key=lambda column: -column.natural):
        if column.natural > _WIDE and _need(columns) > _LINE:
            column.wraps = True
    blocks = [columns[:1]]
    for _, places in _groups(columns[1:]):
        group = [columns[at + 1] for at in places]
        whole = group[0].spec.group and _need([columns[0], *group]) <= _LINE
        for part in [group] if whole else [[column] for column in group]:
            if len(blocks[-1]) > 1 and _need(blocks[-1] + part) > _LINE:
                blocks.append(columns[:1])
            blocks[-1] += part
    return [_Block(block, _LINE) for block in blocks]


class _Block:
    """Columns that stand side by side, on a line of at most `line` ems."""

    def __init__(self, columns: list[_Column], line: float) -> None:
        self.columns = columns
        self.widths = _needs(columns)
        wrapping = [at for at, column in enumerate(columns) if column.wraps]
        spare = line - _need(columns)
        if wrapping:  # they share what the others leave
            wants = [
                (columns[at].spec.width or min(columns[at].natural / line, 1)) for at in wrapping
            ]
            room = spare + sum(self.widths[at] for at in wrapping)
            extra = [
                max(want / (sum(wants) or 1) * room - self.widths[at], 1e-3)
                for at, want in zip(wrapping, wants, strict=True)
            ]
            for at, more in zip(wrapping, extra, strict=True):
                self.widths[at] += max(spare, 0) * more / sum(extra)
        else:  # headings stay on one line while there is room, the nearest to fitting first
            spare = _LINE - _need(columns)
            lacks = [width(c.heading) - room for c, room in zip(columns, self.widths, strict=True)]
            for lack, at in sorted(zip(lacks, itertools.count())):
                if 0 < lack <= spare:
                    self.widths[at] += lack
                    spare -= lack
        self.fixed = _GAP * len(columns)
        self.fixed += sum(room for at, room in enumerate(self.widths) if at not in wrapping)
        self.shared = sum(self.widths[at] for at in wrapping)
        self.height = 0.0
        self.body = [
            line for index in range(len(columns[0].body)) for line in self._row(index, wrapping)
        ]

    @property
    def width(self) -> float:
        """The width in ems below which the line is too short."""
        return self.fixed + self.shared

    def type_size(self) -> list[str]:
        """Return the commands that choose the largest type that fits."""
        test = f"\\ifdim\\linewidth<{math.ceil(self.width)}em"
        sizes = ("small", "footnotesize", "scriptsize") * (self.width > _NARROW_LINE)
        return [*(f"{test}\\{size}\\fi" for size in sizes), r"\setlength{\tabcolsep}{0.5em}"]

    def preamble(self) -> str:
        """Return the specification of the columns."""
        letters = []
        for column, room in zip(self.columns, self.widths, strict=True):
            if column.wraps:
                share = math.floor(1000 * room / (self.shared or 1)) / 1000
                length = f"{share}\\dimexpr\\linewidth-{self.fixed:.1f}em\\relax"
                side = "raggedleft" if column.right else "raggedright"
                letters.append(f">{{\\{side}\\arraybackslash}}p{{{length}}}")
            else:
                letters.append("r" if column.right else "l")
        return "".join(letters)

    def head(self) -> list[str]:
        """Return the headings between their rules."""
        source = [r"\toprule"]
        spans, rules = [], ""
        for heading, places in _groups(self.columns):
            room = sum(self.widths[at] + _GAP for at in places) - _GAP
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

    def _row(self, index: int, wrapping: list[int]) -> list[str]:
        """Return one row, as several if it is too tall."""
        texts, tallest = [], 1
        for column, room in zip(self.columns, self.widths, strict=True):
            broken = lines(column.body[index], room) if column.wraps else [column.body[index]]
            tallest = max(tallest, len(broken))
            parts = [
                joined(list(itertools.chain(*broken[at : at + _ROW_LINES])), column.wraps)
                for at in range(0, len(broken), _ROW_LINES)
            ]
            texts.append([f"\\texttt{{{part}}}" for part in parts] if column.code[index] else parts)
        self.height += tallest + 0.25 * bool(wrapping)
        source = [_line(list(row)) for row in itertools.zip_longest(*texts, fillvalue="")]
        return [r"\addlinespace[0.3em]"] * (bool(wrapping) and index > 0) + source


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
    if block.width > _NARROW_LINE:
        tabular = [
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            *tabular,
            "}",
        ]
    source = [r"\begin{table}[htbp]", r"\centering", caption, r"\smallskip", *block.type_size()]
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
