"""The charts of the impurity curves, and of a split as a chord beneath one."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from treetutor.data.schema import Floats
from treetutor.drawing.palette import ACCENT, COLOURS, NEUTRAL, NUMBER_COLOUR
from treetutor.explain.growing.terms import WEIGHTED_TITLES
from treetutor.explain.working import Working
from treetutor.teaching.impurity.from_counts import (
    MEASURES,
    SHARES,
    ClassMeasure,
    contour,
    impurity_of_counts,
    two_class_curve,
)
from treetutor.teaching.impurity.input_parsing import Counts
from treetutor.teaching.impurity.many_values import ManyValuesBias
from treetutor.teaching.impurity.splits import TypedSplit
from treetutor.text.messages import Message, rich, tr
from treetutor.text.numbers import format_number
from treetutor_app.widgets.charts import style
from treetutor_app.widgets.charts.style import GREY

HEIGHT = 450
# None of the first classes' colours, which would suggest that a curve belongs to a class.
LINES: dict[ClassMeasure, dict[str, Any]] = {
    "entropy": {"color": style.PURPLE, "width": 4},
    "gini": {"color": style.RED, "width": 4, "dash": "dash"},
    "error": {"color": GREY, "width": 4, "dash": "dot"},
}
BARE = {"visible": False, "fixedrange": True}
_SHARE = Message("Share of + rows, p")
_CORNERS = np.array([[0, 0], [1, 0], [0.5, np.sqrt(3) / 2]])
_LEVEL_STEPS: dict[ClassMeasure, float] = {"entropy": 0.2, "gini": 0.1, "error": 0.1}


def dots(x: Any, y: Any, texts: Any, place: Any, colour: Any = ACCENT, **more: Any) -> go.Scatter:
    """Points with their labels."""
    common = {"mode": "markers+text", "showlegend": False, "hoverinfo": "skip", "cliponaxis": False}
    marker = {"color": colour, "size": 14}
    options = common | {"marker": marker, "textfont": {"size": 16}} | more
    return go.Scatter(x=x, y=y, text=texts, textposition=place, **options)


def stroke(x: Any, y: Any, line: dict[str, Any], name: str = "", **more: Any) -> go.Scatter:
    """A line, which is in the legend if it has a name."""
    options = {"mode": "lines", "showlegend": bool(name), "hoverinfo": "skip"} | more
    return go.Scatter(x=x, y=y, line=line, name=name, **options)


def patch(x: tuple[float, float], y: tuple[float, float], colour: str, opacity: float) -> go.Scatter:
    across, up = [x[0], x[1], x[1], x[0], x[0]], [y[0], y[0], y[1], y[1], y[0]]
    fill = style.translucent(colour, opacity)
    return stroke(across, up, {"color": colour, "width": 1}, fill="toself", fillcolor=fill)


def three_curves(counts: Counts, halves_entropy: bool) -> go.Figure:
    share, traces = counts[0] / sum(counts), []
    for measure, title in MEASURES.items():
        scale = 0.5 if halves_entropy and measure == "entropy" else 1
        name = str(title) if scale == 1 else tr("Half the entropy")
        height = scale * impurity_of_counts(measure, counts)
        hover = {"hoverinfo": None, "hovertemplate": "p = %{x:.2f}: %{y:.3f}"}
        outside = (share > 0.5) != (measure == "error")
        place = f"{'bottom' if measure == 'error' else 'top'} {'right' if outside else 'left'}"
        text = "" if scale != 1 or not height else format_number(height)
        traces += [
            stroke(SHARES, scale * two_class_curve(measure), LINES[measure], name, **hover),
            dots([share], [height], [text], place, LINES[measure]["color"]),
        ]
    return style.figure_of(
        traces,
        HEIGHT,
        xaxis=style.axis(str(_SHARE), range=[-0.02, 1.02], dtick=0.1, zeroline=False),
        yaxis=style.axis(tr("Impurity (entropy in bits)"), range=[-0.02, 0.55 if halves_entropy else 1.1]),
        shapes=[style.vertical_line(share, width=1.5)],
    )


def triangle(counts: Counts, measure: ClassMeasure) -> go.Figure:
    """Three-class impurity as contours on a triangle, with a ring through the mixes as impure as this."""
    colour, height = LINES[measure]["color"], impurity_of_counts(measure, counts)
    levels = np.arange(0, impurity_of_counts(measure, (1, 1, 1)), _LEVEL_STEPS[measure])
    bands = [
        stroke(
            *_on_triangle(contour(measure, level)),
            {"width": 0 if level else 1.5, "color": GREY},
            fill="toself",
            fillcolor=style.translucent(colour, 0.13),
        )
        for level in levels
    ]
    x, y = _on_triangle(np.array(counts) / sum(counts))
    marks = {"color": COLOURS[:3], "size": 14, "symbol": ["circle", "square", "triangle-up"]}
    places = ["bottom center", "bottom center", "top center"]
    return style.figure_of(
        [
            *bands,
            stroke(*_on_triangle(contour(measure, height)), {"color": ACCENT, "width": 2}),
            dots(
                *_on_triangle(np.eye(3)),
                [tr("Only {name}", name=name) for name in "ABC"],
                places,
                marker=marks,
            ),
            dots([x], [y], [f"<b>{format_number(height)}</b>"], "top right"),
        ],
        330,
        xaxis=BARE | {"range": [-0.1, 1.1]},
        yaxis=BARE | {"range": [-0.12, 0.98], "scaleanchor": "x"},
    )


def _on_triangle(shares: Floats) -> tuple[Floats, Floats]:
    return shares @ _CORNERS[:, 0], shares @ _CORNERS[:, 1]


def squares(working: Working) -> go.Figure:
    """Variance as a square from each number to the mean. Equal numbers are stacked."""
    numbers: Floats = working.replay.table.targets
    mean, side = working.totals.mean, float(np.sqrt(working.totals.impurity))
    lift = 0.045 * (np.abs(numbers - mean).max() or 1)
    heights = [lift * np.count_nonzero(numbers[:at] == number) for at, number in enumerate(numbers)]
    average = (mean + side * np.array([-0.5, 0.5, 0.5, -0.5, -0.5]), side * np.array([0, 0, 1, 1, 0]))
    return style.figure_of(
        [
            *(patch((mean, number), (0, abs(number - mean)), NUMBER_COLOUR, 0.14) for number in numbers),
            stroke(
                *average, {"color": style.RED, "width": 3, "dash": "dash"}, tr("Square with the mean area")
            ),
            dots(numbers, heights, None, None, NUMBER_COLOUR, name=tr("Target values"), showlegend=True),
        ],
        HEIGHT,
        xaxis=style.axis(tr("Target value (the green line is the mean)"), zeroline=False),
        yaxis=BARE | {"scaleanchor": "x"},
        shapes=[style.vertical_line(mean, width=1.5)],
    )


def chord(split: TypedSplit, measure: ClassMeasure) -> go.Figure:
    """A two-class split as a chord under the impurity curve. The drop from the parent to it is the gain."""
    working = split.workings[measure]
    found, parent = working.split(0), working.totals
    branches = sorted(found.branches, key=lambda one: one.counts[0] / one.weight)
    x, y = [one.counts[0] / one.weight for one in branches], [one.impurity for one in branches]
    share, top = parent.counts[0] / parent.weight, float(two_class_curve(measure).max())
    sizes = [9 + 22 * np.sqrt(one.weight / parent.weight) for one in branches]
    first, *inner, last = (_clear_of_the_chord(at, share) for at in x)
    places = [first, *(place.replace("middle", "bottom") for place in inner), last]
    marker = {"color": NEUTRAL, "size": sizes, "opacity": 1}
    hull = stroke([*x, x[0]], [*y, y[0]], {"color": GREY, "width": 2})
    drop = stroke([share] * 2, [parent.impurity, found.weighted_impurity], {"color": ACCENT, "width": 6})
    gain = {
        "x": share,
        "y": found.weighted_impurity,
        "text": rich("**Gain {gain}**", gain=format_number(split.score(measure))).html,
    }
    return style.figure_of(
        [
            stroke(SHARES, two_class_curve(measure), LINES[measure] | {"dash": "solid", "width": 3}),
            hull,
            drop,
            dots(x, y, [split.written(one.counts) for one in branches], places, marker=marker),
            dots([share], [parent.impurity], [split.written(parent.counts)], "top center"),
        ],
        330,
        xaxis=style.axis(str(_SHARE), range=[-0.08, 1.08], zeroline=False),
        yaxis=style.axis(str(MEASURES[measure]), range=[-0.14 * top, 1.16 * top]),
        annotations=[gain | {"showarrow": False, "yshift": -26, "font": {"size": 17}}],
    )


def _clear_of_the_chord(share: float, parents_share: float) -> str:
    """Where a branch's label goes: away from the parent, unless the chart ends there."""
    if not 0.17 < share < 0.83:
        return "bottom right" if share < 0.5 else "bottom left"
    return "middle left" if share < parents_share else "middle right"


