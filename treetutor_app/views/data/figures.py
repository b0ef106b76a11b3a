"""How the target is spread over the table: a bar for each class, or a histogram."""

import numpy as np
import plotly.graph_objects as go

from treetutor.data.schema import Floats, Schema
from treetutor.drawing.palette import NUMBER_COLOUR, class_styles
from treetutor.text.messages import named, tr
from treetutor.text.numbers import format_count, format_number, format_percent
from treetutor_app.widgets.charts import style

MOST_CLASSES = 12
_MOST_BINS = 30


def class_bars(schema: Schema, targets: Floats) -> go.Figure:
    counts = np.bincount(targets.astype(np.int64), minlength=len(schema.classes))
    largest = set(np.argsort(-counts, kind="stable")[:MOST_CLASSES].tolist())
    styles = [one for one in class_styles(schema) if one.code in largest]
    sizes = [int(counts[one.code]) for one in styles]
    bars = go.Bar(
        x=sizes,
        y=list(range(len(styles))),
        orientation="h",
        marker={"color": [one.colour for one in styles]},
        text=[f"{format_count(size)} ({format_percent(size / len(targets))})" for size in sizes],
        textposition="outside",
        cliponaxis=False,
        hoverinfo="skip",
    )
    return style.figure_of(
        [bars],
        66 + 28 * len(styles),
        xaxis=style.axis(
            tr("Rows in each class of {target}", target=named(schema.target)),
            range=[0, 1.5 * max(sizes)],
            showticklabels=False,
        ),
        yaxis=style.named_axis("", [one.label for one in styles], range=[len(styles) - 0.5, -0.5]),
    )


def histogram(schema: Schema, targets: Floats) -> go.Figure:
    low, high = float(targets.min()), float(targets.max())
    n_bins = min(_MOST_BINS, int(np.ceil(2 * len(targets) ** (1 / 3))))
    # Targets that are equal, or neighbouring floats, leave room for fewer edges than were asked for.
    edges = np.unique(np.linspace(low, high, n_bins + 1)) if low < high else np.array([low, high])
    counts = np.histogram(targets, edges)[0]
    widths = np.diff(edges)
    bars = go.Bar(
        x=edges[:-1] + widths / 2,
        y=counts,
        width=0.94 * widths if low < high else None,
        marker={"color": NUMBER_COLOUR},
        hovertext=[
            tr(
                "{n} row from {low} to {high}",
                "{n} rows from {low} to {high}",
                n=int(n),
                low=format_number(a),
                high=format_number(b),
            )
            for n, a, b in zip(counts, edges, edges[1:], strict=False)
        ],
        hoverinfo="text",
    )
    return style.figure_of([bars], 160, xaxis=style.axis(schema.target), yaxis=style.axis(tr("Rows")))
