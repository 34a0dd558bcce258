"""The report's text follows the verdicts and the tables, and its pictures show what they say."""

import ast
import dataclasses
import re
from fractions import Fraction
from pathlib import Path

import pytest

from porstheory import Tree
from porstheory.claims import ledger
from porstheory.papers import overview
from porstheory.papers.report import outline
from porstheory.tables import build, registry
from porstheory.tables.formats import render
from porstheory.tables.model import Column, Method, Table
from tests import latex
from tests.command_line import run

USUAL = {"mathematics": "checked", "experiment": "reproduced", "study": "reproduced"}


@pytest.fixture
def verdicts(monkeypatch, tmp_path):
    """Judge nothing, outside a checkout: a claim gets the usual verdict, or the one put here."""
    monkeypatch.chdir(tmp_path)
    chosen = {}

    def judge(claim, deep=False):
        return ledger.Finding(chosen.get(claim.id, USUAL[claim.kind]), f"Because {claim.id}.")

    monkeypatch.setattr(ledger.Claim, "judge", judge)
    return chosen


def report(*names, **tables):
    """Write the report on these entries, and on others that give these tables. Return its text."""
    entries = list(map(registry.entry_named, names))
    for name, table in tables.items():
        entry = registry.entry_named(name.replace("_", "-"))
        entries.append(dataclasses.replace(entry, build=lambda table=table: table))
    build.write(entries, {}, "latex", Path("out"), outline.report)
    return " ".join(Path("out/report.tex").read_text().split())


def page_one(text):
    return text[: text.index(r"\section{")]


def test_page_one_follows_the_verdicts(verdicts):
    before = page_one(report("claims", "own-results", "errata"))
    assert "contradict the" not in before
    assert "slips" not in before
    verdicts.update({"figure-7-mod-3": "contradicted", "section-5-depth-27": "false"})
    after = page_one(report("claims", "own-results", "errata"))
    assert "contradict the finding that difficulty depends on the size modulo three." in after
    assert "and 1 contradicted." in after
    assert "and 1 false." in after
    assert "wrong in substance is the depth of some second-best trees." in after
    assert "It is proved" not in after


def test_no_number_is_typed_into_page_one():
    source = Path(outline.summary.__file__).read_text()
    texts = [n.value for n in ast.walk(ast.parse(source)) if isinstance(n, ast.Constant)]
    ids = {claim.id for claim in ledger.all_claims()}
    prose = " ".join(text for text in texts if isinstance(text, str) and text not in ids)
    assert set(re.findall(r"\S*\d", prose)) == {"Figure~7", "Z3"}


def test_outside_a_checkout_it_compiles_and_says_what_is_missing(verdicts):
    text = report("claims", "own-results", "errata", "figure1", "figure4")
    missing = page_one(text).partition("Missing from this report")[2].replace(r"\allowbreak ", "")
    assert r"\texttt{max-study}" in missing
    assert r"\texttt{figure4}" not in missing
    assert "does not judge whether the choice between mutation and crossover" in text
    assert all(
        f"Because {claim.id}." in text.replace(r"\allowbreak ", "")
        for claim in overview.quick_claims()
    )
    for _ in range(2):
        assert latex.compile_file(Path("out/report.tex")) == []
    assert "undefined" not in Path("out/report.log").read_text(errors="replace")


def test_the_best_settings_are_introduced_where_the_study_is_judged(verdicts, monkeypatch):
    monkeypatch.setattr(overview, "quick_claims", ledger.all_claims)
    text = report("claims")
    assert "judged only where the study's runs are stored" not in text
    assert "tries the best settings of the sweeps" in text


def test_a_later_table_keeps_the_verdicts_and_judges_nothing(verdicts, monkeypatch):
    verdicts["figure-7-mod-3"] = "contradicted"
    report("claims")
    monkeypatch.delattr(ledger.Claim, "judge")
    assert run("tables", "figure4", "--out", "out").status == 0
    text = Path("out/report.tex").read_text()
    assert r"\input{figure4.tex}" in text
    assert "1 contradicted" in text


def test_the_verdicts_on_more_runs_stand_in_either_order(verdicts, monkeypatch):
    def judge(claim, deep=False):
        verdict = "contradicted" if deep else "inconclusive"
        return ledger.Finding(verdict if claim.conjecture else USUAL[claim.kind], "Because.")

    monkeypatch.setattr(ledger.Claim, "judge", judge)
    assert "6 conjectures come out as 6 inconclusive" in report("claims")
    for name in "strengths-findings", "claims":
        text = report(name)
        assert "6 conjectures come out as 6 contradicted" in text
        assert "Inconclusive" not in text


def test_a_verdict_on_an_older_wording_is_not_quoted(verdicts, monkeypatch):
    report("claims")
    reworded = dataclasses.replace(ledger.claim_named("theorem-1"), statement="Something else.")
    monkeypatch.setitem(ledger._claims, "theorem-1", reworded)
    assert "does not judge whether the paper's recurrence" in report()


