"""Text as LaTeX that needs no package, in the pieces between which TeX may break a line."""

import re
import textwrap
import unicodedata
from typing import NamedTuple

from pylatexenc import latexencode

from porstheory.tables import cells, markup
from porstheory.tables.model import Cell, Code, Differs, Latex, Markup

#: A longer word, or number, may break anywhere.
LONG_WORD = 20
MARK = r"$^\dagger$"
_BREAK = r"\allowbreak "

# Some of pylatexenc's commands need packages, or fonts that may be bitmaps. Those for these
# characters need neither: most Latin and Greek letters, dashes, quotes and a few signs.
_KNOWN = re.compile(
    "(?![ÐÞðþ÷ĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲų\u03a2])"
    "[ -~\xc0-\u017e\u0391-\u03c9\u2013\u2014\u2018\u2019\u201c\u201d\u2212…±∈∞≈≠≡≤≥]"
)
# For these, its commands would print other characters or bitmaps.
_OWN = {
    **{"|": "$|$", '"': r"\texttt{\char34}", "`": "{}`", "$": r"$\$$", "²": "$^2$", "³": "$^3$"},
    "\N{MINUS SIGN}": "$-$",
    **{"\xd7": r"$\times$", "\xb5": r"$\mu$", "\xb7": r"$\cdot$", "→": r"$\to$", "°": r"$^\circ$"},
}
_ENCODER = latexencode.UnicodeToLatexEncoder(replacement_latex_protection="braces")
_JOINTS = re.compile(r"(?<=\w-)(?=[a-z]{2})|(?<=\w{6}=)(?=\w{6})")
# What some characters add to the width of a digit, in ems.
_KINDS = {
    re.compile(r"[.,:;!'|ijl\[\] ]"): -0.24,
    re.compile(r"[frst()-]"): -0.11,
    re.compile(r"[bdhknpquvxy]"): 0.05,
    re.compile(r"[^a-z\d\W]|[#&+<=>w]"): 0.3,
    re.compile(r"[%@MWm]|[^ -~]"): 0.4,
}
# TeX breaks mathematics after these, outside braces.
_SIGNS = re.compile(r"[-+=<>]|\\([lgn]eq?|cdot|times|approx|equiv|to|in|sim|pm)")


class Piece(NamedTuple):
    """LaTeX that stays on one line."""

    source: str
    #: Roughly, in ems. It errs on the wide side.
    width: float
    #: What stands between it and the next piece.
    joint: str = " "
    #: The next piece goes on with the same formula.
    unfinished: bool = False


def pieces(cell: Cell, spec: str = "") -> list[Piece]:
    """Return the pieces of a cell, or of any markup or literal text."""
    value = cells.computed(cell)
    text = value if isinstance(value, Markup) else cells.for_reader(value, spec)
    if isinstance(value, Latex):
        return [Piece(value, min(_width(value), LONG_WORD / 2))]
    if not isinstance(value, str) or isinstance(value, cells.Numerals):
        text = _numerals(text)
    found: list[Piece] = []
    glued = False  # the last piece ended with no space
    for part, maths in markup.parts(text) if isinstance(text, Markup) else [(text, False)]:
        for word in [part] if maths else re.findall(r"\s+|\S+", part):
            if not word.isspace():
                own = _maths(word) if maths else _word(word, isinstance(value, Code))
                found[-1:] = _glued(found[-1], own) if glued else found[-1:] + own
            glued = not word.isspace()
    if isinstance(cell, Differs):
        found = _glued(Piece(MARK, 0.6), found or [Piece("", 0)])
    return found


def as_markup(heading: str) -> str:
    """Return a heading as a cell: it is markup, unless it is `Latex`."""
    return heading if isinstance(heading, Latex) else Markup(heading)


def joined(text: list[Piece]) -> str:
    """Return the LaTeX of consecutive pieces."""
    return "".join(p.source + p.joint for p in text[:-1]) + "".join(p.source for p in text[-1:])


def width(text: list[Piece]) -> float:
    """Return the rough width of consecutive pieces on one line, in ems."""
    return sum(piece.width for piece in text) + 0.4 * sum(p.joint == " " for p in text[:-1])


def paragraph(text: str) -> str:
    """Return the LaTeX of markup, on lines short enough to edit. `Latex` stays as it is."""
    if isinstance(text, Latex):
        return text + "\n" if "%" in text else text  # a comment must not hide what follows
    source = joined(pieces(Markup(text)))
    return textwrap.fill(source, 100, break_long_words=False, break_on_hyphens=False)


