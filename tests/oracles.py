"""PORS by brute force, written from the paper's definitions and sharing no code with the package.

A tree is ``"1"``, ``"Rcl"``, ``("Sto", tree)`` or ``("+", left, right)``.
"""

import functools


@functools.cache
def all_trees(size):
    if size == 1:
        return ["1", "Rcl"]
    return [("Sto", tree) for tree in all_trees(size - 1)] + [
        ("+", left, right)
        for k in range(1, size - 1)
        for left in all_trees(k)
        for right in all_trees(size - 1 - k)
    ]


def run(tree, memory=0):
    """Return the value and the final memory."""
    if tree == "1":
        return 1, memory
    if tree == "Rcl":
        return memory, memory
    value, memory = run(tree[1], memory)
    if tree[0] == "Sto":
        return value, value
    right, memory = run(tree[2], memory)
    return value + right, memory


def value(tree):
    return run(tree)[0]


def text(tree):
    return tree if isinstance(tree, str) else f"({' '.join(map(text, tree))})"


def operands(tree):
    return () if isinstance(tree, str) else tree[1:]


def label(tree):
    return tree if isinstance(tree, str) else tree[0]


def size(tree):
    return 1 + sum(map(size, operands(tree)))


def executed(tree):
    """Return the subtrees in the order in which they finish."""
    return [part for operand in operands(tree) for part in executed(operand)] + [tree]


def in_family(tree, family):
    stored = False
    for part in executed(tree):
        if label(part) == "Sto":
            stored = True
            if "s" in family and label(part[1]) == "Sto":
                return False
        elif "*" in family and part == ("1" if stored else "Rcl"):
            return False
    return True


def family_trees(size, family):
    return [tree for tree in all_trees(size) if in_family(tree, family)]
