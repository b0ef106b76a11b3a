"""The experiments on points in a plane: a rare class, and a slanted boundary."""

import numpy as np
import streamlit as st

from treetutor.data.encoded import EncodedTable
from treetutor.drawing.plane import PlotArea, RegionPlot
from treetutor.explain.regions import find_regions
from treetutor.explain.scores import leaf_count, row_count
from treetutor.pruning.roles import Role
from treetutor.teaching.limits import diagonal, imbalance
from treetutor.text.messages import tr
from treetutor.text.numbers import format_percent
from treetutor.tree.tree import Tree
from treetutor_app.state.link import Bounded, Param
from treetutor_app.views.limits.controls import run, seed, slider
from treetutor_app.widgets.controls import in_scikit_learn, show_text
from treetutor_app.widgets.player.panes import Pane, figures_beneath, show_panes
from treetutor_app.widgets.player.static_tree import show_static_tree

RARE = Param("limits_rare", 3, Bounded(1, 40))
WEIGHT = Param("limits_weight", 32, Bounded(1, 100))
ANGLE = Param("limits_angle", 45, Bounded(0, 90))
LEAVES = Param("limits_leaves", 6, Bounded(2, diagonal.MOST_LEAVES))

_WIDE, _SQUARE = (400, 300), (380, 375)
_LEFT, _BELOW = 44, 44


def imbalance_view() -> None:
    choices = (
        slider(tr("Share of rare rows (%)"), RARE),
        slider(
            tr("Weight of a rare row"),
            WEIGHT,
            in_scikit_learn(
                tr("In training, one rare row counts as much as this many common rows."), "class_weight"
            ),
            (8, 100),
        ),
        seed(),
    )
    found = run(("imbalance", *choices), lambda: imbalance.imbalance(*choices))
    show_text(found.conclusion, "lead")
    outcomes = {
        tr("Without weights"): found.plain,
        tr("Rare rows have a weight of {weight}", weight=found.weight): found.weighted,
    }
    panes = [
        Pane(title, _mapped(one.tree, found.training, _WIDE)[1], figures_beneath(_scores(one)))
        for title, one in outcomes.items()
    ]
    show_panes(panes, _WIDE, 320, "imbalance", found.training.schema)
    show_text(
        tr(
            "The points are the {training} training rows, and the scores are for {test} test rows. Recall "
            "is the share of the rare rows that are found. Precision is the share of rare rows among those "
            "that are predicted to be rare. Always predicting the common class has an accuracy of "
            "{accuracy}. Both trees are CART, with a maximum depth of {depth} and at least {minimum} rows "
            "in a leaf.",
            training=imbalance.N_TRAINING,
            test=imbalance.N_TEST,
            accuracy=format_percent(found.always_common),
            depth=imbalance.MAX_DEPTH,
            minimum=imbalance.MIN_ROWS_IN_A_LEAF,
        ),
        "aside",
    )
    for place, (column, (title, one)) in enumerate(zip(st.columns(2), outcomes.items(), strict=True)):
        with column:
            show_static_tree(one.tree, title, f"imbalance-{place}")


def _scores(outcome: imbalance.RareClassScores) -> dict[str, str]:
    return {
        tr("Test accuracy"): format_percent(outcome.accuracy),
        tr("Recall ({found} of {total})", found=outcome.n_found, total=outcome.n_rare): format_percent(
            outcome.recall
        ),
        tr("Precision"): tr("undefined") if outcome.precision is None else format_percent(outcome.precision),
    }


def diagonal_view() -> None:
    choices = (
        slider(tr("Angle (degrees)"), ANGLE, step=1),
        slider(
            tr("Maximum leaves"),
            LEAVES,
            tr("In scikit-learn: `{name}`.", name="max_leaf_nodes"),
            scenes=(2, 12, diagonal.MOST_LEAVES),
        ),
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
        tr("Accuracy on {rows}", rows=row_count(diagonal.N_TRAINING, Role.TRAINING)): format_percent(
            found.training_accuracy
        ),
        tr("Accuracy on {rows}", rows=row_count(diagonal.N_TEST, Role.TEST)): format_percent(found.accuracy),
    }
    left, right = st.columns([2, 3])
    with left:
        pane = Pane(tr("The dashed line is the true boundary"), picture, figures_beneath(scores))
        show_panes([pane], _SQUARE, 280, "diagonal", found.training.schema)
    with right:
        show_static_tree(
            found.tree, tr("{model}, with {leaves}", model="CART", leaves=leaf_count(found.tree.n_leaves))
        )


def _mapped(tree: Tree, table: EncodedTable, size: tuple[int, int]) -> tuple[RegionPlot, str]:
    """A tree's decision regions and the table's points as SVG, with the plane that they are drawn on."""
    regions = find_regions(tree, table, (0, 1))
    plane = RegionPlot(table, regions, PlotArea(_LEFT, 2, size[0] - _LEFT - 2, size[1] - _BELOW))
    # The commoner class goes first, so that it cannot hide the other.
    rows = np.argsort(-np.bincount(table.targets.astype(int))[table.targets.astype(int)], kind="stable")
    return plane, plane.regions(regions) + plane.points(rows, 3.4) + plane.frame()
