"""Trees to and from networkx graphs."""

from collections.abc import Sequence

import networkx as nx

from porstheory.common.checks import InputError, instance, shown
from porstheory.trees import shape
from porstheory.trees.notation import Language


def to_graph(code: str, language: Language, values: Sequence[object]) -> nx.DiGraph:
    """Return the graph of a tree, with its nodes numbered in prefix order."""
    graph: nx.DiGraph = nx.DiGraph()
    for index, parent in enumerate(shape.parents(code, language.arity)):
        graph.add_node(index, label=language.names[code[index]], value=values[index])
        if index:
            graph.add_edge(parent, index, operand=int(index > parent + 1))
    return graph


def from_graph(graph: nx.DiGraph, language: Language) -> str:
    """Return the code of the tree that `graph` draws."""
    instance(graph, "the graph", nx.DiGraph)
    if not graph or not nx.is_arborescence(graph):
        raise InputError("the graph must be one tree, with its edges pointing away from the root")
    code = []
    waiting = [next(vertex for vertex in graph if not graph.in_degree(vertex))]
    while waiting:
        vertex = waiting.pop()
        label = graph.nodes[vertex].get("label")
        node = language.lookup(str(label).lower())
        if node is None:
            raise InputError(f"node {shown(vertex)} has the unknown label {shown(label)}")
        places = list(range(language.arity[node]))
        edges = graph.out_edges(vertex, data="operand", default=0)
        operands = {place: child for _, child, place in edges if place in places}
        if len(edges) != len(places) or set(operands) != set(places):
            raise InputError(
                f"node {shown(vertex)} is {language.names[node]}, so it needs {len(places)} "
                f"outgoing edges, with the 'operand' attributes {places}"
            )
        code.append(node)
        waiting += [operands[place] for place in reversed(places)]
    return "".join(code)
