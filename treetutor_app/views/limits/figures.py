"""The Limits page's charts: leaves against inputs, and a tree's size against its accuracy."""

from collections.abc import Mapping

import plotly.graph_objects as go

from treetutor.drawing.palette import ACCENT, COLOURS, NEUTRAL
from treetutor.explain.scores import row_count
from treetutor.pruning.roles import Role
from treetutor.teaching.limits.short_trees import ShortTrees
from treetutor.text.messages import tr
from treetutor_app.widgets.charts import style

_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross", "x")


def leaves_against_inputs(curves: Mapping[str, Mapping[int, int]], here: tuple[int, int]) -> go.Figure:
    """Each function's leaves against its inputs. `here` is the inputs and leaves of the tree on screen."""
    sizes = list(next(iter(curves.values())))
    rows = [2**size for size in sizes]
    # One line would hide another, so functions that need the same leaves share it.
    sharing: dict[tuple[int, ...], list[str]] = {}
    for name, leaves in curves.items():
        sharing.setdefault(tuple(leaves.values()), []).append(name)
    traces = [
        style.curve(sizes, rows, tr("Rows in the truth table, 2ᵈ"), {"color": NEUTRAL, "width": 9}),
        *(
            go.Scatter(
                x=sizes,
                y=line,
                name=", ".join(names),
                marker={"color": colour, "symbol": symbol, "size": 9},
            )
            for (line, names), colour, symbol in zip(sharing.items(), COLOURS, _SYMBOLS, strict=False)
        ),
        style.points(
            here[:1],
            here[1:],
            tr("This tree"),
            {"color": ACCENT, "symbol": "circle-open", "size": 22, "line": {"width": 3}},
        ),
    ]
    return style.figure_of(
        traces,
        380,
        xaxis=style.axis(tr("Number of inputs, d"), dtick=1),
        yaxis=style.axis(tr("Leaves (logarithmic scale)"), type="log", tickvals=[1, 2, *rows]),
    )


def size_against_accuracy(found: ShortTrees) -> go.Figure:
    leaves, right = zip(*found.at_random, strict=True)
    x, y = found.greedy
    at_random = {"color": NEUTRAL, "size": 13, "opacity": 0.8}
    by_gain = {"color": ACCENT, "size": 24, "symbol": "star"}
    return style.figure_of(
        [
            style.points(leaves, right, tr("Random splits"), at_random),
            style.points((x,), (y,), tr("Splits with the highest gain"), by_gain),
        ],
        450,
        xaxis=style.axis(tr("Leaves"), rangemode="tozero"),
        yaxis=style.axis(
            tr("Accuracy on {rows}", rows=row_count(found.n_unseen, Role.TEST)), tickformat=".0%"
        ),
    )
