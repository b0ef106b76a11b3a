"""The experiments on points in a plane: a rare class, and a slanted boundary."""

import numpy as np
import streamlit as st

from treetutor.data.encoded import EncodedTable
from treetutor.drawing.plane import PlotArea, RegionPlot
from treetutor.explain.regions import find_regions
from treetutor.teaching.limits import diagonal, imbalance
from treetutor.teaching.limits.scoring import leaves_of
from treetutor.text.numbers import format_percent
from treetutor.tree.tree import Tree
from treetutor_app.state.link import Bounded, Param
from treetutor_app.views.limits.controls import run, seed, slider
from treetutor_app.widgets.controls import show_text
from treetutor_app.widgets.player.panes import Pane, figures_beneath, show_panes
from treetutor_app.widgets.player.static_tree import show_static_tree

RARE = Param("limits_rare", 3, Bounded(1, 40))
WEIGHT = Param("limits_weight", 32, Bounded(1, 100))
ANGLE = Param("limits_angle", 45, Bounded(0, 90))
LEAVES = Param("limits_leaves", 6, Bounded(2, diagonal.MOST_LEAVES))

_WIDE, _SQUARE = (520, 370), (430, 425)
_LEFT, _BELOW = 44, 44


def imbalance_view() -> None:
    choices = (
        slider("Rare rows, %", RARE),
        slider(
            "Weight of a rare row",
            WEIGHT,
            "A rare row counts as this many common ones while the tree grows.",
            (8, 100),
        ),
        seed(),
    )
    found = run(("imbalance", *choices), lambda: imbalance.imbalance(*choices))
    show_text(found.conclusion, "lead")
    outcomes = {"Without weights": found.plain, f"A rare row weighs {found.weight}": found.weighted}
    panes = [
        Pane(title, _mapped(one.tree, found.training, _WIDE)[1], figures_beneath(_scores(one)))
        for title, one in outcomes.items()
    ]
    show_panes(panes, _WIDE, 320, "imbalance", found.training.schema)
    show_text(
        f"The points are the {imbalance.N_TRAINING} training rows, and the scores are on "
        f"{imbalance.N_TEST:,} new ones. Recall is the share of rare rows found; precision is the share of "
        f"alarms that are right. Never saying Rare has an accuracy of {format_percent(found.always_common)}. "
        f"Both trees are CART, at most {imbalance.SETTINGS.max_depth} deep and with at least "
        f"{imbalance.SETTINGS.min_samples_leaf} rows in a leaf.",
        "aside",
    )
    for place, (column, (title, one)) in enumerate(zip(st.columns(2), outcomes.items(), strict=True)):
        with column:
            show_static_tree(one.tree, title, f"imbalance-{place}")


def _scores(outcome: imbalance.RareClassScores) -> dict[str, str]:
    return {
        "Test accuracy": format_percent(outcome.accuracy),
        f"Recall, {outcome.n_found} of {outcome.n_rare}": format_percent(outcome.recall),
        "Precision": "no alarms" if outcome.precision is None else format_percent(outcome.precision),
    }


def diagonal_view() -> None:
    choices = (
        slider("Angle, degrees", ANGLE, step=1),
        slider("Most leaves", LEAVES, scenes=(2, 12, diagonal.MOST_LEAVES)),
        seed(),
    )
    found = run(("diagonal", *choices), lambda: diagonal.staircase(*choices))
    show_text(found.conclusion, "lead")
    plane, picture = _mapped(found.tree, found.training, _SQUARE)
    across, up = np.outer(found.direction, (-1, 1)) / max(found.direction)
    (x1, x2), (y1, y2) = plane.x(across), plane.y(up)
    boundary = f"M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}"
    picture += f'<path class="mark" stroke-width="2" stroke-dasharray="7 5" d="{boundary}"/>'
    scores = {
        f"On {diagonal.N_TRAINING} training rows": format_percent(found.training_accuracy),
        f"On {diagonal.N_TEST:,} test rows": format_percent(found.accuracy),
    }
    left, right = st.columns([2, 3])
    with left:
        pane = Pane("The true boundary is dashed", picture, figures_beneath(scores))
        show_panes([pane], _SQUARE, 280, "diagonal", found.training.schema)
    with right:
        show_static_tree(found.tree, f"CART, with {leaves_of(found.tree)}")


def _mapped(tree: Tree, table: EncodedTable, size: tuple[int, int]) -> tuple[RegionPlot, str]:
    """A tree's decision regions and the table's points as SVG, with the plane that they are drawn on."""
    regions = find_regions(tree, table, (0, 1))
    plane = RegionPlot(table, regions, PlotArea(_LEFT, 2, size[0] - _LEFT - 2, size[1] - _BELOW))
    # The commoner class goes first, so that it cannot hide the other.
    rows = np.argsort(-np.bincount(table.targets.astype(int))[table.targets.astype(int)], kind="stable")
    return plane, plane.regions(regions) + plane.points(rows, 3.4) + plane.frame()
