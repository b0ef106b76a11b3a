"""The finished tree in other forms: as rules, and as Graphviz draws it."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from treetutor.drawing.paging import top_nodes
from treetutor.drawing.svg import TreeDrawing
from treetutor.explain.counts import format_target
from treetutor.explain.rules import AND, rules_of
from treetutor.text.markup import RichText, TableRow, table
from treetutor.text.messages import sentences, tr
from treetutor.text.numbers import format_count, format_number, format_percent
from treetutor.text.shortening import text_width
from treetutor.tree.tree import Tree
from treetutor_app.server.caches import digest, shared
from treetutor_app.state.study import Study
from treetutor_app.widgets.controls import show_text
from treetutor_app.widgets.grids import show_listing

_MOST_RULES = 500
_WIDEST_IN_A_GRID, _WIDEST_ON_A_PHONE = 64, 38
_GRAPHVIZ_SIZES, _WIDEST_GRAPHVIZ = (60, 31, 15, 7), 1600


def rules_view(study: Study) -> None:
    tree = study.learned.tree
    show_text(
        tr(
            "The finished tree as {n} rule",
            "The finished tree as {n} rules, one for each leaf",
            n=tree.n_leaves,
        ),
        "title",
    )
    rules = shared(digest("rules", study.key), lambda: _rules(tree))
    # The grid keeps the numbers, so that it sorts by them, and shows them as everywhere else.
    formats: dict[Any, Any] = dict.fromkeys(rules.select_dtypes("number"), format_number)
    premise, answer, size, coverage, fit = rules.columns
    formats |= {size: format_count, coverage: format_percent}
    formats |= {answer: partial(format_target, tree)} if tree.schema.is_regression else {fit: format_percent}
    if (longest := max(map(text_width, rules[premise]))) <= _WIDEST_IN_A_GRID:
        # On a phone, a large column would leave no room for what short rules conclude.
        wide = {premise: st.column_config.Column(width="large" if longest > _WIDEST_ON_A_PHONE else None)}
        st.dataframe(
            rules.style.format(formats, na_rep=""), hide_index=True, column_config=wide, placeholder=""
        )
    else:
        show_listing(_listing(rules, formats))
    cut_short = tr(
        "The {n} rules that cover the most rows are listed. For all of them, choose Share and then Export.",
        n=_MOST_RULES,
    )
    remark = tr(
        "These figures come from the training rows. On new rows they are usually worse: see the Accuracy tab."
    )
    show_text(sentences(cut_short * (tree.n_leaves > _MOST_RULES), remark), "aside")


def _listing(rules: pd.DataFrame, formats: dict[Any, Any]) -> RichText:
    """Make an HTML table of rules. It cannot be sorted, so those that cover most rows come first."""
    premise, _, _, coverage, _ = rules.columns
    ordered = rules.sort_values(coverage, ascending=False, kind="stable")
    cells = {
        name: ["" if pd.isna(cell) else formats.get(name, str)(cell) for cell in column]
        for name, column in ordered.items()
    }
    cells[premise] = [text.replace(f" {AND} ", f"\n{AND} ") for text in cells[premise]]
    rows = [TableRow([str(number), *row]) for number, row in enumerate(zip(*cells.values(), strict=True), 1)]
    return table(["", *rules.columns], rows)


def _rules(tree: Tree) -> pd.DataFrame:
    rules = rules_of(tree)
    if len(rules) > _MOST_RULES:
        rules = sorted(rules, key=lambda rule: -rule.weight)[:_MOST_RULES]
    accuracy = tr("Weighted accuracy") if tree.is_weighted else tr("Accuracy")
    fit = tr("Standard deviation") if tree.schema.is_regression else accuracy
    frame = {
        tr("If"): [rule.premise for rule in rules],
        tr("Then {target}", target=tree.schema.target): [rule.prediction for rule in rules],
        tr("Weight") if tree.is_weighted else tr("Rows"): [rule.weight for rule in rules],
        tr("Coverage"): [rule.coverage for rule in rules],
        fit: [rule.spread if tree.schema.is_regression else rule.accuracy for rule in rules],
    }
    return pd.DataFrame(frame).astype({fit: float})


def _is_legible(tree: Tree, most_nodes: int) -> bool:
    """Whether this many nodes stay legible when Graphviz shrinks them, judged by our own drawing's width."""
    top = top_nodes(tree, most_nodes)
    places = [box.x for box in TreeDrawing(tree, [visit.node for visit in top]).boxes.values()]
    return max(places) - min(places) <= _WIDEST_GRAPHVIZ


def graphviz_view(study: Study) -> None:
    from treetutor.export.documents.dot import tree_dot

    tree = study.learned.tree
    show_text(tr("The finished tree, drawn by Graphviz"), "title")
    most_nodes = next((size for size in _GRAPHVIZ_SIZES if _is_legible(tree, size)), _GRAPHVIZ_SIZES[-1])
    st.graphviz_chart(tree_dot(tree, max_nodes=most_nodes))
    if tree.n_nodes > most_nodes:
        show_text(
            tr("A dashed box is a subtree that is not drawn. For all of it, choose Share and then Export."),
            "aside",
        )
