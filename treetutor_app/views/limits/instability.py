"""Instability: trees from nearly the same rows, and the forests that steady them."""

from collections.abc import Sequence
from typing import cast

import streamlit as st

from treetutor.data.encoded import EncodedTable
from treetutor.data.sampling import sample_of
from treetutor.drawing.plane import PlotArea, RegionPlot, rows_to_draw
from treetutor.explain.ensembles.members import tree_name
from treetutor.explain.regions import Regions
from treetutor.explain.scores import leaf_count
from treetutor.teaching.limits.instability import (
    MOST_CELLS,
    N_TREES_IN_A_FOREST,
    Change,
    Instability,
    measure_instability,
)
from treetutor.text.messages import Message, all_named, rich, sentences, tr
from treetutor.text.numbers import format_percent
from treetutor_app.state.link import Bounded, Param
from treetutor_app.views.limits.controls import choice, chosen_table, run, seed, slider, stopping_on_error
from treetutor_app.widgets.controls import show_progress, show_text
from treetutor_app.widgets.player.panes import Pane, show_panes
from treetutor_app.widgets.player.static_tree import show_static_tree

CHANGED = Param("limits_changed", 5, Bounded(1, 30))

_TABLES = ("moons", "iris", "wine", "penguins", "playtennis")
_ROWS_IN_A_SAMPLE = 500
_MAP = (170, 170)


def instability_view() -> None:
    key, table = chosen_table("limits_instability_table", _TABLES)
    if table.values.size > MOST_CELLS:
        whole, n_rows = table, min(_ROWS_IN_A_SAMPLE, MOST_CELLS // len(table.values))
        table = run(("sample", key), lambda: sample_of(whole, n_rows))
        show_text(
            tr(
                "This experiment uses a random sample of {n:,} of the {total:,} rows.",
                n=n_rows,
                total=whole.n_rows,
            ),
            "aside",
        )
    change = cast(
        Change,
        choice(
            tr("Change"),
            "limits_change",
            {"relabel": tr("Give rows a wrong class"), "drop": tr("Remove rows")},
        ),
    )
    choices = (
        change,
        slider(
            tr("Rows changed"),
            CHANGED,
            tr("Different rows are changed for each tree. At most half of the rows are changed."),
        ),
        seed(),
    )
    with stopping_on_error(), show_progress(tr("Growing trees and forests")) as progress:
        found = run(("instability", key, *choices), lambda: measure_instability(table, *choices, progress))
        trees, forests = run(("instability maps", key, *choices), lambda: _maps(found))
    show_text(found.conclusion, "lead")
    show_panes(trees, _MAP, 150, "tree-maps")
    show_panes(forests, _MAP, 150, "forest-maps", table.schema)
    axes = all_named(table.schema.names[index] for index in found.axes)
    remarks = sentences(
        rich(
            "The pictures show the decision regions over {attributes}, and the training rows before any "
            "change.",
            attributes=axes,
        ),
        tr("The other attributes are fixed at typical values.") if len(table.values) > 2 else "",
        tr(
            "Each forest has {n} trees, and the same training rows as the tree with the same number. On "
            "the {rows}, the mean accuracy is {trees} for the trees and {forests} for the forests.",
            n=N_TREES_IN_A_FOREST,
            rows=found.judged_rows,
            trees=format_percent(found.of_trees.accuracy),
            forests=format_percent(found.of_forests.accuracy),
        ),
    )
    show_text(remarks, "aside")
    columns = [*st.columns(3), *st.columns(3)]
    for number, (column, tree) in enumerate(zip(columns, found.trees, strict=True)):
        with column:
            show_static_tree(tree, tree_name(number), f"still.{number}", leaf_count(tree.n_leaves))


def _maps(found: Instability) -> tuple[list[Pane], list[Pane]]:
    trees, forests = found.regions()
    return _row_of(Message("Tree {number}"), trees, found.training), _row_of(
        Message("Forest {number}"), forests, found.training
    )


def _row_of(name: Message, maps: Sequence[Regions], table: EncodedTable) -> list[Pane]:
    plane = RegionPlot(table, maps[0], PlotArea(0, 0, *_MAP))
    points = plane.points(rows_to_draw(table), 1.6, 0.6) + plane.border()
    return [Pane(name.tr(number=number), plane.regions(one) + points) for number, one in enumerate(maps, 1)]
