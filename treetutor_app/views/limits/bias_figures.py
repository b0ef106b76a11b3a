"""The charts of bias and variance: models over each other, the parts of their error, and extrapolation."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from treetutor.drawing.palette import COLOURS, NEUTRAL
from treetutor.teaching.limits.bias_variance import GRID, Decomposition, sine
from treetutor.teaching.limits.extrapolation import PLACES, Extrapolation, trend
from treetutor.text.messages import tr
from treetutor.text.numbers import format_number
from treetutor_app.widgets.charts import style

# The models are drawn in the colour of the variance that they cause, and their mean in that of the bias.
_VARIANCE, _BIAS = COLOURS[4], COLOURS[5]
_TRUTH = {"color": COLOURS[2], "width": 3, "dash": "dash"}
_HEIGHT = 420


def overlaid(models: Decomposition, *, is_small: bool = False) -> go.Figure:
    """Draw every sample's model, with their mean and the true function."""
    thin = {"color": style.translucent(_VARIANCE, 0.45), "width": 1}
    each = {"x0": GRID[0], "dx": GRID[1] - GRID[0], "legendgroup": "each", "hoverinfo": "skip"}
    traces = [
        style.curve(None, one, tr("One model per sample"), thin, showlegend=number == 0, **each)
        for number, one in enumerate(models.predictions.astype(np.float32))
    ]
    traces += [
        style.curve(GRID, sine(GRID), tr("True function"), _TRUTH),
        style.curve(GRID, models.mean, tr("Mean of the models"), {"color": _BIAS, "width": 3}),
    ]
    # The range depends on the noise alone, so that models can be compared by eye.
    reach = 1.1 + 2.5 * models.noise**0.5
    bare = {"visible": not is_small}
    return style.figure_of(
        traces,
        210 if is_small else _HEIGHT,
        showlegend=not is_small,
        xaxis=style.axis("x", range=[0, 1], dtick=0.5, zeroline=False) | bare,
        yaxis=style.axis("y", range=[-reach, reach], dtick=1, zeroline=False) | bare,
    )


def error_against_depth(by_depth: Mapping[int, Decomposition], chosen: int) -> go.Figure:
    outline = {"type": "rect", "x0": chosen - 0.47, "x1": chosen + 0.47, "y0": 0, "y1": 1, "yref": "paper"}
    return style.figure_of(
        _error_bars(list(by_depth.values()), "y", x=list(by_depth)),
        _HEIGHT,
        barmode="stack",
        xaxis=style.axis(tr("Maximum depth"), dtick=1),
        yaxis=style.axis(tr("Expected test error (MSE)")),
        shapes=[outline | {"line": {"color": COLOURS[2], "width": 2}}],
    )


def error_of_models(models: Mapping[str, Decomposition]) -> go.Figure:
    errors = [one.error for one in models.values()]
    totals = [
        {"x": error, "y": place, "text": format_number(error), "xanchor": "left", "showarrow": False}
        for place, error in enumerate(errors)
    ]
    return style.figure_of(
        _error_bars(list(models.values()), "x", y=list(range(len(models))), orientation="h"),
        215,
        barmode="stack",
        xaxis=style.axis(tr("Expected test error (MSE)"), range=[0, 1.35 * max(errors)]),
        yaxis=style.named_axis("", list(models), autorange="reversed"),
        annotations=totals,
    )


def _error_bars(models: Sequence[Decomposition], along: str, **options: Any) -> list[go.Bar]:
    parts = (
        (tr("Noise"), NEUTRAL, [one.noise for one in models]),
        (tr("Bias²"), _BIAS, [one.squared_bias for one in models]),
        (tr("Variance"), _VARIANCE, [one.variance for one in models]),
    )
    return [
        go.Bar({along: sizes}, name=name, marker_color=colour, hovertemplate=f"%{{{along}:.3f}}", **options)
        for name, colour, sizes in parts
    ]


def beyond_the_rows(found: Extrapolation) -> go.Figure:
    x, y = found.training.values[0], found.training.targets
    beyond = {"type": "rect", "x0": x.max(), "x1": PLACES[-1], "y0": 0, "y1": 1, "yref": "paper"}
    return style.figure_of(
        [
            style.points(x, y, tr("Training rows"), {"color": style.TRAINING, "size": 7}),
            style.curve(PLACES, trend(PLACES), tr("True function"), _TRUTH),
            style.curve(PLACES, found.line, tr("Linear regression"), {"color": style.PURPLE, "width": 2}),
            style.curve(PLACES, found.tree, tr("Regression tree"), {"color": _BIAS, "width": 3}),
        ],
        _HEIGHT,
        xaxis=style.axis("x", range=[0, PLACES[-1]], zeroline=False),
        yaxis=style.axis("y", zeroline=False),
        shapes=[beyond | {"fillcolor": style.translucent(NEUTRAL, 0.18), "line_width": 0, "layer": "below"}],
    )
