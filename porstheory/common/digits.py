"""Integers of any length to and from text.

Python refuses more than 4,300 digits, and a library must not lift that limit for its caller.
"""

import gmpy2


def to_text(number: int) -> str:
    """Return all the decimal digits of `number`."""
    return str(gmpy2.mpz(number))


def from_text(text: str) -> int:
    """Return the integer with these decimal digits, or raise ValueError."""
    return int(gmpy2.mpz(text, 10))
