"""The one terminal of MAX: a positive rational, read and written exactly."""

import decimal
import numbers
import re
from fractions import Fraction

from porstheory.common.checks import InputError, is_whole, shown

#: The most digits in the numerator, and in the denominator, of a constant. Every float fits.
MAX_CONSTANT_DIGITS = 400

#: The constant of Barton and Pryor (2002).
HALF = Fraction(1, 2)

#: A number, or text such as ``"0.25"`` or ``"1/3"``.
Constant = Fraction | float | decimal.Decimal | str

_TOO_LONG = 10**MAX_CONSTANT_DIGITS
# The exponent is kept short, since Fraction would compute any power of ten that it is given.
_NUMBER = re.compile(r"[0-9]+/0*[1-9][0-9]*|([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,3})?")
_DECIMAL_PLACES = 20


def as_constant(constant: Constant) -> Fraction:
    """Return `constant` as a positive fraction. A float stands for the decimal that it prints as.

    >>> as_constant(0.1), as_constant("2/6")
    (Fraction(1, 10), Fraction(1, 3))
    """
    found = Fraction(0)
    if is_whole(constant):
        found = Fraction(int(constant))
    elif isinstance(constant, numbers.Rational) and not isinstance(constant, numbers.Integral):
        found = Fraction(int(constant.numerator), int(constant.denominator))
    elif isinstance(constant, numbers.Real | decimal.Decimal | str):
        text = str(constant).strip()
        if len(text) <= 3 * MAX_CONSTANT_DIGITS and _NUMBER.fullmatch(text):
            found = Fraction(text)
    if 0 < found.numerator < _TOO_LONG and found.denominator < _TOO_LONG:
        return found
    raise InputError(
        f"the constant must be a positive number such as 0.5 or 1/3, with at most "
        f"{MAX_CONSTANT_DIGITS} digits above and below the line, not {shown(constant)}"
    )


def constant_text(constant: Fraction) -> str:
    """Return `constant` as a decimal if a short one is exact, and otherwise as a fraction.

    >>> constant_text(Fraction(1, 4)), constant_text(Fraction(1, 3)), constant_text(Fraction(10))
    ('0.25', '1/3', '10')
    """
    if 10**_DECIMAL_PLACES % constant.denominator:
        return str(constant)
    units, rest = divmod(constant, 1)
    return f"{units}.{int(rest * 10**_DECIMAL_PLACES):0{_DECIMAL_PLACES}}".rstrip("0").rstrip(".")