def _width(text: str, code: bool = False) -> float:
    """Return the rough width of literal text, in ems."""
    if code:  # as in Courier, the widest of the usual typewriter faces
        return 0.6 * len(text) + 0.55 * len(re.findall(r"[<>]|[^ -~]", text))
    return 0.54 * len(text) + sum(len(kind.findall(text)) * more for kind, more in _KINDS.items())


def _glued(last: Piece, following: list[Piece]) -> list[Piece]:
    """Join pieces that have no space between them, unless they would be too long for a column."""
    first, *others = following
    if last.width + first.width > LONG_WORD / 2:
        return [last._replace(joint=_BREAK), *following]
    return [
        first._replace(source=last.source + first.source, width=last.width + first.width),
        *others,
    ]


def _numerals(text: str) -> Markup:
    """Return numbers as markup, with real minus signs, powers of ten and infinities."""
    text = re.sub(r"^-(?= |$)", "\N{EN DASH}", text)
    text = re.sub(r"e\+?(-?)0*(\d+)", r"${\\times}10^{\1\2}$", text)
    text = re.sub(r"(?<!\{)-", "\N{MINUS SIGN}", text)
    return Markup(text.replace("inf", r"$\infty$"))


def _word(word: str, code: bool) -> list[Piece]:
    """Split a word after its hyphens, and anywhere if it is still long."""
    word = "".join(
        character if character in _OWN or _KNOWN.match(character) else f"[U+{ord(character):04X}]"
        for character in unicodedata.normalize("NFC", word)
    )
    found = []
    for part in _JOINTS.split(word):
        # TeX breaks after a hyphen by itself, but not in a typewriter face.
        joint = "" if part.endswith("-") and not code else _BREAK
        parts = [part] if len(part) <= LONG_WORD else re.findall(".{1,5}", part)
        found += [Piece(_escaped(one), _width(one, code), _BREAK) for one in parts]
        found[-1] = found[-1]._replace(joint=joint)
    wider_space = 0.14 if code else 0
    return [*found[:-1], Piece(found[-1].source, found[-1].width + wider_space)]


def _escaped(text: str) -> str:
    if text.isascii() and text.isalnum():
        return text
    sources = (_OWN.get(character) or _ENCODER.unicode_to_latex(character) for character in text)
    return re.sub(r"(?<=-)(?=-)|(?<=')(?=')|(?<=,)(?=,)", "{}", "".join(sources))  # no ligatures


def _maths(maths: str) -> list[Piece]:
    """Split mathematics where TeX can break it, and let it break in long lists and numbers too."""
    maths = re.sub(
        rf"\d{{{LONG_WORD + 1},}}",
        lambda number: _BREAK.join(re.findall(".{1,5}", number[0])),
        " ".join(maths.split()),
    )
    parts, depth = [""], 0
    for token in markup.TOKEN.findall(maths):
        depth += (token in ("{", r"\left", r"\begin")) - (token in ("}", r"\right", r"\end"))
        parts[-1] += token
        if depth == 0 and token == "," and len(parts[-1]) > LONG_WORD / 2:
            parts[-1] += _BREAK
            parts.append("")
        elif depth == 0 and (token == _BREAK.strip() or _SIGNS.fullmatch(token)):
            parts.append("")
    widths = [_maths_width(part) for part in parts]
    parts[0] = "$" + parts[0]
    parts[-1] += "$"
    found = [Piece(part, size, "", True) for part, size in zip(parts, widths, strict=True)]
    return [*found[:-1], Piece(parts[-1], widths[-1])]


def _maths_width(maths: str) -> float:
    """Count each symbol. Of a fraction or a binomial, only the longer half counts."""
    half = r"\{((?:[^{}]|\{[^{}]*\})*)\}"
    maths = re.sub(
        rf"(frac|binom){half}{half}",
        lambda found: "x " + _SIGNS.sub("w", max(found[2], found[3], key=len)),
        maths,
    )
    maths = re.sub(
        r"[{}^_\s]|\\(allowbreak|left|right|displaystyle)\b", " ", markup.FACES.sub("", maths)
    )
    symbols = re.sub(r"\\[a-zA-Z]+", "M", _SIGNS.sub("+;;", maths))
    return 1.1 * _width(symbols.replace(" ", ""))