def test_every_output_is_shown_once_or_named_and_an_unknown_one_is_in_the_appendix(
    verdicts, monkeypatch
):
    empty = Table("A caption.", [Column("x", "$x$")], [])
    monkeypatch.setitem(registry._entries, "odd", registry.Entry("odd", "max", list, True, False))
    names = [entry.name for entry in registry.all_entries()]
    text = report(**dict.fromkeys(names, empty)).replace(r"\allowbreak ", "")
    shown = re.findall(r"\\input\{(.*?)\.tex\}", text)
    named = re.findall(r"\\texttt\{(\S*?)\.tex\}", text.partition("in the folder too")[2])
    assert len(shown) == len(set(shown))
    assert {*shown, *named} == set(names)
    assert text.index(r"\input{odd.tex}") > text.index(r"\appendix")
    assert "Missing from" not in text


def test_a_difference_is_called_clear_only_if_its_test_and_its_interval_agree(verdicts):
    columns = [Column(key, "x") for key in ("k", "graph", "ratio_low", "ratio_high", "p_holm")]
    rows = [
        [15, "complete", None, None, None],
        [15, "cycle", 1.1, 1.3, 0.01],
        [16, "cycle", 1.2, 1.4, 0.001],
        [15, "torus", 1.1, 1.3, 0.2],
        [16, "torus", 0.9, 1.1, 0.01],
    ]
    text = report(topologies=Table("Graphs.", columns, rows))
    assert "None is clearly faster. These are clearly slower: cycle at 15 and 16 nodes." in text


def test_a_shared_method_is_in_the_fragment_unless_the_document_has_stated_it(tmp_path):
    miner = pytest.importorskip("pdfminer.high_level", reason="pdfminer.six is not installed")
    table = Table("A caption.", [Column("x", "$x$")], [[1]], [Method("Shared."), "Own."])
    assert "Shared." in render(table)
    for start, shown in ("", True), ("\\def\\methodstated{}\n", False):
        assert latex.compile_pasted(tmp_path, [start + render(table, "latex")]) == []
        text = miner.extract_text(tmp_path / "article.pdf")
        assert ("Shared." in text, "Own." in text) == (shown, True)


def drawn(name):
    """Return the nodes of each tree in a picture, from its data."""
    table = registry.entry_named(name).build().data
    trees = {}
    for row in table.rows:
        node = dict(zip([column.key for column in table.columns], row, strict=True))
        trees.setdefault(node["tree"], []).append(node)
    return list(trees.values())


def spelt(nodes, at=0):
    operands = [spelt(nodes, node["node"]) for node in nodes if node["parent"] == at]
    return f"({nodes[at]['name']} {' '.join(operands)})" if operands else nodes[at]["name"]


def test_figures_1_to_3_show_what_the_paper_says():
    [nodes] = drawn("figure1")
    assert spelt(nodes) == "(+ (Sto (+ 1 1)) Rcl)"
    assert [node["remark"] for node in nodes] == list("422112")
    macros = [spelt(nodes).replace("T", "(+ 1 (+ 1 1))") for nodes in drawn("figure2")]
    assert [Tree.parse(macro).value for macro in macros] == [6, 9, 9]
    good = [spelt(nodes) for nodes in drawn("figure3")]
    assert [(t.size, t.value) for t in map(Tree.parse, good)] == [(7, 4), (8, 6), (9, 8)]
    assert all("Sto" in tree for tree in good)


def test_figures_8_to_10_follow_the_printed_strengths():
    [bonds], [cuts] = drawn("figure8"), drawn("figure9")
    assert [node["edge"] for node in bonds] == ["", "0.95", "0.05", *["0.95"] * 4]
    weak = Fraction(20) / (20 + 5 * Fraction(20, 19))
    rest = f"{float(1 - weak) / 5:.3f}"
    assert [node["edge"] for node in cuts] == ["", rest, f"{float(weak):.3f}", *[rest] * 4]
    children = drawn("figure10")[1:]
    assert [(spelt(nodes), max(node["edge"] for node in nodes)) for nodes in children] == [
        ("(+ (Sto (Sto (+ 1 1))) Rcl)", "0.05"),
        ("(+ (Sto 1) (Sto (+ 1 1)))", "0.95"),
    ]


def test_figure_13_divides_the_nodes_by_when_they_finish():
    [nodes] = drawn("figure13")

    def finishing(at):
        below = [node["node"] for node in nodes if node["parent"] == at]
        return [*(node for child in below for node in finishing(child)), nodes[at]]

    order = finishing(0)
    first = [node["name"] for node in order].index("Sto")
    later = len(order) - first - 1
    assert [n["outline"] for n in order] == ["circle"] * first + ["round"] + ["square"] * later


def test_a_table_that_is_cut_for_a_short_page_stays_whole_on_a_tall_one(tmp_path):
    miner = pytest.importorskip("pdfminer.high_level", reason="pdfminer.six is not installed")
    table = Table("Long.", [Column("text", "Text")], [["several words " * 5]] * 55)
    for height, cut in (600, True), (720, False):
        page = rf"\documentclass{{article}}\textheight={height}pt "
        assert latex.compile_pasted(tmp_path, [render(table, "latex")], page) == []
        assert ("continued" in miner.extract_text(tmp_path / "paper.pdf")) == cut
