"""The command ``max-exact``, and the exact tables of MAX."""

import pytest

from porstheory.common.digits import from_text
from porstheory.tables.registry import entry_named
from tests.command_line import lines, refusal, run


def test_answers():
    assert lines("max-exact table 2-3 --format csv")[1:] == ["2,19,2,1", "3,723,4,2"]
    assert lines("max-exact optimum 4 --constant 1/3") == ["64/9"]
    assert from_text(*lines("max-exact optimum 17")) == 4**2**14
    assert lines("max-exact count 3 --operators +") == ["26"]
    assert lines("max-exact count 5 --optimal") == ["16"]
    assert [line[:5] for line in lines("max-exact census 1 --constant 2 --format csv")[1:]] == [
        "4,2,0",
        "2,1,0",
    ]
    assert lines("max-exact optima 1 --constant 2") == ["(+ 2 2)", "(* 2 2)"]
    assert len(lines("max-exact optima 8 --count 3")) == 3
    assert (
        lines("max-exact eval mul(c,c) --constant 0.1 --format csv")[1] == "1/100,3,1,(* 0.1 0.1)"
    )


@pytest.mark.parametrize(
    "text",
    ["table 0-30", "optimum 2.5", "count 3 --constant x", "census 6", "optima 8", "eval add(1,2)"],
)
def test_bad_input_gives_one_line(text):
    refusal("max-exact", *text.split())


def test_tables():
    assert entry_named("max-optimum").build().rows[8][2:] == [2**64, 2**32]
    assert sum(row[1] for row in entry_named("max-census").build().rows) == 723
    table = entry_named("max-constants").build()
    half = dict(zip((column.key for column in table.columns), table.rows[2], strict=True))
    assert (half["constant"], half["optimum_5"], half["optimal_trees_5"]) == (0.5, 256, 16)


def test_eval_reads_standard_input():
    given = run("max-exact", "eval", "(* c c)", "c", "--constant", "1/3")
    assert run("max-exact", "eval", "--constant", "1/3", stdin=b"(* c\n c)\nc\n") == given
    assert "1/9" in given.out
    assert "line 2, character 6" in refusal("max-exact", "eval", "-", stdin=b"c\n(+ 1 2)")


def test_a_long_unknown_command_is_cut_short():
    assert len(refusal("max-exact", "x" * 5000)) < 200
