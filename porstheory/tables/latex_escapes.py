"""Any character as LaTeX that needs no package."""

import re
import unicodedata

ESCAPES = {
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


def escaped(character: str) -> str:
    """Return the LaTeX of a character, or of its code if pdflatex has no glyph for it."""
    if character in ESCAPES:
        return ESCAPES[character]
    if " " <= character <= "~":
        return character
    base, *accents = list(unicodedata.normalize("NFD", character))
    if base.isascii() and base.isalpha() and len(accents) == 1 and accents[0] in _ACCENTS:
        return f"\\{_ACCENTS[accents[0]]}{{{base}}}"
    return f"{{[U+{ord(character):04X}]}}"
