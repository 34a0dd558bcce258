"""The commands ``census`` and ``optima``, as a user runs them."""

import pytest

from porstheory.cli.main import main
from tests import oracles


@pytest.fixture
def run(capsys):
    def lines(command, status=0):
        with pytest.raises(SystemExit) as stop:
            main(command.split())
        out, err = capsys.readouterr()
        assert stop.value.code == status, err
        assert not (status and out)
        return (err if status else out).splitlines()

    return lines


def test_a_census(run):
    assert run("census 3 --format csv") == [
        "n,value,T,T*,Ts,Ts*",
        "3,0,2,0,1,0",
        "3,1,3,1,2,0",
        "3,2,1,1,1,1",
    ]
    assert run("census 15 --at-least 25 --family ts --format csv")[1:] == ["15,27,8", "15,32,1"]


def test_lists_by_value(run):
    lines = sorted(f"{oracles.value(t)}\t{oracles.text(t)}" for t in oracles.family_trees(6, "Ts"))
    assert sorted(run("census 6 --list --family Ts")) == lines
    assert sorted(run("census 6 --list --family Ts --value 3")) == [x for x in lines if x[0] == "3"]
    assert sorted(run("census 6 --list --family Ts --at-least 3")) == [x for x in lines if x >= "3"]


def test_optima(run):
    assert run("optima 16") == ["24"]
    assert run("optima 7 --family Ts*") == ["9"]
    assert run("optima 7 --family Ts* --format csv")[1].endswith(",4,,,9,,")
    assert run("optima 6 --list") == ["(+ (Sto (+ 1 1)) Rcl)"]
    assert run("optima 5 --factors") == ["3R\t(+ 1 (+ 1 1))", "3L\t(+ (+ 1 1) 1)"]
    assert run("optima 2 --factors") == ["-\t(Sto 1)"]


def test_runners_up(run):
    assert run("optima 15 --runners-up --format csv")[1] == "15,32,27,27/32,8"
    assert len(run("optima 15 --runners-up --list")) == 8
    assert run("optima 4 --runners-up --list --family Ts*") == []


@pytest.mark.parametrize(
    "command",
    [
        "census",
        "census 0",
        "census 49",
        "census 60 --at-least 5",
        "census 48,60 --at-least 5",
        "census 5 --value 2",
        "census 5-6 --list",
        "census 5 --list --value 2 --at-least 1",
        "optima 0",
        "optima -3",
        "optima 5-6 --factors",
        "optima 5 --list --format csv",
        "optima 301 --runners-up",
        "optima 9 --family U",
    ],
)
def test_bad_input_gives_one_line(run, command):
    assert len(run(command, status=2)) == 1
