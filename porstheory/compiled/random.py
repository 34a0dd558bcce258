"""Random bits for compiled code: the SFC64 generator, word for word as numpy has it.

A generator is a pointer to its four words of state. `porstheory.common.seeds.streams` gives the
starting states.
"""

import numpy as np

from porstheory.compiled.bits import pick
from porstheory.compiled.jit import inline
from porstheory.compiled.pointers import Pointer

#: The `odds` of an event that always happens.
CERTAIN = 1 << 62


def odds(probability: float) -> int:
    """Return `probability` in the form that `happens` takes."""
    return round(probability * CERTAIN)


@inline
def word(rng: Pointer) -> np.uint64:
    """Return 64 random bits."""
    a, b, c, counter = rng[0], rng[1], rng[2], rng[3]
    result = a + b + counter
    rng[0] = b ^ (b >> np.uint64(11))
    rng[1] = c + (c << np.uint64(3))
    rng[2] = ((c << np.uint64(24)) | (c >> np.uint64(40))) + result
    rng[3] = counter + np.uint64(1)
    return result


@inline
def below(rng: Pointer, count: int) -> int:
    """Return a uniform choice from ``range(count)``."""
    return pick(word(rng), count)[0]


@inline
def happens(rng: Pointer, chance: int) -> bool:
    """Return true with the probability whose `odds` are `chance`."""
    return np.int64(word(rng) >> np.uint64(2)) < chance  # type: ignore[return-value]


@inline
def copy_state(target: Pointer, source: Pointer) -> None:
    """Copy a generator. A copy in scratch space can live in registers."""
    for index in range(4):
        target[index] = source[index]
