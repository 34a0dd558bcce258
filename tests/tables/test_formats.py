import csv
import io
import json
import math
import random
from fractions import Fraction

import numpy as np
import pytest

from porstheory import InputError
from porstheory.common.digits import from_text, to_text
from porstheory.tables.cells import for_reader
from porstheory.tables.formats import render
from porstheory.tables.markup import readable
from porstheory.tables.model import FORMATS, Code, Column, Differs, Markup, Table, literal
from tests.tables.test_latex import HOSTILE, nasty_tables


def column_of(cells, spec=""):
    return Table("Caption", [Column("x", "$x$", spec=spec)], [[cell] for cell in cells])


def csv_rows(table):
    return list(csv.reader(io.StringIO(render(table, "csv"))))


@pytest.mark.parametrize("format", FORMATS)
def test_numbers_survive(format):
    assert str(2**64 + 1) in render(column_of([2**64 + 1, 0.5]), format)
    assert str(2**63 + 1) in render(column_of([np.uint64(2**63 + 1)]), format)
    for half in (0.5, Fraction(1, 2), np.float32(0.5), "0.500"):
        assert "0.500" in render(column_of([half], ".3f"), format)
    if format != "latex":
        assert to_text(7**9000) in render(column_of([7**9000]), format)


@pytest.mark.parametrize("format", FORMATS)
def test_nasty_tables_can_be_written(format):
    for table in nasty_tables().values():
        text = render(table, format)
        assert text.endswith("\n")
        assert format == "csv" or "\x1b" not in text


def test_json_holds_typed_values():
    cells = [7**9000, -0.25, Fraction(1, 3), None, math.nan, math.inf, np.True_, "12", "", "\udcff"]
    data = json.loads(render(column_of(cells), "json", "name"), parse_int=from_text)
    expected = [7**9000, -0.25, "1/3", None, None, "inf", True, "12", "", "\udcff"]
    assert [row["x"] for row in data["rows"]] == expected
    assert (data["name"], data["columns"]) == ("name", [{"key": "x", "heading": "x"}])


def test_data_is_not_rounded_for_a_reader():
    table = column_of([Fraction(1, 3), 1e-9, Fraction(1, 10**400), 1234.0], ",.2f")
    assert csv_rows(table)[1:] == [["0.333333333333"], ["1e-09"], ["1e-400"], ["1234"]]


def test_a_difference_is_marked_for_a_reader_and_is_data_for_a_program():
    table = Table("C", [Column("k", "k"), Column("T", "T")], [[6, 122], [7, Differs(382, 384)]])
    assert csv_rows(table) == [["k", "T", "T_printed"], ["6", "122", ""], ["7", "382", "384"]]
    assert json.loads(render(table, "json"))["rows"][1] == {"k": 7, "T": 382, "T_printed": 384}
    for format in ("plain", "markdown", "rst"):
        assert "(!) 382" in render(table, format)
        assert "prints 384 (k = 7, column T)" in render(table, format)


def test_plain_text_has_a_groups_heading_once_above_its_columns():
    columns = [Column("k", "k"), *(Column(key, key, "A long heading") for key in "ab")]
    assert render(Table("C", columns, [[10, 1, 2]])).splitlines()[2:] == [
        "    A long heading",
        "    --------------",
        " k       a       b",
        "--  ------  ------",
        "10       1       2",
    ]


def test_csv_keeps_formulas_as_text():
    formulas = ["=1+1", "+S1R", "-1+2", "@SUM(A1)", "\t=1", " =1", "\n=1"]
    assert csv_rows(column_of(formulas))[1:] == [[f"'{text}"] for text in formulas]
    harmless = ["-0.5", "+", 'a,"b"\nc', "(+ 1 1)"]
    assert csv_rows(column_of([*harmless, -3]))[1:] == [[text] for text in [*harmless, "-3"]]


