"""Text as LaTeX that needs no package, in pieces of known width between which a line may break."""

import re
import unicodedata
from typing import NamedTuple

from porstheory.tables import cells, markup
from porstheory.tables.model import Cell, Code, Differs, Markup

#: A longer word, or number, may break anywhere.
LONG_WORD = 20
# Neighbouring text and mathematics stay on one line up to this width, in ems.
_GLUED = 8.0
MARK = r"$^\dagger$"

_ESCAPES = {
    **{character: "\\" + character for character in "#%&_"},
    **{character: f"${character}$" for character in "<>|"},
    **{character: rf"$\{character}$" for character in "${}"},
    **{character: rf"\texttt{{\char{ord(character)}}}" for character in '"~^\\'},
    **{
        unicodedata.lookup(name): source
        for name, source in {
            "GRAVE ACCENT": "{}`",
            "EN DASH": "--{}",
            "EM DASH": "---{}",
            "MINUS SIGN": "$-$",
            "LEFT SINGLE QUOTATION MARK": "{}`",
            "RIGHT SINGLE QUOTATION MARK": "'",
            "LEFT DOUBLE QUOTATION MARK": "{}``",
            "RIGHT DOUBLE QUOTATION MARK": "''",
            "HORIZONTAL ELLIPSIS": r"\dots{}",
            "MULTIPLICATION SIGN": r"$\times$",
            "PLUS-MINUS SIGN": r"$\pm$",
            "MIDDLE DOT": r"$\cdot$",
            "LESS-THAN OR EQUAL TO": r"$\le$",
            "GREATER-THAN OR EQUAL TO": r"$\ge$",
            "NOT EQUAL TO": r"$\ne$",
            "ALMOST EQUAL TO": r"$\approx$",
            "RIGHTWARDS ARROW": r"$\to$",
            "INFINITY": r"$\infty$",
            "SUPERSCRIPT TWO": "$^2$",
            "SUPERSCRIPT THREE": "$^3$",
            "MICRO SIGN": r"$\mu$",
            "GREEK SMALL LETTER LAMDA": r"$\lambda$",
        }.items()
    },
    **{
        unicodedata.lookup(f"GREEK SMALL LETTER {name.upper()}"): f"$\\{name}$"
        for name in re.findall(
            r"\w+",
            "alpha beta gamma delta epsilon zeta eta theta iota kappa mu nu xi pi rho sigma tau "
            "upsilon phi chi psi omega",
        )
    },
    **{
        letter: f"\\{name}{{}}"
        for letter, name in zip("ßøØæÆłŁ", ("ss", "o", "O", "ae", "AE", "l", "L"), strict=True)
    },
}
# Combining accents, and the commands that set them.
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)
# Upper bounds on the widths of characters in Computer Modern, in ems. Others count as 0.8.
_WIDTHS = {
    **dict.fromkeys("abdeghknopquvxyc", 0.53),
    **dict.fromkeys("0123456789/*$z", 0.5),
    **dict.fromkeys("()rst", 0.4),
    **dict.fromkeys(" -f", 0.34),
    **dict.fromkeys(".,:;!'[]|ijl", 0.3),
    **dict.fromkeys("MWm%", 1.03),
}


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
    found, parts = [], []
    for part in re.split(r"(?<=\w-)(?=[a-z]{2})", unicodedata.normalize("NFC", word)):
        parts += re.findall(".+" if len(part) <= LONG_WORD and part.isascii() else ".{1,5}", part)
    for part in parts:
        source = part if part.isascii() and part.isalnum() else "".join(map(_character, part))
        source = re.sub(r"(?<=-)(?=-)(?!-+\{\})", "{}", source)
        size = sum(_width(character, code) for character in part)
        found.append(Piece(source, size))
    return found


def _character(character: str) -> str:
    if character in _ESCAPES:
        return _ESCAPES[character]
    if " " <= character <= "~":
        return character
    base, *accents = list(unicodedata.normalize("NFD", character))
    if base.isascii() and base.isalpha() and len(accents) == 1 and accents[0] in _ACCENTS:
        return f"\\{_ACCENTS[accents[0]]}{{{base}}}"
    return f"{{[U+{ord(character):04X}]}}"  # pdflatex has no glyph for it


def _width(character: str, code: bool) -> float:
    if not " " <= character <= "~":
        return 6.0 if "U+" in _character(character) else 1.2
    return 0.53 if code and character not in _ESCAPES else _WIDTHS.get(character, 0.8)


def _maths(maths: str) -> list[Piece]:
    """Split mathematics after each sign outside all braces, and inside long numbers."""
    parts, depth = [""], 0
    signs = ("+", "-", "=", "<", ">", r"\le", r"\leq", r"\ge", r"\geq", r"\cdot", r"\approx")
    for token in re.findall(r"\\[a-zA-Z]+|\\.|\d+|.", " ".join(maths.split())):
        depth += (token in ("{", r"\left", r"\begin")) - (token in ("}", r"\right", r"\end"))
        if depth == 0 and token.isdigit() and len(token) > LONG_WORD:
            parts[-1] += token[:5]
            parts += re.findall(r"\d{1,5}", token[5:])
            continue
        parts[-1] += token
        long = len(markup.readable_maths(parts[-1])) > 6 if token in (*signs, ",") else False
        if depth == 0 and long and not re.search(r"([=<>(^_,]|\\[lg]eq?)\s*[-+]$", parts[-1]):
            parts[-1] += "{}"  # keeps the space after the sign
            parts.append("")
    return [Piece(f"${part}$", _maths_width(part)) for part in parts if part.strip()]


def _maths_width(maths: str) -> float:
    """Estimate the width of mathematics. The parts of a fraction stand one over the other."""
    groups: list[list[tuple[str, float]]] = [[]]  # the tokens of each open brace, with widths
    for token in markup.TOKEN.findall(maths):
        if token == "{":
            groups.append([])
        elif token == "}" and len(groups) > 1:
            inner = _row_width(groups.pop())
            groups[-1].append(("{}", inner))
        elif not token.isspace():
            groups[-1].append((token, _symbol_width(token)))
    return sum(map(_row_width, groups))


def _row_width(row: list[tuple[str, float]]) -> float:
    total, at = 0.0, 0
    while at < len(row):
        token, size = row[at]
        stacked = token.endswith(("frac", "binom"))
        taken = row[at + 1 : at + 1 + (2 if stacked else token in "^_")]
        if taken:
            size = max(size for _, size in taken) * (1 if token.startswith(r"\d") else 0.85)
            size += 1.3 if token.endswith("binom") else 0.3 * stacked
        total += size
        at += 1 + len(taken)
    return total


def _symbol_width(token: str) -> float:
    if token in ("+", "-", "=", "<", ">"):
        return 1.35
    if len(token) == 1:
        return _width(token, False) + 0.08 * token.isalpha() + 0.2 * (token == ",")
    if markup.FACES.fullmatch(token):
        return 0.1
    return {r"\quad": 1.0, r"\qquad": 2.0, r"\pmod": 4.0, r"\bmod": 2.6, r"\,": 0.2}.get(
        token, 1.35 if token[1:].isalpha() else 0.5
    )
