"""Who may mate with whom."""

import hashlib
from dataclasses import dataclass
from typing import Any

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from porstheory.common.checks import InputError, instance, shown


@dataclass(frozen=True, eq=False)
class Topology:
    """A graph whose vertex v has the neighbours ``neighbours[starts[v] : starts[v + 1]]``."""

    starts: NDArray[np.int64]
    neighbours: NDArray[np.int64]

    @staticmethod
    def of(graph: nx.Graph) -> "Topology":
        """Return the topology of a graph, with the vertices numbered in the graph's order."""
        numbers = {v: number for number, v in enumerate(instance(graph, "topology", nx.Graph))}
        if not numbers:
            raise InputError("the topology has no vertices")
        starts, neighbours = [0], []
        for vertex, adjacent in graph.adjacency():
            mates = sorted(numbers[other] for other in adjacent if other != vertex)
            if not mates:
                raise InputError(f"vertex {shown(vertex)} is isolated, so it has no mate")
            neighbours += mates
            starts.append(len(neighbours))
        return Topology(np.array(starts, np.int64), np.array(neighbours, np.int64))

    @property
    def vertices(self) -> int:
        """The number of vertices."""
        return len(self.starts) - 1

    def settings(self) -> dict[str, Any]:
        """Return what tells this graph from any other, as JSON holds it."""
        data = np.concatenate([self.starts, self.neighbours]).astype("<i8").tobytes()
        digest = hashlib.sha256(data).hexdigest()
        return {"vertices": self.vertices, "arcs": len(self.neighbours), "sha256": digest}
