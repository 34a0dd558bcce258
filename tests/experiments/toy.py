"""A problem for the result store that needs no engine."""

import dataclasses
import functools
import math

from porstheory.common.seeds import streams
from porstheory.experiments import store

COLUMNS = {"solved": "bool", "steps": "int", "best": "float", "note": "str"}
_NOTES = ["plain", 'a "comma", quoted', "two\nlines", "\u00e9", ""]


@dataclasses.dataclass(frozen=True)
class Toy:
    scale: int = 1

    def settings(self):
        return {"scale": self.scale}


def outcomes(setup, seed, runs):
    words = [word >> 20 for word in streams(seed, runs)[:, 0].tolist()]
    return (
        [word % 3 > 0 for word in words],
        [word * setup.scale for word in words],
        [1e290 / word if word % 7 else math.inf for word in words],
        [_NOTES[word % len(_NOTES)] for word in words],
    )


def problem(run=outcomes):
    return store.Problem("toy", COLUMNS, lambda *given: functools.partial(run, *given))


TOY = problem()
SETUPS = {"one": Toy(1), "two": Toy(2)}
