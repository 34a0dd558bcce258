"""Modules that load numpy or more, each imported when one of its names is first used.

Every topic is imported just to list the tables or the claims, which must be quick. importlib's
LazyLoader would not do: it puts half-loaded modules where every other import finds them.
"""

import importlib
from typing import TYPE_CHECKING, Any

__all__ = [
    "endings",
    "landscape",
    "np",
    "run_tables",
    "seeds",
    "statistics",
    "surveys",
    "transfer",
]


class _Module:
    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, attribute: str) -> Any:
        return getattr(importlib.import_module(self._name), attribute)


if TYPE_CHECKING:
    import numpy as np

    from porstheory.common import seeds
    from porstheory.experiments import endings, statistics, transfer
    from porstheory.experiments import strengths as surveys
    from porstheory.tables import runs as run_tables
    from porstheory.theory import landscape
else:
    np = _Module("numpy")
    seeds = _Module("porstheory.common.seeds")
    endings = _Module("porstheory.experiments.endings")
    statistics = _Module("porstheory.experiments.statistics")
    transfer = _Module("porstheory.experiments.transfer")
    surveys = _Module("porstheory.experiments.strengths")
    run_tables = _Module("porstheory.tables.runs")
    landscape = _Module("porstheory.theory.landscape")
