"""A set-up as the numbers that the compiled engine reads."""

from typing import NamedTuple

from porstheory.compiled.random import odds
from porstheory.maxproblem.exact import optimum
from porstheory.maxproblem.layout import half_length
from porstheory.maxproblem.setup import Setup


class Plan(NamedTuple):
    """The fields of `Setup`, with each probability as its `odds`, and two derived from them."""

    depth: int
    population: int
    islands: int
    min_init_depth: int
    max_init_depth: int
    max_nodes: int
    tournament: int
    mutate_below: int
    cross_below: int
    limb_rate: int
    node_rate: int
    accept_after: int
    send_rate: int
    send_interval: int
    max_generations: int
    half: int
    #: A tree's value in floats equals this exactly if it is optimal; docs/max-theory.rst says why.
    optimum: float


def plan_of(setup: Setup) -> Plan:
    """Return the engine's form of `setup`."""
    fields = {k: odds(v) if isinstance(v, float) else v for k, v in setup.settings().items()}
    return Plan(**fields, half=half_length(setup.depth), optimum=float(optimum(setup.depth)))