def test_rst_and_markdown_show_text_as_it_is():
    core = pytest.importorskip("docutils.core", reason="docutils is not installed")
    markdown = pytest.importorskip("markdown_it", reason="markdown-it-py is not installed")
    from docutils import nodes

    texts = [*HOSTILE[:5], "-", "1. x", "a_ *b* `c`", "<b>", "[a](b)", ".. x", "a::", "====", "-1"]
    table = Table("*C*", [Column("a", "a"), Column("b", "b")], [[t, Code(t)] for t in texts])
    expected = ["a", "b", *(text for text in texts for _ in "ab")]
    document = core.publish_doctree(render(table, "rst"), settings_overrides={"halt_level": 2})
    assert [entry.astext().strip() for entry in document.findall(nodes.entry)] == expected
    tokens = markdown.MarkdownIt().enable("table").parse(render(table, "markdown"))
    shown = ["".join(part.content for part in t.children) for t in tokens if t.type == "inline"]
    assert shown == ["*C*", *expected]


def test_fractions_round_with_every_digit_right():
    source = random.Random(1)
    for _ in range(300):
        value = Fraction(source.randrange(10**60), source.randrange(1, 10**30))
        assert Fraction(for_reader(value, ".25f")) == round(value, 25)
    assert for_reader(Fraction(3, 10**5000), ".1e") == "3.0e-5000"
    assert for_reader(Fraction(1, 8), ".1%") == "12.5%"


@pytest.mark.parametrize(
    ("maths", "text"),
    [
        (r"9 \cdot 2^{q-3}", "9 * 2^(q-3)"),
        (r"\frac{a+b}{2c}", "(a+b)/(2c)"),
        (r"\frac{1}{2} n", "(1/2) n"),
        (r"3\frac12", "3(1/2)"),
        (r"2^{n}3", "2^n 3"),
        (r"2^{2^{D-3}}", "2^(2^(D-3))"),
        (r"|\mathcal{T}_s^*|/|\mathcal{T}|", "|Ts*|/|T|"),
        (r"\frac{\mathcal{T}^*}{\mathcal{T}}", "(T*)/T"),
        (r"\mathcal{T}^{*}_{s}", "Ts*"),
        (r"\mathcal{T}_{k}", "T_k"),
        (r"\lfloor n/3 \rfloor \le \sqrt{n+1}", "floor(n/3) <= sqrt(n+1)"),
        (r"\sqrt[3]{2}", "(2)^(1/3)"),
        (r"\binom{n}{2}", "C(n, 2)"),
        (r"3\log_2 k", "3 log_2 k"),
        (r"\pi\sigma", "pi sigma"),
        (r"n \equiv 1 \pmod 3", "n = 1 (mod 3)"),
        (r"25{,}000 \text{ runs}", "25,000 runs"),
    ],
)
def test_mathematics_keeps_its_meaning_as_text(maths, text):
    assert readable(f"${maths}$") == text
    assert csv_rows(column_of([Markup(f"${maths}$")]))[1] == [text]


def test_literal_text_comes_back_unchanged():
    source = random.Random(1)
    for _ in range(500):
        text = "".join(source.choices("$\\{}^a ", k=8))
        assert readable(literal(text)) == text


def test_bad_input_is_refused():
    with pytest.raises(InputError, match="unknown format 'latx'"):
        render(column_of([1]), "latx")
    with pytest.raises(InputError, match="a cell for each"):
        render(Table("C", [Column("a", "a")], [[1, 2]]))
    with pytest.raises(InputError, match="must be a Table"):
        render([[1]])


def test_a_long_tree_does_not_stretch_the_rules_of_plain_text():
    columns = [Column("n", "n"), Column("tree", "Tree", "Best")]
    *frame, row = render(Table("", columns, [[1, Code("x" * 3000)]]), "plain").splitlines()
    assert row == "1  " + "x" * 3000
    assert max(map(len, frame)) < 110
