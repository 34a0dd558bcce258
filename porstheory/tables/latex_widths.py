"""Estimates of the widths of characters and of mathematics, in ems."""

from porstheory.tables import markup
from porstheory.tables.latex_escapes import ESCAPES, escaped

# Upper bounds on the widths of characters in Computer Modern, in ems. Others count as 0.8.
_WIDTHS = {
    **dict.fromkeys("abdeghknopquvxyc", 0.53),
    **dict.fromkeys("0123456789/*$z", 0.5),
    **dict.fromkeys("()rst", 0.4),
    **dict.fromkeys(" -f", 0.34),
    **dict.fromkeys(".,:;!'[]|ijl", 0.3),
    **dict.fromkeys("MWm%", 1.03),
}


def character_width(character: str, code: bool) -> float:
    """Return the width of a character, which is in a typewriter face if `code`."""
    if not " " <= character <= "~":
        return 6.0 if "U+" in escaped(character) else 1.2
    return 0.53 if code and character not in ESCAPES else _WIDTHS.get(character, 0.8)


def maths_width(maths: str) -> float:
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
        return character_width(token, False) + 0.08 * token.isalpha() + 0.2 * (token == ",")
    if markup.FACES.fullmatch(token):
        return 0.1
    return {r"\quad": 1.0, r"\qquad": 2.0, r"\pmod": 4.0, r"\bmod": 2.6, r"\,": 0.2}.get(
        token, 1.35 if token[1:].isalpha() else 0.5
    )
