"""The set-up and the outcome of asynchronous runs, whose time is in seconds."""

import numbers
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from porstheory.common.checks import InputError, shown
from porstheory.maxproblem.setup import Setup
from porstheory.maxproblem.tree import Tree

#: Table 3's SENDTIME, read as seconds.
SEND_SECONDS = 30.0
#: The longest SENDTIME, in seconds.
MAX_SEND_SECONDS = 10**9


@dataclass(frozen=True)
class TimedSetup:
    """A set-up whose ``send_interval`` gives way to a SENDTIME in seconds."""

    setup: Setup
    send_seconds: float = SEND_SECONDS

    def __post_init__(self) -> None:
        given = self.send_seconds
        real = isinstance(given, numbers.Real) and not isinstance(given, bool)
        if not (real and 0 <= given <= MAX_SEND_SECONDS):
            raise InputError(
                f"send_seconds must be a number from 0 to {MAX_SEND_SECONDS:,}, not {shown(given)}"
            )
        vars(self)["send_seconds"] = float(given)

    def settings(self) -> dict[str, Any]:
        """Return the settings that apply, as JSON holds them."""
        settings = self.setup.settings() | {"send_seconds": self.send_seconds}
        del settings["send_interval"]
        return settings


@dataclass(frozen=True, eq=False)
class TimedRuns:
    """The outcome of some asynchronous runs. Each array has an entry for each run."""

    setup: TimedSetup
    #: It fixes the islands' random numbers, but not the moments at which trees reach them.
    seed: int
    solved: NDArray[np.bool_]
    #: The time until the master held an optimal tree, or else until all islands had stopped.
    seconds: NDArray[np.float64]
    #: The children that all islands had made when they stopped.
    offspring: NDArray[np.int64]
    #: How often the master sent the global best.
    sends: NDArray[np.int64]
    best_values: NDArray[np.float64]
    best_trees: list[Tree]

    def __len__(self) -> int:
        return len(self.solved)
