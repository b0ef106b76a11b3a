"""Errors or losses as rounds are added."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from treetutor.data.schema import Schema
from treetutor.drawing.palette import NEUTRAL
from treetutor.explain.scores import error_for_display
from treetutor.player.ensembles.curves import RoundSeries
from treetutor.text.messages import tr
from treetutor_app.widgets.charts import style

_MOST_ROUNDS_MARKED = 25


def error_axis(schema: Schema) -> dict[str, Any]:
    if schema.is_regression:
        return style.axis(tr("RMSE of {target}", target=schema.target), rangemode="tozero")
    return style.axis(tr("Error rate"), tickformat=".1~%", hoverformat=".1%", rangemode="tozero")


def errors_by_round(
    schema: Schema, curves: Sequence[RoundSeries], marks: Mapping[str, int], across: str
) -> go.Figure:
    shown = [curve._replace(values=error_for_display(schema, curve.values)) for curve in curves]
    return curves_by_round(shown, error_axis(schema), marks, across)


def curves_by_round(
    curves: Sequence[RoundSeries], up: dict[str, Any], marks: Mapping[str, int], across: str
) -> go.Figure:
    """Plot the curves. `marks` names rounds to draw a line at, such as the present one and the best."""
    n_rounds = max(len(curve.values) for curve in curves)
    traces = [
        style.curve(
            np.arange(len(curve.values)) + curve.first,
            curve.values,
            style.label(curve.name),
            {"color": curve.colour, "dash": curve.dash, "width": 2.5},
            mode="lines+markers" if n_rounds <= _MOST_ROUNDS_MARKED else "lines",
        )
        for curve in curves
    ]
    return style.figure_of(
        traces,
        280,
        xaxis=style.axis(across, **({"dtick": 1} if n_rounds <= _MOST_ROUNDS_MARKED else {})),
        yaxis=up,
        showlegend=True,
        hovermode="x unified",
        shapes=[style.vertical_line(at, color=NEUTRAL, width=1.5) for at in marks.values()],
        annotations=[
            {
                "text": name,
                "x": at,
                "y": 0.9 - 0.08 * place,
                "yref": "paper",
                "showarrow": False,
                "xanchor": "right" if at > n_rounds / 2 else "left",
            }
            for place, (name, at) in enumerate(marks.items())
        ],
    )
