import itertools
import random
import re
from xml.etree import ElementTree

import pytest

from porstheory import InputError, Tree
from porstheory.trees import layout, picture, shape
from porstheory.trees.tree import ARITY
from tests import latex, oracles

FIGURE_1 = Tree.parse("(+ (Sto (+ 1 1)) Rcl)")


def test_boxes_are_in_order_apart_and_centred():
    source = random.Random(1)
    for nested in source.sample(oracles.all_trees(10), 300):
        parents = shape.parents(Tree.parse(oracles.text(nested)).code, ARITY)
        boxes = layout.boxes(parents, [["+", "9" * source.randint(1, 15)] for _ in parents])
        for a, b in itertools.combinations(boxes, 2):
            assert a.y != b.y or a.x + a.width / 2 < b.x - b.width / 2
        for node, box in enumerate(boxes):
            if below := [b for b, parent in zip(boxes, parents, strict=True) if parent == node]:
                assert box.x == pytest.approx((below[0].x + below[-1].x) / 2)
                assert all(child.y > box.y + box.height for child in below)
        assert min(box.x - box.width / 2 for box in boxes) == pytest.approx(0, abs=1e-9)


def test_svg_shows_each_name_and_value():
    svg = FIGURE_1._repr_svg_()
    assert ElementTree.fromstring(svg).tag.endswith("svg")
    assert " ".join(re.findall("<!-- (.*) -->", svg)) == "+ 4 Sto 2 + 2 1 1 1 1 Rcl 2"
    bare = FIGURE_1.picture("svg", values=False).decode()
    assert " ".join(re.findall("<!-- (.*) -->", bare)) == "+ Sto + 1 1 Rcl"


@pytest.mark.parametrize(("ending", "start"), [("pdf", b"%PDF"), ("png", b"\x89PNG")])
def test_a_file_follows_its_ending_and_repeats(tmp_path, ending, start):
    FIGURE_1.draw(tmp_path / f"tree.{ending}")
    assert (tmp_path / f"tree.{ending}").read_bytes() == FIGURE_1.picture(ending)
    assert FIGURE_1.picture(ending).startswith(start)


def test_forest_holds_the_same_tree():
    for nested in oracles.all_trees(6):
        tree = Tree.parse(oracles.text(nested))
        source = tree.picture("tex", values=False).decode()
        body = source[source.index("[{") : source.index(r"\end")]
        assert Tree.parse(body.translate(str.maketrans("[]", "()", "{}"))) == tree


def test_forest_compiles(tmp_path, deep):
    latex.require("forest")
    assert latex.compile_pasted(tmp_path, [FIGURE_1.picture("tex").decode()]) == []
    if deep:  # the largest trees compile, though they pass the page
        most = picture.MAX_FOREST_SIZE - 1
        codes = ["S" * most + "1", "+S" * (most // 3) + "1" + "R" * (most // 3)]
        assert latex.compile_pasted(tmp_path, [Tree(c).picture("tex").decode() for c in codes])


def test_what_cannot_be_drawn_is_refused():
    with pytest.raises(InputError, match="draw a PDF instead"):
        Tree("S" * picture.MAX_FOREST_SIZE + "1").picture("tex")
    with pytest.raises(InputError, match="too large to be read in a PNG"):
        Tree("+1" * 499 + "1").picture("png")
    with pytest.raises(InputError, match="unknown picture format"):
        FIGURE_1.picture("gif")
    with pytest.raises(InputError, match="must end in"):
        FIGURE_1.draw(3)


@pytest.mark.parametrize("path", [10**5000, "a\0.svg", b"a.svg"], ids=type)
def test_what_is_no_path_is_refused(path):
    with pytest.raises(InputError, match="must end in"):
        FIGURE_1.draw(path)
