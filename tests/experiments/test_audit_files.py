import io

import pytest

from porstheory import InputError
from porstheory.experiments.audit import read_times, read_trees


def trees(text):
    return read_trees(io.BytesIO(text.encode()))


def times(text, **settings):
    samples, unit, _ = read_times(io.BytesIO(text.encode()), **settings)
    return unit, *((solved.tolist(), own.tolist()) for solved, own in samples.values())


@pytest.mark.parametrize(
    "text",
    [
        "(+ (Sto 1) Rcl)\t2\n1\t1",
        "\ufeff# made today\r\n\r\nTree Value\r\n (+ (sto 1) rcl)  2 # twice (1)\r\n1 1.0\r\n",
        "add(sto(1), rcl),2\r1,1\r",
        "; LISP\n// Java\nadd(sto(1), rcl()) ; 2e0\n(1);+1\n;;\n",
        '"expr","fitness"\n"add(sto(1), rcl)","2.0"\n"1","1"\n,\n',
        "(+ (Sto 1) Rcl) 2 # the first tree\n1 1",
        ',size,value,best_tree\n0,4,2,"add(sto(1), rcl)"\n1,1,1,1',
        "tree,size,fitness\nadd(sto(1), rcl),4,2\n1,1,1",
    ],
)
def test_ways_to_write_two_trees(text):
    listing = trees(text)
    assert (listing.codes, listing.claims) == (["+S1R", "1"], [2, 1])


def test_lines_keep_their_numbers_and_what_is_skipped_is_said():
    listing = trees("\ntree;size\n# none\nRcl;1\n\n1;1")
    assert (listing.lines, listing.claims) == ([4, 6], [None, None])
    assert listing.notes == ["Line 2 is a header. Columns not read: 'size'."]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Rlc\n1", "line 1: .*'Rlc'"),
        ("(+ 1 tree)\n1", "line 1: .*'tree' at character 6"),
        ("ad(x, y),2\n1", "line 1: .*'ad'"),
        ("1\ntree,value", "line 2: .*'tree'"),
        ("1\n\n  (+ 1 (Sto 2))", "line 3: .*'2' at character 13"),
        ("1\n(+ 1 1\t2", "line 2: "),
        ("1\n(+ 1 1)2", "line 2: expected a tab"),
        ("1\n(+ 1 1),2,3", "line 2: .*'2,3'"),
        ("1\n(+ 1 1),#N/A", "line 2: .*'#N/A'"),
        ("size,tree\n1,1,1", "line 2: "),
        pytest.param("1\n" * 5000 + "x", "line 5001: ", id="late"),
        ("tree\n# none", "no tree"),
    ],
)
def test_a_bad_line_is_named(text, message):
    with pytest.raises(InputError, match=message):
        trees(text)


@pytest.mark.parametrize(
    ("text", "settings"),
    [
        ("solved,evaluations\nTrue,700\nFalse,900", {}),
        ('\ufeff# runs\r\n"Run";"Evals";"Success"\r\n1;700.0;1\r\n\r\n#N/A;9e2;0\r\n;;', {}),
        ("time censored\n700 no\n900 yes", {"unit": "evaluations"}),
        ("matings,evals,solved\n100,700,t\n200,900,f", {"unit": "evaluations"}),
        ("time,evals,solved\n0.1,700,t\n0.2,,f", {"budget": 900}),
        ("Fitness evaluations\n700\nNA", {"budget": 900}),
        ("cost\n700\n900", {"budget": 900, "column": "cost", "unit": "evaluations"}),
    ],
)
def test_ways_to_write_two_runs(text, settings):
    assert times(text, **settings) == ("evaluations", ([True, False], [700, 900]))


def test_several_systems():
    found = times("system,solved,matings\na,1,5\nb,0,9\na,1,7", by="system")
    assert found == ("matings", ([True, True], [5, 7]), ([False], [9]))


@pytest.mark.parametrize(
    ("text", "settings", "message"),
    [
        ("evals\n700", {}, "unsolved runs"),
        ("solved,time\n1,700", {}, "give the unit"),
        ("solved,evals\n1,700", {"unit": "matings"}, "does not count"),
        ("1,700\n1,800", {}, "line 1: expected a header"),
        ("solved,evals\n1,700\n2,700", {}, "line 3: 'solved' must"),
        ("solved,evals\n1,1,700", {}, "line 2: expected 2 fields"),
        ("solved;evals\n1;1.700", {}, "thousands"),
        ("solved,evals\n1,-1", {}, "line 2: a time"),
        ("solved,evals\n1,0.5", {}, "line 2: a time"),
        ("solved,evals\n0,", {}, "time at which it stopped"),
        ("solved,evals\n1,", {"budget": 9}, "needs a time"),
        ("solved,evals\n1,10", {"budget": 9}, "past the budget"),
    ],
)
def test_times_that_could_be_misread_are_refused(text, settings, message):
    with pytest.raises(InputError, match=message):
        times(text, **settings)