def branch_areas(split: TypedSplit, measure: ClassMeasure) -> go.Figure:
    """A split of three or more classes as bars: as tall as the impurity, as wide as the share of rows."""
    working = split.workings[measure]
    found, parent = working.split(0), working.totals
    edges = np.cumsum([0, *(one.weight / parent.weight for one in found.branches)])
    return style.figure_of(
        [
            *(
                patch((edges[at], edges[at + 1]), (0, one.impurity), GREY, 0.35)
                for at, one in enumerate(found.branches)
            ),
            stroke([0, 1], [parent.impurity] * 2, {"color": ACCENT, "width": 3}, tr("Parent")),
            stroke(
                [0, 1],
                [found.weighted_impurity] * 2,
                {"color": GREY, "dash": "dash"},
                str(WEIGHTED_TITLES[measure]),
            ),
        ],
        330,
        xaxis=style.axis(tr("Share of the rows in each branch")),
        yaxis=style.axis(str(MEASURES[measure]), rangemode="tozero"),
    )


def noise_score_curves(trap: ManyValuesBias) -> go.Figure:
    """The expected gain and gain ratio of a column of noise, against its number of values."""
    n_values, gains, ratios = zip(*trap.noise_scores(), strict=True)
    traces = []
    for title, scores, working, line in (
        (tr("Gain of a random attribute"), gains, trap.by_gain, LINES["entropy"]),
        (tr("Gain ratio of a random attribute"), ratios, trap.by_ratio, LINES["gini"]),
    ):
        rival, hover = trap.rival(working), {"hoverinfo": None, "hovertemplate": "%{x}: %{y:.3f}"}
        level = line | {"width": 1.5, "dash": "dot"}
        traces += [
            stroke(n_values, scores, line, title, mode="lines+markers", **hover),
            stroke([n_values[0], n_values[-1]], [rival.score] * 2, level, rival.attribute.name),
        ]
    return style.figure_of(
        traces,
        340,
        xaxis=style.axis(tr("Number of values of the random attribute"), dtick=1),
        yaxis=style.axis(tr("Mean score"), rangemode="tozero"),
    )
