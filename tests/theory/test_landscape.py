"""Landscapes against their definition: every pair of trees compared, and networkx's searches."""

import functools
import itertools

import networkx as nx
import numpy as np
import pytest

from porstheory import InputError, Tree
from porstheory.theory.landscape import Landscape, escape_radius
from porstheory.theory.leaders import trees_with_value
from tests import oracles

FAMILIES = ["T", "T*", "Ts", "Ts*"]


def distance(a, b):
    """Return the size of the smallest subtree whose replacement makes b of a."""
    pairs = list(zip(oracles.operands(a), oracles.operands(b), strict=False))
    changed = [(x, y) for x, y in pairs if x != y]
    if oracles.label(a) == oracles.label(b) and len(changed) == 1:
        return distance(*changed[0])
    return oracles.size(a)


@functools.cache
def distances(size, family):
    trees = oracles.family_trees(size, family)
    names = {tree: oracles.text(tree) for tree in trees}
    pairs = [(names[a], names[b], distance(a, b)) for a, b in itertools.combinations(trees, 2)]
    return {names[tree]: oracles.value(tree) for tree in trees}, pairs


def texts(trees):
    found = [str(tree) for tree in trees]
    assert len(found) == len(set(found))
    return frozenset(found)


@pytest.mark.parametrize("family", FAMILIES)
def test_everything_agrees_with_brute_force(family, deep):
    top = {"T": 6, "T*": 8, "Ts": 7, "Ts*": 9}[family] + deep
    for size in range(1, top + 1):
        value, pairs = distances(size, family)
        for radius in range(1, size + 1):
            edges = [(a, b) for a, b, d in pairs if d <= radius]
            for least in {0, max(value.values()) // 2 + (size > 1), max(value.values())}:
                compare(Landscape(size, radius, family, least=least), value, edges)


def compare(landscape, value, edges):
    """Work on the whole landscape, and only then drop what is below the least value."""
    kept = frozenset(tree for tree in value if value[tree] >= landscape.least)
    level = nx.Graph((a, b) for a, b in edges if value[a] == value[b])
    level.add_nodes_from(value)
    home = {tree: part for part in map(frozenset, nx.connected_components(level)) for tree in part}
    up = nx.DiGraph()
    up.add_nodes_from(home.values())
    for a, b in edges:
        if value[a] != value[b]:
            low, high = (home[tree] for tree in sorted((a, b), key=value.get))
            up.add_edge(low, high, moves=up.get_edge_data(low, high, {"moves": 0})["moves"] + 1)
    optima = {part for part in up if not up[part]}
    reach = {part: ({part} | nx.descendants(up, part)) & optima for part in up}

    plateaus = landscape.plateaus()
    parts = [texts(landscape.members(plateau.example)) for plateau in plateaus]
    assert len(parts) == landscape.count_plateaus() == len(set(parts))
    assert set(parts) == {home[tree] for tree in kept}
    assert [p.value for p in plateaus] == sorted((value[min(p)] for p in parts), reverse=True)
    assert landscape.local_optima() == [p for p in plateaus if parts[p.number] in optima]
    for plateau, part in zip(plateaus, parts, strict=True):
        tree = max(part)
        basin = {t for t in kept if part in reach[home[t]]}
        strict = {t for t in basin if len(reach[home[t]]) == 1}
        assert landscape.plateau_of(tree) == plateau
        assert plateau[1:3] == (value[tree], len(part))
        assert plateau[4:] == (part in optima, len(basin), len(strict))
        if plateau.number % 5 == 0 or len(reach[part]) > 1:
            assert {parts[p.number] for p in landscape.reachable_optima(tree)} == reach[part]
        if part in optima and (plateau.number % 5 == 0 or basin != strict):
            assert texts(landscape.basin(tree)) == basin
            assert texts(landscape.basin(tree, strict=True)) == strict
    ends = [{value[min(part)] == max(value.values()) for part in reach[home[t]]} for t in kept]
    assert landscape.count_climbers() == (sum(True in end for end in ends), ends.count({True}))

    graph = landscape.tree_graph()
    expected = {frozenset(edge) for edge in edges if kept.issuperset(edge)}
    assert set(map(frozenset, graph.edges)) == expected
    assert (len(landscape), landscape.count_edges()) == (len(kept), len(expected))
    assert dict(graph.nodes(data=True)) == {
        tree: {"value": p.value, "plateau": p.number, "optimum": p.optimum}
        for p in plateaus
        for tree in parts[p.number]
    }
    assert texts(landscape.neighbours(min(kept))) == set(graph[min(kept)])
    ours = landscape.plateau_graph().edges(data="moves")
    assert {(parts[a], parts[b], n) for a, b, n in ours} == set(
        up.subgraph(parts).edges(data="moves")
    )


def test_the_oracle_meets_basins_that_overlap():
    assert any(p.basin > p.strict_basin for p in Landscape(7, 5, "Ts").local_optima())


def test_a_cut_off_keeps_the_plateaus_of_the_whole_landscape():
    whole, top = Landscape(10, 5), Landscape(10, 5, least=6)
    assert [p[:5] for p in top.plateaus()] == [p[:5] for p in whole.plateaus() if p.value >= 6]


def subtrees_replaced(tree, radius):
    if oracles.size(tree) <= radius:
        yield from oracles.all_trees(oracles.size(tree))
    else:
        for place, operand in enumerate(oracles.operands(tree), 1):
            for new in subtrees_replaced(operand, radius):
                yield (*tree[:place], new, *tree[place + 1 :])


def nested(tree):
    label = {"+": "+", "S": "Sto", "1": "1", "R": "Rcl"}[tree.code[0]]
    return (label, *map(nested, tree.children)) if tree.children else label


@pytest.mark.parametrize(("size", "least"), [(15, 24), (16, 27), (32, 1296)])
def test_neighbours_of_large_trees(size, least):
    landscape = Landscape(size, 7, least=least)
    plateaus = landscape.plateaus()
    for number in np.random.default_rng(1).integers(len(plateaus), size=12):
        tree = plateaus[number].example
        near = {t for t in subtrees_replaced(nested(tree), 7) if oracles.value(t) >= least}
        assert texts(landscape.neighbours(tree)) == set(map(oracles.text, near)) - {str(tree)}


def test_the_trees_of_value_27_escape_only_by_replacing_nearly_everything():
    best = nested(next(trees_with_value(15, 32)))
    trees = list(trees_with_value(15, 27))
    assert [escape_radius(t) for t in trees] == [distance(nested(t), best) for t in trees]
    assert sorted(map(escape_radius, trees)) == [13] * 4 + [15] * 4


def test_numpy_integers_and_membership():
    landscape = Landscape(np.int64(6), np.int8(3), "ts", least=np.uint8(3))
    assert repr(landscape) == "Landscape(6, 3, 'Ts', least=3)"
    assert Tree("+S+11R") in landscape
    assert not any(t in landscape for t in ("(+ 1 1)", Tree("SSS+11"), 5))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Landscape(0, 1), "size"),
        (lambda: Landscape(33, 1), "size"),
        (lambda: Landscape(6, 7), "radius"),
        (lambda: Landscape(6, 2.5), "radius"),
        (lambda: Landscape(6, 2, "U"), "family"),
        (lambda: Landscape(6, 2, least=5), "from 0 to 4"),
        (lambda: Landscape(15, 3), "least value to 6 or more"),
        (lambda: Landscape(9, 9).tree_graph(), "7,689,081 edges"),
        (lambda: Landscape(6, 3).plateau_of("1"), "with 6 nodes"),
        (lambda: Landscape(3, 3).basin("(+ Rcl Rcl)"), "no basin"),
        (lambda: Landscape(3, 3).basin("(+ 1 1)", strict="no"), "strict"),
        (lambda: escape_radius("(+ Rcl 1)", "T*"), "must be in T"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(InputError, match=message):
        call()
