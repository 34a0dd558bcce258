import random

from porstheory import ParseError, Tree
from porstheory.trees.bulk import quick_codes
from tests import oracles


def call(tree, rcl="rcl"):
    if isinstance(tree, str):
        return rcl if tree == "Rcl" else tree
    return f"{'add' if tree[0] == '+' else 'sto'}({', '.join(call(t, rcl) for t in tree[1:])})"


def parsed(text):
    try:
        return Tree.parse(text).code
    except ParseError:
        return None


def test_usual_prints_never_need_the_parser():
    trees = random.Random(1).sample(oracles.all_trees(8), 500)
    for show in oracles.text, call, lambda tree: call(tree, "RCL()").replace("1", "1.0"):
        texts = list(map(show, trees))
        assert quick_codes(texts) == [Tree.parse(text).code for text in texts]


def test_nothing_is_accepted_that_the_parser_refuses(deep):
    source = random.Random(2)
    junk = [*"(),+ 1XSPOR.\t\r_é", "", "", "sto", "re", "rcl", "one", "()", ".0", "add", "(1)"]
    texts = ["store sto plus add one 1.0 recall rcl", "(add(1, 1))", "((+ 1 1))", "sto(1)()"]
    for _ in range(500_000 if deep else 20_000):
        tree = source.choice(oracles.all_trees(source.randint(1, 5)))
        text = source.choice([oracles.text, call])(tree)
        for _ in range(source.randint(1, 3)):
            at = source.randrange(len(text) + 1)
            text = text[:at] + source.choice(junk) + text[at + source.randint(0, 2) :]
        texts.append(text)
    accepted = [(t, code) for t, code in zip(texts, quick_codes(texts), strict=True) if code]
    assert len(accepted) > 500
    assert [(text, parsed(text)) for text, _ in accepted] == accepted


def test_deep_trees_and_line_ends_are_left_to_the_parser():
    assert quick_codes(["(Sto " * 500 + "1" + ")" * 500, "1"]) == [None, "1"]
    assert quick_codes(["(+ 1\n1)", "1"]) == [None, None]
    assert quick_codes([]) == []
