"""Predictions against the truth: a confusion matrix for classes, a scatter plot for numbers."""

import numpy as np
import plotly.graph_objects as go

from treetutor.data.schema import Floats, Schema
from treetutor.drawing.palette import ACCENT, NEUTRAL, NUMBER_COLOUR
from treetutor.text.messages import tr
from treetutor_app.widgets.charts import style

_MOST_CLASSES_WITH_COUNTS = 20
# plotly hides a slanted name that would run off the chart.
_LONGEST_NAME = 18
_WRONG = style.GREY


def confusion_matrix(schema: Schema, actual: Floats, predicted: Floats) -> go.Figure:
    size, order = len(schema.classes), list(schema.display_order)
    counts = np.bincount((actual * size + predicted).astype(np.int64), minlength=size * size)
    counts = counts.reshape(size, size)[np.ix_(order, order)]
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    names = [schema.classes[index] for index in order]
    cells = go.Heatmap(
        z=np.where(np.eye(size, dtype=bool), shares, -shares),
        text=counts.tolist(),
        zmin=-1,
        zmax=1,
        colorscale=[
            [0, style.translucent(_WRONG, 0.4)],
            [0.5, style.translucent(_WRONG, 0.05)],
            [0.5, style.translucent(_WRONG, 0.05)],
            [1, style.translucent(ACCENT, 0.4)],
        ],
        showscale=False,
        xgap=2,
        ygap=2,
        hovertemplate=tr("Rows: {count}", count="%{text}") + "<extra></extra>",
    )
    # As a text trace the counts take the page's own text colour, in light and in dark.
    rows, columns = np.nonzero(counts if size > 6 else np.ones_like(counts))
    written = go.Scatter(
        x=columns, y=rows, text=[f"{n:,}" for n in counts[rows, columns]], mode="text", hoverinfo="skip"
    )
    return style.figure_of(
        [cells, written] if size <= _MOST_CLASSES_WITH_COUNTS else [cells],
        min(170 + 40 * size, 640),
        xaxis=style.named_axis(tr("Predicted class"), names, longest=_LONGEST_NAME, range=[-0.5, size - 0.5]),
        yaxis=style.named_axis(tr("Actual class"), names, longest=_LONGEST_NAME, range=[size - 0.5, -0.5]),
        showlegend=False,
    )


def predicted_against_actual(schema: Schema, actual: Floats, predicted: Floats) -> go.Figure:
    picked, ends = style.sample(len(actual)), [actual.min(), actual.max()]
    marker = {"color": NUMBER_COLOUR, "size": style.point_size(len(picked)), "opacity": 0.7}
    return style.figure_of(
        [
            style.curve(ends, ends, tr("No error"), {"color": NEUTRAL, "dash": "dash"}),
            style.points(actual[picked], predicted[picked], tr("Rows"), marker),
        ],
        340,
        xaxis=style.axis(tr("Actual {target}", target=schema.target)),
        yaxis=style.axis(tr("Predicted {target}", target=schema.target)),
    )
