"""The command ``max-exact``, and the exact tables of MAX."""

import pytest

from porstheory.cli.main import main
from porstheory.cli.max_exact import command
from porstheory.common.digits import from_text
from porstheory.tables.registry import entry_named


@pytest.fixture
def run(capsys):
    def lines(text, status=0):
        with pytest.raises(SystemExit) as stop:
            main(text.split(), command)
        out, err = capsys.readouterr()
        assert stop.value.code == status, err
        assert not (status and out)
        return (err if status else out).splitlines()

    return lines


def test_answers(run):
    assert run("table 2-3 --format csv")[1:] == ["2,19,2,1", "3,723,4,2"]
    assert run("optimum 4 --constant 1/3") == ["64/9"]
    assert from_text(*run("optimum 17")) == 4**2**14
    assert run("count 3 --operators +") == ["26"]
    assert run("count 5 --optimal") == ["16"]
    assert [line[:5] for line in run("census 1 --constant 2 --format csv")[1:]] == [
        "4,2,0",
        "2,1,0",
    ]
    assert run("optima 1 --constant 2") == ["(+ 2 2)", "(* 2 2)"]
    assert len(run("optima 8 --count 3")) == 3
    assert run("eval mul(c,c) --constant 0.1 --format csv")[1] == "1/100,3,1,(* 0.1 0.1)"


@pytest.mark.parametrize(
    "text",
    ["table 0-30", "optimum 2.5", "count 3 --constant x", "census 6", "optima 8", "eval add(1,2)"],
)
def test_bad_input_gives_one_line(run, text):
    assert len(run(text, status=2)) == 1


def test_tables():
    assert entry_named("max-optimum").build().rows[8][2:] == [2**64, 2**32]
    assert sum(row[1] for row in entry_named("max-census").build().rows) == 723
    table = entry_named("max-constants").build()
    half = dict(zip((column.key for column in table.columns), table.rows[2], strict=True))
    assert (half["constant"], half["optimum_5"], half["optimal_trees_5"]) == (0.5, 256, 16)
