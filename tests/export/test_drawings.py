"""The text tree, DOT and LaTeX."""

import html
import re

import pandas as pd
import pytest

from export.samples import AWKWARD, awkward_table, grown, halves, play_tennis, shaped_tree, zigzag
from treetutor.export.code.python import tree_python
from treetutor.export.code.sql import tree_sql
from treetutor.export.documents.dot import tree_dot
from treetutor.export.documents.latex import tree_latex
from treetutor.export.documents.text import rules_text, tree_text
from treetutor.tree.arrays import MissingPolicy


def dot_labels(source):
    """Each label as Graphviz would show it."""
    found = re.findall(r'label=(?:"((?:[^"\\]|\\.)*)"|([^\s\]]+))', source)
    unescaped = (re.sub(r"\\(.)", lambda sign: sign[1].replace("n", "\n"), a or b) for a, b in found)
    return list(map(html.unescape, unescaped))


def test_the_text_tree_of_play_tennis():
    assert tree_text(grown(*play_tennis())).splitlines()[:8] == [
        "[0] Play  (14 rows)",
        "├─ [1] Outlook = Overcast → Yes  (4 rows, accuracy 100.0%)",
        "├─ [2] Outlook = Rain  (5 rows)",
        "│  ├─ [4] Wind = Strong → No  (2 rows, accuracy 100.0%)",
        "│  └─ [5] Wind = Weak → Yes  (3 rows, accuracy 100.0%)",
        "└─ [3] Outlook = Sunny  (5 rows)",
        "   ├─ [6] Humidity = High → No  (3 rows, accuracy 100.0%)",
        "   └─ [7] Humidity = Normal → Yes  (2 rows, accuracy 100.0%)",
    ]


@pytest.mark.parametrize("text", AWKWARD)
def test_names_appear_as_typed(text):
    tree = grown(*awkward_table(text))
    assert f"{text} = {text} → {text}" in re.sub(r"\n[│ ]+", "\n", tree_text(tree))
    assert f"IF   {text} = {text}\n" in re.sub(r"\n +", "\n", rules_text(tree))
    shown = dot_labels(tree_dot(tree))
    assert text in shown
    assert f"{text}\n2 rows" in shown


@pytest.mark.parametrize("export", [tree_text, rules_text, tree_dot, tree_latex])
def test_control_characters_are_spelt_out(export):
    written = export(grown(*awkward_table("\x1b[2J")))
    assert "\x1b" not in written
    assert "x1b" in written


@pytest.mark.parametrize(
    ("text", "spelling"),
    [
        ("<b>", r"\textless{}b\textgreater{}"),
        ("$x$ 5% a_b #&", r"\$x\$ 5\% a\_b \#\&"),
        ('a"b', r"a\textquotedbl{}b"),
        (r"\input{x}", r"\textbackslash{}input\{x\}"),
        ("[x](y)", "{[}x{]}(y)"),
        ("a--b  c", "a-{}-{}b ~c"),
        ("two\n*lines", r"two\\{*}lines"),
    ],
)
def test_latex_keeps_names_as_text(text, spelling):
    assert f"[{{{spelling}}}, answer" in tree_latex(grown(*awkward_table(text)))


@pytest.mark.parametrize(
    ("text", "setup"),
    [("plain", "pdflatex"), ("맑음", "CJK KR"), ("晴れ", "CJK JP"), ("色泽", "CJK SC"), ("Größe", "DejaVu")],
)
def test_latex_asks_for_a_font_that_has_the_script(text, setup):
    assert setup in tree_latex(grown(*awkward_table(text)))


def wide_tree():
    return grown(pd.DataFrame({"code": [f"c{index}" for index in range(300)]}), pd.Series(["a", "b"] * 150))


@pytest.mark.parametrize(
    "tree",
    [
        shaped_tree(200, zigzag, MissingPolicy.FRACTIONS),
        shaped_tree(200, halves, MissingPolicy.FRACTIONS),
        wide_tree(),
    ],
)
def test_a_tree_cut_into_pieces_loses_no_leaf(tree):
    leaves = [int(number) for number in re.findall(r"\[(\d+)\] .* → ", tree_text(tree))]
    assert sorted(leaves) == [node for node in range(tree.n_nodes) if tree.is_leaf(node)]
    pages = re.findall(r"\\begin\{forest\}(.*?)\\end\{forest\}", tree_latex(tree), re.DOTALL)
    assert sum(page.count(", leaf") for page in pages) == tree.n_leaves
    assert all(page.count("[") == page.count("]") < 100 for page in pages)


@pytest.mark.parametrize("export", [tree_text, rules_text, tree_dot, tree_latex, tree_python, tree_sql])
def test_output_grows_in_step_with_a_deep_tree(export):
    small, large = (
        len(export(shaped_tree(depth, zigzag, MissingPolicy.FRACTIONS))) for depth in (240, 2_400)
    )
    assert 7 < large / small < 12


def test_dot_folds_what_is_past_its_limits():
    tree = shaped_tree(63, halves, MissingPolicy.FRACTIONS)
    assert tree_dot(tree).count("->") == 126
    assert tree_dot(tree, max_nodes=7).count("30 nodes below") == 4
    assert tree_dot(tree, max_nodes=20).count("->") == 18
