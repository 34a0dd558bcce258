import copy
import pickle

import networkx as nx
import numpy as np
import pytest

from porstheory import InputError, Tree
from porstheory.trees import shape
from porstheory.trees.tree import ARITY, as_tree
from tests import oracles

SMALL = [tree for size in range(1, 8) for tree in oracles.all_trees(size)]


def parsed(tree):
    return Tree.parse(oracles.text(tree))


def depth(tree):
    return max((1 + depth(operand) for operand in oracles.operands(tree)), default=0)


def node_values(tree, memory=0):
    values = [oracles.run(tree, memory)[0]]
    for operand in oracles.operands(tree):
        values += node_values(operand, memory)
        memory = oracles.run(operand, memory)[1]
    return values


def test_every_small_tree_agrees_with_the_definition():
    for nested in SMALL:
        tree = parsed(nested)
        assert str(tree) == oracles.text(nested)
        assert (tree.value, tree.memory) == oracles.run(nested)
        assert tree.evaluate(np.int64(7)) == oracles.run(nested, 7)
        assert (tree.size, tree.depth) == (oracles.size(nested), depth(nested))
        assert tree.node_values() == node_values(nested)
        assert tree.children == tuple(map(parsed, oracles.operands(nested)))
        assert Tree(tree.code) == tree == as_tree(str(tree))
    assert len(set(map(parsed, SMALL))) == len(SMALL)


def test_macros_and_prime():
    for nested in SMALL:
        tree, stored = parsed(nested), ("Sto", nested)
        assert tree.doubled() == parsed(("+", stored, "Rcl"))
        assert tree.tripled() == parsed(("+", stored, ("+", "Rcl", "Rcl")))
        assert tree.tripled("left") == parsed(("+", ("+", stored, "Rcl"), "Rcl"))
        assert (tree.doubled().value, tree.tripled().value) == (2 * tree.value, 3 * tree.value)
        assert str(tree.primed()) == oracles.text(nested).replace("1", "Rcl")


def test_graphs_keep_the_order_of_operands_under_any_names():
    for tree in map(parsed, oracles.all_trees(6)):
        graph = tree.to_networkx()
        assert [value for _, value in graph.nodes(data="value")] == tree.node_values()
        below = [len(nx.descendants(graph, node)) + 1 for node in graph]
        assert below == shape.sizes(tree.code, ARITY)
        shuffled = nx.DiGraph()
        shuffled.add_edges_from(reversed(list(graph.edges(data=True))))
        shuffled.add_nodes_from(graph.nodes(data=True))
        assert Tree.from_networkx(nx.relabel_nodes(shuffled, lambda node: f"n{-node}")) == tree


@pytest.mark.parametrize(
    "spoil",
    [
        lambda graph: graph.clear(),
        lambda graph: graph.add_edge(2, 0),
        lambda graph: graph.add_node(9, label="1"),
        lambda graph: graph.remove_node(2),
        lambda graph: graph.add_node(1, label="2"),
        lambda graph: graph.add_edge(0, 2, operand=0),
        lambda graph: graph.add_edge(0, 2, operand=[1]),
    ],
)
def test_a_graph_that_is_no_tree_is_refused(spoil):
    graph = Tree("+1R").to_networkx()
    spoil(graph)
    with pytest.raises(InputError):
        Tree.from_networkx(graph)


def test_bad_arguments_are_refused():
    for code in ["", "+1", "11", "(+ 1 1)", None, b"1"]:
        with pytest.raises(InputError):
            Tree(code)
    for call in [Tree("1").evaluate, Tree("1").tripled, Tree.parse, Tree.from_networkx, as_tree]:
        with pytest.raises(InputError):
            call(-1)


def test_a_tree_cannot_be_changed():
    tree = Tree("1")
    with pytest.raises(AttributeError):
        tree.code = "R"
    with pytest.raises(AttributeError):
        del tree.code
    assert tree != "1"


DEEP = 100_000


def test_a_very_deep_tree_survives_every_operation():
    # Stores, then sums nested to the right, then sums nested to the left.
    text = "(Sto " * 90_000 + "(+ 1 " * 5_000 + "(+ " * 5_000 + "1" + " 1)" * 5_000 + ")" * 95_000
    tree = Tree.parse(text)
    assert (tree.depth, tree.size, tree.value, tree.memory) == (DEEP, 110_001, 10_001, 10_001)
    assert str(tree) == text
    assert text in repr(tree)
    assert Tree.parse("sto(" * DEEP + "1" + ")" * DEEP) == Tree("S" * DEEP + "1")
    assert len({tree, Tree(tree.code), pickle.loads(pickle.dumps(tree)), copy.deepcopy(tree)}) == 1
    assert tree.node_values()[-1] == 1
    assert tree.children[0].size == tree.size - 1
    assert tree.doubled().tripled().value == 60_006
    assert tree.primed().value == 0
    assert Tree.from_networkx(tree.to_networkx()) == tree
    assert tree._repr_svg_() is None
    with pytest.raises(InputError, match="picture"):
        tree.picture()
