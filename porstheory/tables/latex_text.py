"""Text as LaTeX that needs no package, in pieces of known width between which a line may break."""

import re
import unicodedata
from typing import NamedTuple

from porstheory.tables import cells, markup
from porstheory.tables.latex_escapes import escaped
from porstheory.tables.latex_widths import character_width, maths_width
from porstheory.tables.model import Cell, Code, Differs, Markup

#: A longer word, or number, may break anywhere.
LONG_WORD = 20
# Neighbouring text and mathematics stay on one line up to this width, in ems.
_GLUED = 8.0
MARK = r"$^\dagger$"


class Piece(NamedTuple):
    """LaTeX that stays on one line, its width in ems, and whether a space comes before it."""

    source: str
    width: float
    spaced: bool = False


def pieces(cell: Cell, spec: str = "") -> list[Piece]:
    """Return the pieces of a cell, or of any markup or literal text."""
    value = cells.computed(cell)
    text = value if isinstance(value, Markup) else cells.for_reader(value, spec)
    if not isinstance(value, str):
        text = _number(text)
    found: list[Piece] = []
    glued = False  # the last piece ended with no space
    for part, maths in markup.parts(text) if isinstance(text, Markup) else [(text, False)]:
        for word in [part] if maths else re.findall(r"\s+|\S+", part):
            if word.isspace():
                glued = False
                continue
            first, *others = _maths(word) if maths else _word(word, isinstance(value, Code))
            if glued and found[-1].width + first.width < _GLUED:
                last = found.pop()
                first = Piece(last.source + first.source, last.width + first.width, last.spaced)
            else:
                first = first._replace(spaced=bool(found) and not glued)
            found += [first, *others]
            glued = True
    if isinstance(cell, Differs):
        first = found.pop(0) if found else Piece("", 0)
        found.insert(0, Piece(MARK + first.source, first.width + 0.5))
    return found


def joined(line: list[Piece], breakable: bool = True) -> str:
    """Return the LaTeX of consecutive pieces."""
    joint = r"\allowbreak{}" if breakable else ""
    return "".join(
        ((" " if piece.spaced else joint) if index else "") + piece.source
        for index, piece in enumerate(line)
    )


def width(line: list[Piece]) -> float:
    """Return the width of consecutive pieces on one line, in ems."""
    return sum(piece.width for piece in line) + 0.53 * sum(piece.spaced for piece in line[1:])


def lines(text: list[Piece], room: float) -> list[list[Piece]]:
    """Return `text` in lines of at most `room` ems, except where one piece is wider."""
    found: list[list[Piece]] = [[]]
    used = 0.0
    for piece in text:
        used += piece.width + 0.53 * (piece.spaced and bool(found[-1]))
        if found[-1] and used > room + 1e-6:
            found.append([])
            used = piece.width
        found[-1].append(piece)
    return found


def paragraph(text: str) -> str:
    """Return the LaTeX of markup, on lines short enough for TeX to read."""
    source = ""
    for line in lines(pieces(Markup(text)), 45):
        if source:
            source += "\n" if line[0].spaced else "\\allowbreak%\n"
        source += joined(line)
    return source


def _number(text: str) -> str:
    """Return a number's text as markup, if it needs more than digits."""
    if text == "-":
        return "\N{EN DASH}"
    text = re.sub(r"e\+?(-?)0*(\d+)$", r"${}\\times10^{\1\2}$", text).replace("inf", r"$\infty$")
    return Markup(re.sub("^-", "$-$", text))


def _word(word: str, code: bool) -> list[Piece]:
    """Split a word after its hyphens, and anywhere if it is still long."""
    if len(word) > LONG_WORD and word.isascii() and word.isdigit():  # there may be millions
        digit = character_width("0", code)
        return [Piece(part, digit * len(part)) for part in re.findall(".{1,5}", word)]
    found, parts = [], []
    for part in re.split(r"(?<=\w-)(?=[a-z]{2})", unicodedata.normalize("NFC", word)):
        short = len(re.sub("[.,;]$", "", part)) <= LONG_WORD and part.isascii()
        parts += re.findall(".+" if short else ".{1,5}[.,;]?", part)
    for part in parts:
        source = part if part.isascii() and part.isalnum() else "".join(map(escaped, part))
        source = re.sub(r"(?<=-)(?=-)(?!-+\{\})", "{}", source)
        size = sum(character_width(character, code) for character in part)
        found.append(Piece(source, size))
    return found


def _maths(maths: str) -> list[Piece]:
    """Split mathematics after each sign outside braces and short brackets, and in long numbers."""
    parts, depth, brackets = [""], 0, 0
    signs = ("+", "-", "=", "<", ">", r"\le", r"\leq", r"\ge", r"\geq", r"\cdot", r"\approx")
    for token in re.findall(r"\\[a-zA-Z]+|\\.|\d+|.", " ".join(maths.split())):
        depth += (token in ("{", r"\left", r"\begin")) - (token in ("}", r"\right", r"\end"))
        brackets += token in ("(", "[", r"\lceil", r"\lfloor")
        brackets -= token in (")", "]", r"\rceil", r"\rfloor")
        if depth == 0 and token.isdigit() and len(token) > LONG_WORD:
            parts[-1] += token[:5]
            parts += re.findall(r"\d{1,5}", token[5:])
            continue
        parts[-1] += token
        least = 30 if brackets > 0 else 6
        long = token in (*signs, ",") and len(markup.readable_maths(parts[-1])) > least
        if depth == 0 and long and not re.search(r"([=<>(^_,]|\\[lg]eq?)\s*[-+]$", parts[-1]):
            parts[-1] += "{}"  # keeps the space after the sign
            parts.append("")
    return [Piece(f"${part}$", maths_width(part)) for part in parts if part.strip()]
