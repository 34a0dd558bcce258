"""What the master and an island say to each other (Barton and Pryor 2002, Figure 8).

The rules themselves are the kernels of `island` and `master`, as in one process.
"""

import functools
import time
from typing import NamedTuple

import numpy as np

from porstheory.maxproblem.island import advance, empty_islands, offer, start
from porstheory.maxproblem.layout import HEADER, VALUE, Words
from porstheory.maxproblem.master import consider, next_send, reaches
from porstheory.maxproblem.messages import MASTER, Link, Message
from porstheory.maxproblem.plan import Plan, plan_of
from porstheory.maxproblem.setup import Setup

# The master's orders, and an island's answers.
_PLAN, _START, _ADVANCE, _RACE, _OFFER, _HALT = "plan", "start", "advance", "race", "offer", "halt"
_CHAMPION, _DONE = "champion", "done"

# In step, islands report at each send, and also after about this many children each. It changes no
# result: it bounds the work that is wasted once one island has solved.
_TURN_CHILDREN = 20_000


class Race(NamedTuple):
    """The outcome of one asynchronous run."""

    best: Words
    seconds: float
    #: The generations of all islands together, and how often the master sent.
    generations: int
    sends: int


def prepare(link: Link, setup: Setup) -> Plan:
    """Have the islands get ready for `setup`. The master compiles first, so that they need not."""
    _load_kernels()
    plan = plan_of(setup)
    _order_all(link, _PLAN, plan)
    _answers(link)
    return plan


def run_in_step(link: Link, plan: Plan, states: Words) -> Words:
    """Lead one run in which all islands wait for each send, and return its global best."""
    best, generation = _no_record(plan), 0
    for rank in link.islands:
        link.send(rank, _START, states[rank])
    due = next_send(plan, generation)
    while True:
        for champion in _answers(link):
            consider(best, champion)
        if generation == plan.max_generations or _value(best) == plan.optimum:
            return best
        if generation == due:
            _send_best(link, plan, states[MASTER], best)
            due = next_send(plan, generation)
        generation = min(generation + 1 + _TURN_CHILDREN // plan.population, due)
        _order_all(link, _ADVANCE, generation)


def run_race(link: Link, plan: Plan, states: Words, send_seconds: float) -> Race:
    """Lead one run in which no island waits, and the master sends by the clock."""
    best, sends = _no_record(plan), 0
    generations: list[int] = []
    began = last_send = time.monotonic()
    for rank in link.islands:
        link.send(rank, _RACE, states[rank])

    def hear(message: Message) -> None:
        if message.kind == _DONE:
            generations.append(message.body)
        else:
            consider(best, message.body)

    hear(link.receive())
    while _value(best) < plan.optimum and len(generations) < plan.islands:
        if time.monotonic() - last_send > send_seconds:
            _send_best(link, plan, states[MASTER], best)
            last_send, sends = time.monotonic(), sends + 1
        # The wait is never 0, or the master would spin when `send_seconds` is.
        if message := link.poll(max(last_send + send_seconds - time.monotonic(), 1e-4)):
            hear(message)
    outcome = best.copy(), time.monotonic() - began
    _order_all(link, _HALT)
    while len(generations) < plan.islands:
        hear(link.receive())
    return Race(*outcome, sum(generations), sends)


def serve(link: Link, first: Message) -> None:
    """Be an island: follow the master's orders, from the `first`, until `Dismissed` is raised."""
    _load_kernels()
    kind, body, _ = first
    while True:
        if kind == _PLAN:
            island = _Island(link, body)
            link.send(MASTER, _DONE)
        elif kind == _RACE:
            island.race(body)
        elif kind == _START:
            start(island.plan, island.space, 0, body)
            island.report()
        elif kind == _ADVANCE:
            advance(island.plan, island.space, 0, body)
            island.report()
        elif kind == _OFFER:
            offer(island.plan, island.space, 0, body)
        kind, body, _ = link.receive()


class _Island:
    def __init__(self, link: Link, plan: Plan) -> None:
        self.link, self.plan, self.space = link, plan, empty_islands(plan, 1)

    def report(self) -> None:
        self.link.send(MASTER, _CHAMPION, self.space.champions[0])

    def race(self, state: Words) -> None:
        """Breed until halted, solved or out of generations, and report each better champion."""
        plan, space, reported = self.plan, self.space, 0.0
        start(plan, space, 0, state)
        while True:
            if (value := _value(space.champions[0])) > reported:
                reported = value
                self.report()
            generation = int(space.generations[0])
            latest = {message.kind: message.body for message in iter(self.link.poll, None)}
            if _HALT in latest or value == plan.optimum or generation == plan.max_generations:
                break
            if _OFFER in latest:
                offer(plan, space, 0, latest[_OFFER])
            advance(plan, space, 0, generation + 1)
        self.link.send(MASTER, _DONE, generation)


def _send_best(link: Link, plan: Plan, state: Words, best: Words) -> None:
    for rank in link.islands:
        if reaches(plan, state):
            link.send(rank, _OFFER, best)


def _order_all(link: Link, kind: str, body: object = None) -> None:
    for rank in link.islands:
        link.send(rank, kind, body)


def _answers(link: Link) -> list[Words]:
    """Return one answer from each island, in the islands' order, which decides ties."""
    messages = sorted((link.receive() for _ in link.islands), key=lambda message: message.sender)
    return [message.body for message in messages]


def _no_record(plan: Plan) -> Words:
    return np.zeros(HEADER + 2 * plan.half, np.uint64)


def _value(record: Words) -> float:
    return record.view(np.float64)[VALUE]


@functools.cache
def _load_kernels() -> None:
    """Call each kernel once, so that it is compiled or read from the cache before any run."""
    plan = plan_of(Setup(0))
    space, state, best = empty_islands(plan, 1), np.ones(4, np.uint64), _no_record(plan)
    start(plan, space, 0, state)
    advance(plan, space, 0, next_send(plan, 0))
    consider(best, space.champions[0])
    reaches(plan, state)
    offer(plan, space, 0, best)
