"""Instability: trees from nearly the same rows, and the forests that steady them."""

from collections.abc import Sequence
from typing import cast

from treetutor.data.encoded import EncodedTable
from treetutor.data.sampling import sample_of
from treetutor.drawing.plane import PlotArea, RegionPlot, rows_to_draw, tree_in_area
from treetutor.explain.regions import Regions
from treetutor.teaching.limits.instability import (
    MOST_CELLS,
    N_TREES_IN_A_FOREST,
    Change,
    Instability,
    measure_instability,
)
from treetutor.teaching.limits.scoring import leaves_of
from treetutor.text.numbers import format_percent
from treetutor_app.state.link import Bounded, Param
from treetutor_app.views.limits.controls import choice, chosen_table, run, seed, slider, stopping_on_error
from treetutor_app.widgets.controls import show_progress, show_text
from treetutor_app.widgets.player.panes import Pane, show_panes

CHANGED = Param("limits_changed", 5, Bounded(1, 30))

_TABLES = ("moons", "iris", "wine", "penguins", "playtennis")
_ROWS_IN_A_SAMPLE = 500
_MAP, _TREE = (170, 170), (320, 270)


def instability_view() -> None:
    key, table = chosen_table("limits_instability_table", _TABLES)
    if table.values.size > MOST_CELLS:
        whole, n_rows = table, min(_ROWS_IN_A_SAMPLE, MOST_CELLS // len(table.values))
        table = run(("sample", key), lambda: sample_of(whole, n_rows))
        show_text(f"This uses a random sample of {n_rows:,} of the table's {whole.n_rows:,} rows.", "aside")
    change = cast(
        Change, choice("Change", "limits_change", {"relabel": "Give rows a wrong class", "drop": "Drop rows"})
    )
    choices = (
        change,
        slider("Rows changed", CHANGED, "Other rows each time, and at most half of them."),
        seed(),
    )
    with stopping_on_error(), show_progress("Growing trees and forests") as progress:
        found = run(("instability", key, *choices), lambda: measure_instability(table, *choices, progress))
        trees, forests = run(("instability maps", key, *choices), lambda: _maps(found))
    show_text(found.conclusion, "lead")
    show_panes(trees, _MAP, 150, "tree-maps")
    show_panes(forests, _MAP, 150, "forest-maps", table.schema)
    axes = " and ".join(
        f"{table.schema.names[index]} {way}" for index, way in zip(found.axes, ("across", "up"), strict=False)
    )
    others = ", with the other attributes at typical values" if len(table.values) > 2 else ""
    show_text(
        f"Each map has {axes}{others}; the points are training rows before any change. A forest has "
        f"{N_TREES_IN_A_FOREST} trees, and the same rows as the tree of its number. On the "
        f"{found.judged_rows} a tree gets {format_percent(found.of_trees.accuracy)} "
        "right on average, and a forest "
        f"{format_percent(found.of_forests.accuracy)}.",
        "aside",
    )
    show_text("The tops of the trees", "title")
    tops = [
        Pane(
            f"Tree {number}: {leaves_of(tree)}",
            tree_in_area(tree, PlotArea(4, 4, _TREE[0] - 8, _TREE[1] - 8), 7),
        )
        for number, tree in enumerate(found.trees, 1)
    ]
    show_panes(tops, _TREE, 320, "tree-tops")


def _maps(found: Instability) -> tuple[list[Pane], list[Pane]]:
    trees, forests = found.regions()
    return _row_of("Tree", trees, found.training), _row_of("Forest", forests, found.training)


def _row_of(name: str, maps: Sequence[Regions], table: EncodedTable) -> list[Pane]:
    plane = RegionPlot(table, maps[0], PlotArea(0, 0, *_MAP))
    points = plane.points(rows_to_draw(table), 1.6, 0.6) + plane.border()
    return [Pane(f"{name} {number}", plane.regions(one) + points) for number, one in enumerate(maps, 1)]
